/* The prices of copies, and the books of demand. */
#include "written/demand.h"
#include "array/share.h"

/* Prices, in nanoseconds. */
static const double per_fetch = 15000, per_protection = 2000, per_stretch = 30;
static const double per_byte_sent = 0.15, per_byte_mixed = 0.45, per_byte_fresh = 0.15,
                    per_byte_flushed = 0.05;
/* Memory beyond the pool must be earned by work that is several times its size. */
static const double per_byte_earned = 2;

static double fetch_price(const hpf_array *array, hpf_index bytes) {
    const hpf_stretch stretch = hpf_share_locate(array, 0);
    const bool is_mixed = hpf_process_count() > 1 && stretch.after < HPF_LONG_STRETCH;
    return per_fetch + (double)bytes * ((is_mixed ? per_byte_mixed : per_byte_sent) +
                                        per_stretch / (double)stretch.after);
}

static double price_of(const hpf_hold *hold, bool is_beyond_pool) {
    const hpf_plain_copy *copy = hpf_copy_of(hold->array);
    const hpf_index clean = hold->writes ? hpf_intervals_missing(&copy->dirty, hold->pages) : 0;
    const hpf_index stale = hpf_intervals_missing(&copy->valid, hold->pages);
    double price = clean > 0 ? per_protection + per_byte_flushed * (double)clean : 0;
    if (stale == 0)
        return price;
    price += (double)hpf_intervals_missing(&copy->backed, hold->pages) *
             (per_byte_fresh + (is_beyond_pool ? per_byte_earned : 0));
    return price + (hold->array->is_blank ? per_fetch : fetch_price(hold->array, stale));
}

/* Enough to lose the copy and fetch it again. */
static void limit_demand(const hpf_hold *hold) {
    hpf_plain_copy *copy = hold->array->copy;
    const hpf_index size = hpf_max(copy->memory, hpf_range_size(hold->pages));
    const double most = 2 * (per_fetch + (per_byte_mixed + per_byte_flushed) * (double)size);
    copy->demand = copy->demand < most ? copy->demand : most;
}

bool hpf_demand_add(const hpf_wanted *wanted, double gain, hpf_slow_line *line) {
    const hpf_index size = wanted->size;
    double price = 0, demand = gain;
    HPF_EACH(hold, wanted) {
        const double own = price_of(hold, size > HPF_COPY_POOL);
        price += own;
        demand += own > 0 ? hold->array->copy->demand / (1 + hold->array->copy->waste) : 0;
    }
    const bool pays = demand >= price;
    HPF_EACH(hold, wanted) {
        hpf_plain_copy *copy = hold->array->copy;
        copy->demand += gain * (price > 0 ? price_of(hold, size > HPF_COPY_POOL) / price
                                          : (double)hpf_range_size(hold->pages) / (double)size);
        copy->wanted_by = line;
        if (pays)
            limit_demand(hold);
    }
    return pays;
}

void hpf_demand_cancel(const hpf_wanted *wanted) {
    HPF_EACH(hold, wanted)
        if (hold->writes && hold->array->copy && 2 * (size_t)hpf_range_size(hold->pages) > hold->array->size)
            hold->array->copy->demand = 0;
}

bool hpf_demand_defends(const hpf_array *array) {
    return array->copy && array->copy->demand > 0 && array->copy->valid.count > 0 &&
           array->copy->losses >= HPF_LOSSES_BEFORE_DEFENSE;
}

bool hpf_demand_exists(void) {
    HPF_EACH_COPY(copy)
        if (copy->demand > 0)
            return true;
    return hpf_hold_count() > 0;
}

hpf_slow_line *hpf_demand_spend(const hpf_wanted *wanted, double loss, double *regret) {
    hpf_slow_line *line = NULL;
    double demand = 0, defended = 0;
    HPF_EACH(hold, wanted) {
        const hpf_plain_copy *copy = hold->writes ? hold->array->copy : NULL;
        if (!copy)
            continue;
        demand += copy->demand;
        /* Code further up the stack would fetch its pages again at once. */
        const hpf_index held = hpf_held_size(hold->array);
        const double stake = held > 0                          ? fetch_price(hold->array, held)
                             : hpf_demand_defends(hold->array) ? copy->demand
                                                               : 0;
        defended += stake;
        line = stake > 0 && copy->wanted_by ? copy->wanted_by : line;
    }
    HPF_EACH(hold, wanted)
        if (demand > 0 && hold->writes && hold->array->copy)
            hold->array->copy->demand *= loss < demand ? 1 - loss / demand : 0;
    if (!line || defended < loss)
        return NULL;
    double price = 0;
    HPF_EACH(hold, wanted)
        price += price_of(hold, wanted->size > HPF_COPY_POOL);
    /* The loop's other arrays are fetched once it has cost the defended ones as much. */
    *regret += defended - loss;
    if (*regret < price)
        return NULL;
    *regret = 0;
    return line;
}
