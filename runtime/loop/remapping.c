/* Displacing arrays to the layouts that their loops want, with processes on.
 *
 * A pass that crosses the distribution gathers its elements and sends them back, which costs about as much as
 * two moves and needs little memory. Moving pays if the next passes want the same, and that is a rent-or-buy
 * choice. Each array has one wish. A loop adds to its balance what the wish would have saved, or takes away
 * what it would have cost. The array moves once earlier runs would have paid for the way there and back, and
 * it stays until other loops have earned another move. */
#include "layout/create.h"
#include "loop/cost.h"
#include "loop/traffic.h"
#include "mapping/mapping.h"
#include <hpf/profile.h>

/* Wishes. Any other kind is positive, and stands for a dimension and the indices that stay together in it. */
enum { NO_WISH = 0, DECLARED = -1 };

/* A use that names this fraction of what another does is of no account. */
enum { SLIGHT = 8 };
/* Passes that take turns leave an array where it is. */
static const double inertia = 1.25;

/* The iterations are, or would be, divided by the blocks of this dimension of the home. */
typedef struct {
    const hpf_layout *home; /* NULL if no one dimension does that */
    int dim;
    hpf_term term;
    bool is_given; /* by the home's present layout */
} division;

/* What a plan has to say about one array. */
typedef struct {
    hpf_array *array;
    const hpf_use *chief; /* the largest use that is written, or else of all */
    hpf_index kind;
    int dim;
    hpf_term term; /* of that dimension */
    double amount; /* that the wish would save; without one, what another layout would cost */
} opinion;

static division find_division(const hpf_part *part) {
    const hpf_home *home = &part->home;
    int divided = 0, followed = 0, given = -1, outermost = -1;
    for (int dim = 0; home->layout && dim < home->layout->rank; dim++) {
        const hpf_term term = home->dims[dim];
        const bool is_divided = hpf_dim_is_divided(home->layout, dim);
        divided += is_divided;
        followed += is_divided && term.level >= 0;
        given = is_divided ? dim : given;
        if (term.level >= 0 && (outermost < 0 || term.level < home->dims[outermost].level))
            outermost = dim;
    }
    const bool is_given = divided > 0 && followed == divided;
    const int dim = is_given ? given : outermost;
    if (dim < 0 || home->dims[dim].divisor != 1 ||
        (is_given && (home->layout->grid[home->layout->dims[dim].axis] != part->processors ||
                      !hpf_dim_is_contiguous(home->layout, dim))))
        return (division){0};
    return (division){home->layout, dim, home->dims[dim], is_given};
}

static double bytes_named(const hpf_use *use) {
    double bytes = (double)use->element;
    for (int dim = 0; dim < use->layout->rank; dim++)
        bytes *= (double)hpf_range_size(hpf_use_indices(use, dim, use->part->box));
    return bytes;
}

static bool is_use_of(const hpf_use *use, int twin) { return use->twin == twin && use->place != HPF_UNUSED; }

static const hpf_use *chief_use(const hpf_plan *plan, int twin) {
    const hpf_use *best = NULL;
    for (const hpf_use *use = plan->parts->uses; use < plan->parts->uses + plan->view_count; use++)
        if (is_use_of(use, twin) && (!best || (hpf_use_is_written(use) != hpf_use_is_written(best)
                                                   ? hpf_use_is_written(use)
                                                   : bytes_named(use) > bytes_named(best))))
            best = use;
    return best;
}

static bool is_slight(const hpf_use *use, const hpf_use *chief) {
    return bytes_named(use) * SLIGHT <= bytes_named(chief);
}

/* Reading shadows is too cheap to count, and a buffer that is still valid is free. */
static double rent_of(const hpf_use *use, const hpf_plan *plan, const hpf_array *array) {
    const hpf_intent intent = hpf_use_intent(use, plan);
    const bool is_kept = use->held.id == array->id && use->held.version == array->version;
    if (intent == HPF_STAYS || (intent == HPF_READ && (use->place == HPF_SHADOWED || is_kept)))
        return 0;
    double bytes = (double)use->moved;
    if (use->place == HPF_SHADOWED) /* as much as one trip names */
        bytes = bytes_named(use) / (double)hpf_range_size(use->part->box[0]);
    return hpf_cost_of_window(bytes, intent);
}

/* Whether the blocks that follow from the division would be about equal. */
static bool spreads_evenly(const division *by, const hpf_layout *layout, int dim, hpf_term term,
                           int processors) {
    const double trips = (double)layout->dims[dim].extent / (double)term.scale,
                 home_trips = (double)by->home->dims[by->dim].extent / (double)by->term.scale,
                 ratio = trips / home_trips;
    return ratio > 0.75 && ratio < 1.25 && layout->dims[dim].extent / hpf_abs(term.scale) >= processors;
}

