/* Sizing tiles and rounds so that what they touch stays in the cache. */
#include "loop/plan.h"

enum {
    ROLLING_TILE = 16 << 10,     /* bytes of new rows for each tile */
    TRANSPOSED_TILE = 128 << 10, /* bytes */
    CACHE_WAY = 512,             /* rows at a multiple of this many bytes crowd into a few cache sets */
    ROUND_SIZE = 1 << 20,        /* bytes */
    ROUND_TRIPS = 32,            /* fewer would pick rows of a transposed array in crumbs */
    LONG_PIECE = 1024,           /* bytes that are no crumb */
    THREAD_TRIPS = 4             /* of a round, which keep its threads evenly busy */
};

static void limit(hpf_part *part, int level, hpf_index trips) {
    part->limits[level] = hpf_min(part->limits[level], hpf_max(trips, 1));
}

static void tile_rolling(hpf_part *part, const hpf_use *use) {
    hpf_range values[HPF_MAX_RANK];
    hpf_use_values(use, part->box, values);
    hpf_index trip = use->element * hpf_abs(use->slots[0].reach.scale);
    for (int k = 1; k < use->slot_count && trip < ROLLING_TILE; k++)
        trip *= hpf_max(hpf_range_size(values[k]), 1);
    limit(part, 0, ROLLING_TILE / trip);
}

/* The subscript that jumps from row to row in the innermost loop, while an outer level runs along the rows.
 */
static const hpf_slot *find_transposed(const hpf_use *use, const hpf_part *part, int inner) {
    int along = use->slot_count < 2 ? -1 : use->slots[use->slot_count - 1].reach.level;
    if (use->place == HPF_UNUSED || along < 0 || along == inner || hpf_range_size(part->box[along]) < 8 ||
        hpf_range_size(part->box[inner]) < 64)
        return NULL;
    for (const hpf_slot *slot = use->slots; slot < use->slots + use->slot_count; slot++)
        if (slot->reach.level == inner)
            return slot;
    return NULL;
}

static bool can_stage(const hpf_use *use, const hpf_plan *plan) {
    if (use->flags & (HPF_WRITES | HPF_AFTER_STORE) || use->copy != HPF_NO_COPY ||
        use->place == HPF_GATHERED || !(use->layout || hpf_use_names_its_hull(use, plan)))
        return false;
    for (int k = 0; k < use->slot_count; k++)
        if (use->slots[k].any || use->slots[k].as_declared ||
            (use->slots[k].dim >= 0 && use->orders[use->slots[k].dim] != HPF_BY_INDEX))
            return false;
    return true;
}

static int innermost_level(const hpf_plan *plan) {
    int level = 0;
    while (level < plan->depth - 1 && !(plan->levels[level].hpf_flags & HPF_INNERMOST))
        level++;
    return level;
}

static void tile_transposed(hpf_part *part, hpf_use *use, const hpf_plan *plan) {
    const int inner = innermost_level(plan);
    const hpf_slot *jumping = find_transposed(use, part, inner);
    if (!jumping)
        return;
    hpf_index side = 128;
    while (side > 8 && side * side * use->element > TRANSPOSED_TILE)
        side /= 2;
    int along = use->slots[use->slot_count - 1].reach.level;
    for (int level = along + 1; level < inner; level++)
        limit(part, level, 1);
    /* A round is a narrow slice already, so its tiles can be longer. */
    bool in_rounds = use->place == HPF_GATHERED && part->rounds > 1;
    limit(part, inner, in_rounds ? 2 * side : side);
    if (in_rounds)
        return;
    limit(part, along, side);
    if (along > inner || jumping->stride * use->element % CACHE_WAY != 0 || !can_stage(use, plan))
        return;
    for (int level = 0; level < along; level++)
        limit(part, level, 1);
    use->copy = HPF_TILE_COPY;
    if (!use->layout)
        use->safe = hpf_use_offsets(use, part->box);
}

/* Each round is planned anew, which for an irregular format takes time in the extent. */
static bool is_quick_to_plan(const hpf_layout *layout) {
    for (int dim = 0; layout && dim < layout->rank; dim++)
        if (!hpf_dim_is_contiguous(layout, dim) && layout->dims[dim].extent > ROUND_SIZE / 32)
            return false;
    return true;
}

/* The last dimension in which each trip of level 0 names a slice of its own, or -1. */
static int sliced_dim(const hpf_use *use) {
    int dim = use->layout->rank - 1;
    for (; dim >= 0; dim--) {
        const hpf_term term = use->dims[dim];
        if (term.level == 0 && term.divisor == 1 && term.high - term.low < hpf_abs(term.scale))
            break;
    }
    return dim;
}

static bool takes_slices(const hpf_use *use) {
    const hpf_use *holder = hpf_use_holder(use);
    const int dim = sliced_dim(use);
    return use->place == HPF_GATHERED && !use->collective && is_quick_to_plan(use->layout) && dim >= 0 &&
           hpf_terms_move_alike(use->dims[dim], holder->dims[dim]);
}

