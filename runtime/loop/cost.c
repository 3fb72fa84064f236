/* Pricing a plan: its busiest share, starts, gathered bytes, accessors, inspectors and shared stores. */
#include "loop/cost.h"
#include "access/access.h"
#include "array/copy.h"
#include "base/hash.h"
#include "loop/traffic.h"

/* Of each run: calling the runtime, starting or meeting the threads, one round of messages, and a new plan.
 */
static const double per_call = 250, per_team = 1000, per_exchange = 1000, per_plan = 3000;
/* And for each view: binding it, and planning it. */
static const double per_view = 60, per_view_planned = 400;
/* Of a loop that cannot go on without its neighbors' elements: packing them, one round and the wait; or,
 * among threads, their cache lines. */
static const double per_shadows = 1500, per_neighbors = 500;
/* Of a buffer: filling it or sending it back, and finding what was stored to it. */
static const double per_byte = 0.25, per_byte_compared = 0.5;
/* Of remapping an array, into fresh memory. */
static const double per_move = 20000, per_byte_moved = 0.45;
/* Accessors cost more in a divided loop than in step, since each owner must be found, and some asked. */
static const double in_loop = 3;

static const hpf_obstacle too_short = {
    "starting a parallel loop takes longer than its few iterations do",
    "mark a loop further out, with a 'new' clause for any scratch array; otherwise leave this one unmarked"};
static const hpf_obstacle by_elements = {
    "its subscripts do not follow the distribution of an array that it stores to, so processes would "
    "exchange single elements",
    "distribute the dimension that the marked loop's index subscripts, and split a loop that stores to rows "
    "of several owners"};
static const hpf_obstacle much_traffic = {
    "processes would spend longer on sending its arrays than on computing",
    "distribute the dimension that the marked loop's index subscripts, or leave an array that all iterations "
    "read unmapped"};
static const hpf_obstacle much_sharing = {
    "every process must learn of each store that it makes to unmapped memory",
    "distribute the arrays that it stores to"};
static const hpf_obstacle much_combining = {
    "every process must learn of each element that it reduces in an unmapped array",
    "distribute the arrays that it reduces"};
static const hpf_obstacle much_inspection = {
    "finding and fetching the elements that its index arrays name takes longer than the loop itself",
    "number the elements so that neighbors have one owner, or leave the array that it gathers from unmapped"};
static const hpf_obstacle opaque_stores = {
    "it stores to unmapped memory in a way that cannot be followed",
    "distribute that array, or store to it by a subscript in the loop itself"};

static int processors(void) { return hpf_process_count() * hpf_thread_count(); }

static double start_cost(void) { return per_call + (hpf_thread_count() > 1 ? per_team : 0); }

/* Adds up the parts of a cost, and remembers the reason for the largest. */
typedef struct {
    hpf_loop_cost cost;
    double work, largest;
} bill;

static void charge(bill *to, double time, bool grows, const hpf_obstacle *why) {
    if (grows && to->work > 0)
        to->cost.factor += time / to->work;
    else
        to->cost.fixed += time;
    if (time > to->largest || !to->cost.why) {
        to->largest = time;
        to->cost.why = why;
    }
}

/* `counted` is the busiest processor's share of the iterations. */
static bill bill_counted(const hpf_region *region, double counted) {
    const hpf_obstacle *known = region->hpf_site->hpf_why.hpf_cause ? &region->hpf_site->hpf_why : NULL;
    const bool shares = hpf_process_count() > 1 && region->hpf_sharing > 0;
    bill result = {{.is_divided = true}, region->hpf_work, 0};
    if (region->hpf_work > 0)
        result.cost.factor = 1 - (1 - counted) * region->hpf_divisible / region->hpf_work;
    if (!(region->hpf_site->hpf_flags & HPF_OPEN_ENDED))
        charge(&result,
               region->hpf_starts * (start_cost() + (shares ? per_exchange : 0)) +
                   region->hpf_plans * per_plan +
                   region->hpf_exchanges * (hpf_process_count() > 1  ? per_shadows
                                            : hpf_thread_count() > 1 ? per_neighbors
                                                                     : 0),
               false, &too_short);
    charge(&result, counted * region->hpf_overhead, true, known ? known : &much_sharing);
    charge(&result, shares ? region->hpf_sharing : 0, true, &much_sharing);
    return result;
}

hpf_loop_cost hpf_cost_at_best(const hpf_region *region) {
    hpf_loop_cost cost = bill_counted(region, 1.0 / processors()).cost;
    if (region->hpf_site->hpf_flags & HPF_HOLDS_PARALLEL && region->hpf_site->hpf_why.hpf_cause)
        cost.why = &region->hpf_site->hpf_why;
    return cost;
}

hpf_loop_cost hpf_cost_of_opaque_stores(void) { return (hpf_loop_cost){.why = &opaque_stores}; }

