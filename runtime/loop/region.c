/* Choosing between a loop's usual form and the as-written one. */
#include "array/acquire.h"
#include "loop/cost.h"
#include "process/flags.h"
#include "written/demand.h"
#include <hpf/chain.h>
#include <hpf/profile.h>

/* The estimates are rough, and a divided loop also divides memory. So the usual form counts only so much of
 * its cost, and less where the copies would be large. */
static const double margin = 0.8, margin_beyond_pool = 0.6;
/* In nanoseconds: what a parallel loop may lose in all before it is given up, and what it costs to hold one
 * need. */
static const double patience = 200000, per_need = 25;

/* This part of what divided loops have saved pays for the losses of others. So the short loops of a program
 * that gains on the whole stay divided, and bring no copies into its memory. An estimate may be far too high,
 * so little is saved up. */
static const double share_of_savings = 1.0 / 16, largest_allowance = 5e6;
static double allowance;

/* A loop that runs as written is planned again once in so many runs. */
enum { RUNS_PER_PLAN = 16 };

typedef enum { AUTO, NEVER, ALWAYS } policy;

typedef struct {
    hpf_slow_line *line;
    hpf_loop_past past;
    hpf_loop_cost cost; /* of the last plan that was declined */
    int unplanned;      /* runs for which that stands */
    double lost, regret;
    double testing; /* what its test for collisions is expected to cost in the next run */
} history;

static const hpf_obstacle beyond_budget = {
    "a copy of its arrays on every process would pass the limit on memory",
    "raise HPF_COPY_LIMIT, in MiB for each process, or run fewer processes on each node"};

static const hpf_obstacle tested_often = {
    "its indices change from run to run, and testing them for collisions costs more than dividing it saves",
    "if no two iterations ever meet, compile with -fhpf-trust"};

static int read_policy(void) {
    static const char *const names[] = {"auto", "never", "always"};
    const char *text = getenv("HPF_AS_WRITTEN");
    for (int k = AUTO; k <= ALWAYS; k++)
        if (!text || !*text || strcmp(text, names[k]) == 0)
            return k;
    hpf_fail(NULL, "HPF_AS_WRITTEN must be auto, never or always, not '%s'", text);
}

static policy current_policy(void) {
    static int agreed = -1;
    if (agreed < 0)
        agreed = hpf_all_min(read_policy());
    return (policy)agreed;
}

static history *history_of(const hpf_region *region) {
    hpf_region_site *site = region->hpf_site;
    if (!site->hpf_history) {
        history *first = site->hpf_history = hpf_new(1, sizeof *first);
        first->line = hpf_slow_line_at(site->hpf_at);
    }
    return site->hpf_history;
}

hpf_loop_past *hpf_region_past(hpf_region *region) { return &history_of(region)->past; }

void hpf_region_note_tests(hpf_region *region, double cost) { history_of(region)->testing = cost; }

static void start_timing(hpf_region *region, hpf_slow_line *line) {
    if (region->hpf_ticket || region->hpf_site->hpf_flags & HPF_QUIET)
        return;
    region->hpf_ticket = hpf_slow_begin(line);
    region->hpf_is_open = true;
}

/* `line` is charged with the time. */
static void open_as_written(hpf_region *region, const hpf_wanted *wanted, hpf_slow_line *line) {
    const hpf_site *at = &region->hpf_site->hpf_at;
    hpf_acquire_memory(HPF_ELEMENTS);
    region->hpf_span = hpf_profile_begin(at->hpf_file, at->hpf_line, "as written");
    region->hpf_is_open = true;
    start_timing(region, line);
    if (wanted->count == 0 && !wanted->newest)
        return;
    region->hpf_holds = hpf_hold_count() + 1;
    hpf_holds_open(wanted->items, wanted->count);
    if (wanted->newest)
        hpf_hold_new_arrays(wanted->newest);
}