/* As the vector of a product with a matrix, which each round can fetch anew. */
static bool is_fetched_anew(const hpf_use *use) {
    double bytes = (double)use->element;
    for (int dim = 0; dim < use->layout->rank; dim++)
        bytes *= (double)hpf_range_size(hpf_use_indices(use, dim, use->part->box));
    return use->place == HPF_GATHERED && !use->array_is_written && is_quick_to_plan(use->layout) &&
           bytes * 16 <= ROUND_SIZE;
}

/* Whether a slice of level 0 needs just a slice of all that travels, whenever it is fetched. A nest whose
 * stores travel is no sweep, so unless it is a forall, no round reads what another stores. */
static bool can_take_rounds(const hpf_plan *plan) {
    bool returns = false, sources_change = false;
    HPF_EACH_USE(use, plan) {
        if (use->place <= HPF_LOCAL || is_fetched_anew(use))
            continue;
        if (!takes_slices(use))
            return false;
        returns |= hpf_use_is_written(use);
        sources_change |= use->array_is_written;
    }
    return plan->part_count == 1 && !plan->serves && !plan->copies_first &&
           is_quick_to_plan(plan->parts->home.layout) &&
           (!sources_change || (returns && !hpf_plan_reads_old_values(plan)));
}

/* Buffers that are only read may serve the next run too, so they are cut later. */
static size_t largest_whole(const hpf_plan *plan) {
    HPF_EACH_USE(use, plan)
        if (use->place == HPF_GATHERED && hpf_use_is_written(use))
            return 2 * (size_t)ROUND_SIZE;
    return 4 * (size_t)ROUND_SIZE;
}

/* The fewest trips of level 0 in a round. */
static hpf_index shortest_round(const hpf_plan *plan) {
    hpf_index trips = hpf_thread_count() > 1 ? THREAD_TRIPS * hpf_thread_count() : 1;
    HPF_EACH_USE(use, plan) {
        if (use->place <= HPF_LOCAL)
            continue;
        hpf_index piece = use->element;
        for (int dim = sliced_dim(use) + 1; dim < use->layout->rank; dim++)
            piece *= hpf_max(hpf_range_size(hpf_use_indices(use, dim, use->part->box)), 1);
        trips = hpf_max(trips, hpf_min(hpf_ceil_div(LONG_PIECE, piece), ROUND_TRIPS));
    }
    return trips;
}

/* The bytes in the buffers of a typical processor, and its trips of level 0. */
static size_t weigh(const hpf_part *part, const hpf_plan *plan, hpf_index *outer_trips) {
    size_t weight = 0;
    HPF_AUTO_TRIPS hpf_trips trips = {0};
    for (hpf_use *use = part->uses; use < part->uses + plan->view_count; use++) {
        hpf_index starts[HPF_MAX_RANK], strides[HPF_MAX_RANK];
        if (use->copy == HPF_WHOLE_COPY)
            weight += hpf_whole_copy_lay_out(use, &(hpf_frame){0});
        if (use->place != HPF_GATHERED)
            continue;
        if (trips.levels[0].count == 0)
            trips = hpf_part_typical_trips(part);
        if (hpf_use_holder(use) == use)
            weight += hpf_use_shape(use, &trips, starts, strides);
        use->moved = use->is_carried ? 0 : hpf_use_size(use, &trips);
    }
    *outer_trips = hpf_runs_size(&trips.levels[0]);
    return weight;
}

/* An executor must meet the iterations in its inspector's order, however windows cut the innermost level. */
static void keep_in_order(hpf_plan *plan) {
    for (int p = 0; p < plan->part_count; p++)
        for (int level = 0; level + 1 < plan->depth && plan->parts[p].counted; level++)
            plan->parts[p].limits[level] = 1;
}

void hpf_plan_tiles(hpf_plan *plan) {
    hpf_index outer_trips = 0;
    for (int p = 0; p < plan->part_count && plan->view_count > 0; p++)
        plan->weight += weigh(&plan->parts[p], plan, &outer_trips);
    if (plan->flags & HPF_INSPECTED) {
        keep_in_order(plan);
        return;
    }
    if (plan->distributed && plan->weight > largest_whole(plan) && can_take_rounds(plan)) {
        hpf_index rounds =
            hpf_min((hpf_index)(plan->weight / ROUND_SIZE), outer_trips / shortest_round(plan));
        plan->rounds = plan->parts[0].rounds = hpf_max(rounds, 1);
        plan->weight /= (size_t)plan->rounds;
    }
    HPF_EACH_USE(use, plan)
        if (use->copy == HPF_ROLLING_COPY)
            tile_rolling(use->part, use);
        else
            tile_transposed(use->part, use, plan);
}