/* Finds the dimension whose blocks would give each process what its iterations store, and most that they
 * read. */
static bool find_cure(opinion *own, const hpf_plan *plan, const division *by) {
    const hpf_use *chief = own->chief;
    int dim = 0;
    while (dim < chief->layout->rank && chief->dims[dim].level != by->term.level)
        dim++;
    if (chief->flat || dim == chief->layout->rank || chief->dims[dim].divisor != 1 ||
        !spreads_evenly(by, chief->layout, dim, chief->dims[dim], chief->part->processors))
        return false;
    hpf_term term = chief->dims[dim];
    own->amount = 0;
    for (const hpf_use *use = plan->parts->uses; use < plan->parts->uses + plan->view_count; use++) {
        if (!is_use_of(use, chief->twin))
            continue;
        const bool follows = !use->flat && hpf_terms_move_alike(use->dims[dim], term);
        if (!follows && (use->flat || !is_slight(use, chief)))
            return false;
        own->amount += follows ? rent_of(use, plan, own->array) : 0;
        term = follows && hpf_use_is_written(use) ? hpf_term_hull(term, use->dims[dim]) : term;
    }
    own->dim = dim;
    own->term = term;
    own->kind = hpf_abs(term.scale) * HPF_MAX_RANK + dim;
    return !hpf_use_is_written(chief) || term.high - term.low < hpf_abs(term.scale);
}

/* What the busiest process would save if the home were divided anew. That may be less than nothing. */
static double gain_in_balance(const hpf_plan *plan, const division *by, const hpf_region *region) {
    const hpf_part *part = plan->parts;
    HPF_AUTO_TRIPS hpf_trips typical = hpf_part_typical_trips(part);
    const double now = (double)part->rounds * hpf_trips_volume(&typical, part->depth) /
                       hpf_box_volume(part->box, part->depth);
    const double block = (double)hpf_ceil_div(by->home->dims[by->dim].extent, part->processors),
                 named = (double)(hpf_range_size(part->box[by->term.level]) * hpf_abs(by->term.scale));
    return region->hpf_divisible / hpf_thread_count() * (now - (block < named ? block / named : 1));
}

/* Whether each dimension that the layout divides follows a level in the use. */
static bool follows_layout(const hpf_use *use, const hpf_layout *layout) {
    for (int dim = 0; dim < layout->rank; dim++)
        if (hpf_dim_is_divided(layout, dim) && use->dims[dim].level < 0)
            return false;
    return true;
}

static opinion form_opinion(const hpf_plan *plan, int twin, hpf_array *array, const division *by,
                            double as_home) {
    opinion own = {array, chief_use(plan, twin), .kind = NO_WISH};
    if (!own.chief)
        return own;
    double rent = as_home;
    for (const hpf_use *use = plan->parts->uses; use < plan->parts->uses + plan->view_count; use++)
        rent += is_use_of(use, twin) && !is_slight(use, own.chief) ? rent_of(use, plan, array) : 0;
    const bool is_content = rent <= 0 && own.chief->place != HPF_GATHERED;
    const bool suits_declared = array->declared && follows_layout(own.chief, array->declared),
               suits_present = follows_layout(own.chief, array->layout);
    if (rent > 0 && (suits_present || !suits_declared) && by->home &&
        plan->levels[0].hpf_flags & HPF_MOVABLE && find_cure(&own, plan, by) && own.amount + as_home > 0) {
        own.amount += as_home;
    } else if (rent > 0 && array->declared && (suits_declared || !suits_present)) {
        own.kind = DECLARED;
        own.amount = rent;
    } else {
        const hpf_intent intent = hpf_use_is_written(own.chief) ? HPF_REPLACED : HPF_READ;
        own.kind = NO_WISH;
        own.amount =
            is_content ? hpf_cost_of_window(bytes_named(own.chief) / own.chief->part->processors, intent) : 0;
    }
    return own;
}

static void book(const opinion *own) {
    hpf_array *array = own->array;
    if (own->kind != NO_WISH && (own->kind == array->wish.kind || array->wish.balance < own->amount)) {
        array->wish.balance = own->amount + (own->kind == array->wish.kind ? array->wish.balance : 0);
        array->wish.kind = own->kind;
    } else {
        const double left = array->wish.balance - inertia * own->amount;
        array->wish.balance = left > 0 ? left : 0;
    }
}