/* A parallel loop that pays for itself may still cost a sequential one its copy. */
static bool defend(hpf_region *region, const hpf_wanted *wanted, double loss) {
    hpf_slow_line *line = hpf_demand_spend(wanted, loss, &history_of(region)->regret);
    if (!line || !hpf_holds_fit(wanted->items, wanted->count))
        return false;
    open_as_written(region, wanted, line);
    return true;
}

/* What the as-written form gains over one that takes so long. */
static double gain_over(const hpf_region *region, double other) {
    return margin * other - region->hpf_work - per_need * region->hpf_need_count;
}

/* A loop that has been given up is not taken back, which would cost it its copies. */
static bool is_affordable(const hpf_region *region, double loss) {
    return loss <= allowance && history_of(region)->lost < patience;
}

/* Books a divided run, and returns what is left of the gain. */
static double after_allowance(const hpf_region *region, double other, double gain) {
    if (other < region->hpf_work && region->hpf_site->hpf_flags & HPF_IS_PARALLEL)
        allowance += share_of_savings * (region->hpf_work - other);
    allowance = allowance < largest_allowance ? allowance : largest_allowance;
    if (gain <= 0 || !is_affordable(region, gain))
        return gain;
    allowance -= gain;
    return 0;
}

/* For a divided loop that has nothing to gain from the as-written form itself. */
static bool give_way(hpf_region *region, const hpf_loop_cost *cost, double loss) {
    const int flags = region->hpf_site->hpf_flags;
    if (!HPF_PROCESSES || !cost->is_divided || !(flags & HPF_IS_PARALLEL) || cost->spares_copies ||
        !hpf_demand_exists())
        return false;
    const hpf_wanted *wanted = hpf_needs_resolve(region);
    if (!(flags & HPF_OPEN_ENDED))
        return defend(region, wanted, loss);
    hpf_demand_cancel(wanted);
    return false;
}

static double time_of(const hpf_region *region, const hpf_loop_cost *cost) {
    return cost->fixed + cost->factor * region->hpf_work;
}

/* Opens the region if that beats the other form, which has this cost. */
static bool choose(hpf_region *region, const hpf_loop_cost *cost) {
    const policy asked = current_policy();
    if (asked == NEVER || region->hpf_site->hpf_flags & HPF_ONLY_TIMED)
        return false;
    const bool is_divided = cost->is_divided;
    const double other = time_of(region, cost),
                 loss = other < region->hpf_work ? region->hpf_work - other : 0;
    double gain = gain_over(region, other);
    gain = is_divided ? after_allowance(region, other, gain) : gain;
    if (asked == AUTO && gain <= 0)
        return give_way(region, cost, loss);
    history *own = history_of(region);
    const hpf_wanted *wanted = hpf_needs_resolve(region);
    if (wanted->size > HPF_COPY_POOL && is_divided)
        gain -= (margin - margin_beyond_pool) * other;
    if (asked == AUTO && gain <= 0)
        return give_way(region, cost, loss);
    const bool may_defend = HPF_PROCESSES && is_divided && region->hpf_site->hpf_flags & HPF_IS_PARALLEL &&
                            !(region->hpf_site->hpf_flags & HPF_OPEN_ENDED);
    own->lost += gain;
    if (asked == AUTO && ((is_divided && own->lost < patience) || !hpf_demand_add(wanted, gain, own->line)))
        return may_defend && defend(region, wanted, 0);
    if (!hpf_holds_fit(wanted->items, wanted->count)) {
        own->line->limit = &beyond_budget;
        return false;
    }
    const hpf_hold *largest = NULL;
    HPF_EACH(hold, wanted)
        if (!largest || hpf_range_size(hold->pages) > hpf_range_size(largest->pages))
            largest = hold;
    hpf_slow_describe(own->line, HPF_SLOW_LOOP, cost->why, largest ? largest->array->name : NULL,
                      largest ? (size_t)hpf_range_size(largest->pages) : 0);
    open_as_written(region, wanted, own->line);
    return true;
}