static void measure_shares(hpf_plan *plan) {
    const double all = hpf_levels_volume(plan->levels, plan->depth);
    for (const hpf_part *part = plan->parts; part < plan->parts + plan->part_count; part++) {
        HPF_AUTO_TRIPS hpf_trips trips = hpf_part_typical_trips(part);
        const double own = (double)part->rounds * hpf_trips_volume(&trips, plan->depth);
        *(part->counted ? &plan->counted_share : &plan->general_share) += own / all / hpf_thread_count();
    }
}

static double cost_of_bytes(double bytes, hpf_intent intent) {
    return bytes * (intent == HPF_UPDATED    ? 2 * per_byte + per_byte_compared
                    : intent == HPF_REPLACED ? 2 * per_byte
                                             : per_byte);
}

double hpf_cost_of_window(double bytes, hpf_intent intent) {
    return cost_of_bytes(bytes, intent) +
           (intent == HPF_UPDATED || intent == HPF_REPLACED ? 2 : 1) * per_exchange;
}

double hpf_cost_of_move(const hpf_array *array) {
    return per_move + per_byte_moved * (double)array->size / hpf_process_count();
}

/* Buffers keep what they have gathered while its arrays stay the same. */
static double traffic_of(const hpf_plan *plan, const hpf_target targets[], hpf_loop_past *past) {
    uint64_t gathered = plan->id;
    bool returns = false;
    double time = 0;
    HPF_EACH_USE(use, plan) {
        const hpf_array *array = targets[use->view].array;
        if (use->place != HPF_GATHERED)
            continue;
        gathered = hpf_mix(hpf_mix(gathered, array->id), array->version);
        returns |= hpf_use_is_written(use);
        time += cost_of_bytes((double)use->moved, hpf_use_intent(use, plan));
    }
    const bool is_kept = gathered == past->gathered && plan->rounds == 1 && !returns;
    past->gathered = gathered;
    return is_kept ? 0 : time;
}

static bool spares_copies(const hpf_plan *plan, const hpf_target targets[]) {
    if (plan->serves || plan->flags & HPF_INSPECTED || plan->scatters || hpf_hold_count() > 0)
        return false;
    for (int v = 0; v < plan->view_count && hpf_copy_oldest(); v++) {
        const hpf_array *array = targets[v].array;
        if (array && array->copy && array->copy->demand > 0 && hpf_use_is_written(&plan->parts->uses[v]))
            return false;
    }
    return true;
}

/* An inspection is an investment. It is made once running as written has forgone as much; but the first is
 * made at once for a loop that may recur. */
static void charge_inspector(bill *to, const hpf_region *region, double share, hpf_loop_past *past) {
    to->cost.is_inspected = true;
    charge(to, past->effort, true, &much_inspection);
    if ((past->has_run || region->hpf_site->hpf_flags & HPF_MAY_RECUR) && past->inspections < 2)
        return;
    const double rest = share * region->hpf_inspection - past->forgone / (1 + past->doubt);
    const double saved = region->hpf_work * (1 - to->cost.factor) - to->cost.fixed;
    past->forgone += saved > 0 ? saved : 0;
    to->cost.may_fall = true;
    charge(to, rest > 0 ? rest : 0, false, &much_inspection);
}

hpf_loop_cost hpf_cost_of_plan(const hpf_region *region, hpf_plan *plan, const hpf_target targets[],
                               hpf_loop_past *past) {
    const bool is_new = plan->id > past->newest_plan;
    past->newest_plan = is_new ? plan->id : past->newest_plan;
    if (plan->counted_share + plan->general_share == 0)
        measure_shares(plan);
    const double share = plan->counted_share + plan->general_share;
    const double general = past->failed ? share : plan->general_share;
    const hpf_obstacle *known = region->hpf_site->hpf_why.hpf_cause ? &region->hpf_site->hpf_why : NULL;
    bill result = bill_counted(region, share);
    charge(&result, general * in_loop * region->hpf_elements, true, known ? known : &by_elements);
    result.cost.goes_by_elements = plan->serves && result.cost.why == (known ? known : &by_elements);
    if (!(region->hpf_site->hpf_flags & HPF_OPEN_ENDED)) {
        const bool talks = hpf_process_count() > 1 && (plan->travels || plan->serves);
        charge(&result,
               (is_new ? per_plan + per_view_planned * plan->view_count : 0) + per_view * plan->view_count +
                   (talks ? per_exchange : 0),
               false, &too_short);
        charge(&result, past->combining, false, &much_combining);
    }
    if (plan->weight > 0)
        charge(&result, traffic_of(plan, targets, past), true, &much_traffic);
    if (plan->flags & HPF_INSPECTED && !past->failed && hpf_process_count() > 1)
        charge_inspector(&result, region, share, past);
    result.cost.spares_copies = spares_copies(plan, targets);
    return result.cost;
}

void hpf_past_note_inspector(hpf_loop_past *past, bool inspected, bool executed, double effort) {
    past->has_run = true;
    past->failed = !executed;
    past->effort = executed ? effort : 0;
    past->inspections = inspected ? past->inspections % 2 + 1 : 0;
    if (past->inspections == 2) {
        past->forgone = 0;
        past->doubt = 4 * past->doubt + 8;
    }
}