/* The declared layout is likely to be the right one, so the way back is cheaper to earn. */
static double surplus_of(const opinion *own) {
    const double price = hpf_cost_of_move(own->array);
    return own->array->wish.balance - (own->kind == DECLARED ? price : 2 * price + own->amount);
}

/* The first index in the array that belongs to the iterations of a process. */
static hpf_index first_index(const opinion *own, const division *by, int process, int processes) {
    const hpf_index extent = by->home->dims[by->dim].extent;
    hpf_index begin = hpf_range_part((hpf_range){0, extent}, process, processes).begin;
    if (by->is_given) {
        const hpf_range owned = hpf_dim_hull(by->home, by->dim, process);
        begin = hpf_range_is_empty(owned) ? extent : owned.begin;
    }
    const hpf_index trip =
        (by->term.scale > 0 ? hpf_ceil_div : hpf_floor_div)(begin - by->term.low, by->term.scale);
    return own->term.scale * trip + own->term.low;
}

static const hpf_layout *layout_for(const opinion *own, const division *by, int processes) {
    const hpf_layout *now = own->array->layout;
    if (own->kind == DECLARED)
        return hpf_layout_retain(own->array->declared);
    const hpf_range all = hpf_dim_range(now, own->dim);
    HPF_AUTO hpf_index *sizes = hpf_new((size_t)processes, sizeof *sizes);
    bool is_even = true;
    hpf_index end = all.end;
    for (int process = processes - 1; process >= 0; end -= sizes[process--]) {
        const hpf_index begin = process > 0 ? first_index(own, by, process, processes) : 0;
        sizes[process] = end - hpf_min(hpf_max(begin, 0), end);
        is_even &= sizes[process] == hpf_range_size(hpf_range_part(all, process, processes));
    }
    hpf_format formats[HPF_MAX_RANK] = {{.hpf_kind = HPF_WHOLE}};
    formats[own->dim] = is_even ? (hpf_format){.hpf_kind = HPF_BLOCK}
                                : (hpf_format){HPF_GEN_BLOCK, 0, processes, sizes, -(int)sizeof *sizes};
    return hpf_layout_distribute(now->rank, now->extents, formats, &(hpf_arrangement){0}, processes);
}

static bool is_due(const opinion *own, double help) {
    return own->kind != NO_WISH && own->kind == own->array->wish.kind && surplus_of(own) + help >= 0;
}

hpf_outlook hpf_plan_remap(const hpf_plan *plan, const hpf_target targets[], int home,
                           const hpf_region *region) {
    static HPF_VECTOR(opinion) opinions;
    bool has_stake = plan->travels && plan->levels[0].hpf_flags & HPF_MOVABLE;
    for (int v = 0; v < plan->view_count; v++)
        has_stake |= targets[v].array && (targets[v].array->declared || targets[v].array->wish.balance > 0);
    if (!has_stake || home < 0 || !hpf_plan_is_all_counted(plan))
        return HPF_LAYOUTS_STAY;
    const division by = find_division(plan->parts);
    const hpf_array *leader = by.home && !by.is_given ? targets[home].array : NULL;
    const double balancing =
        leader && (plan->travels || leader->declared) ? gain_in_balance(plan, &by, region) : 0;
    hpf_outlook outlook = HPF_LAYOUTS_STAY;
    double waiting = 0; /* what the others have earned, who gain nothing until the home has moved */
    opinions.count = 0;
    for (int v = 0; v < plan->view_count; v++) {
        hpf_array *array = targets[v].array;
        if (!array || targets[v].twin != v || array->size == 0)
            continue;
        const opinion *own =
            HPF_PUSH(&opinions, form_opinion(plan, v, array, &by, array == leader ? balancing : 0));
        book(own);
        outlook = own->kind != NO_WISH ? HPF_LAYOUTS_MAY_CHANGE : outlook;
        waiting += array != leader && own->kind > 0 && is_due(own, 0) ? surplus_of(own) : 0;
    }
    bool leader_moves = false, others_move = !leader;
    HPF_EACH(own, &opinions)
        if (own->array == leader && is_due(own, waiting)) {
            leader_moves = true;
            others_move = own->kind != DECLARED;
        }
    HPF_EACH(own, &opinions) {
        if (own->array == leader ? !leader_moves : !is_due(own, 0) || !(others_move || own->kind == DECLARED))
            continue;
        hpf_plans_release();
        const hpf_site *at = &region->hpf_site->hpf_at;
        HPF_PROFILE_BLOCK(at->hpf_file, at->hpf_line, "remapping");
        hpf_array_displace(own->array, layout_for(own, &by, plan->parts->processors));
        outlook = HPF_LAYOUTS_CHANGED;
    }
    return outlook;
}