static bool begin_sequential(hpf_region *region, const hpf_obstacle *why) {
    const bool is_marked = why != &region->hpf_site->hpf_why;
    hpf_slow_line *line = history_of(region)->line;
    if (hpf_needs_are_plain(region) && !(region->hpf_site->hpf_flags & HPF_ONLY_TIMED)) {
        if (is_marked) {
            hpf_slow_describe(line, HPF_SLOW_LOOP, why, NULL, 0);
            open_as_written(region, &(hpf_wanted){0}, line);
        }
        return true;
    }
    if (choose(region,
               &(hpf_loop_cost){.fixed = (region->hpf_work + region->hpf_elements) / margin, .why = why}))
        return true;
    hpf_slow_describe(line, HPF_SLOW_SEQUENTIAL_ELEMENTS, why, NULL, 0);
    start_timing(region, line);
    return false;
}

static bool begin_parallel(hpf_region *region) {
    const int flags = region->hpf_site->hpf_flags;
    history *own = history_of(region);
    hpf_loop_cost cost = own->unplanned > 0 ? own->cost : hpf_cost_at_best(region);
    own->unplanned -= own->unplanned > 0;
    cost.why = own->testing > time_of(region, &cost) ? &tested_often : cost.why;
    cost.fixed += own->testing;
    own->testing *= 0.98; /* the indices may have come to rest, so the loop is tried again in time */
    /* The plan will tell more. */
    const double excess = margin * time_of(region, &cost) - region->hpf_work;
    if (flags & HPF_TRIES && (excess <= 0 || is_affordable(region, excess)) && current_policy() != ALWAYS)
        return false;
    cost.spares_copies = false;
    return choose(region, &cost);
}

int hpf_region_begin(hpf_region *region, const hpf_obstacle *hindered) {
    const int flags = region->hpf_site->hpf_flags;
    if (!hpf_in_step())
        return !(flags & HPF_ONLY_TIMED) && hpf_needs_are_plain(region);
    HPF_HIDE_FLAGS;
    if (hindered || !(flags & (HPF_IS_PARALLEL | HPF_HOLDS_PARALLEL)))
        return begin_sequential(region, hindered ? hindered : &region->hpf_site->hpf_why);
    return begin_parallel(region);
}

bool hpf_region_declines(hpf_region *region, const hpf_loop_cost *cost) {
    history *own = history_of(region);
    if (!cost->is_divided)
        return begin_sequential(region, cost->why);
    if (choose(region, cost)) {
        own->cost = *cost;
        own->unplanned = cost->may_fall ? 0 : RUNS_PER_PLAN;
        return true;
    }
    /* Accessors may spoil a loop that still gains something, while traffic is what some loops are for. */
    const double tolerated = region->hpf_work * (cost->goes_by_elements ? 2.0 / hpf_process_count()
                                                 : cost->is_inspected   ? 1
                                                                        : 1 / margin);
    if (time_of(region, cost) > tolerated) {
        hpf_slow_describe(own->line, cost->goes_by_elements ? HPF_SLOW_DIVIDED_ELEMENTS : HPF_SLOW_DIVIDED,
                          cost->why, NULL, 0);
        start_timing(region, own->line);
    }
    return false;
}

/* The loop is taken to have as many trips to come as it has had. */
int hpf_region_retry(hpf_region *region) {
    HPF_HIDE_FLAGS;
    const double growth = region->hpf_next_trial > 0 ? 2 : 1;
    region->hpf_next_trial = 2 * region->hpf_trips - HPF_USUAL_TRIPS;
    region->hpf_work *= growth;
    region->hpf_elements *= growth;
    region->hpf_divisible *= growth;
    region->hpf_starts *= growth;
    region->hpf_plans *= growth;
    region->hpf_exchanges *= growth;
    region->hpf_overhead *= growth;
    region->hpf_sharing *= growth;
    return hpf_region_begin(region, NULL);
}

void hpf_region_close(hpf_region *region) {
    if (region->hpf_holds) {
        hpf_acquire_memory(HPF_ELEMENTS);
        hpf_holds_close(region->hpf_holds - 1);
    }
    hpf_slow_end(region->hpf_ticket);
    hpf_profile_end(&region->hpf_span);
}
