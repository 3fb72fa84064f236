/* Which iterations of a chain one thread may run early, and in which order.
 *
 * Two iterations conflict if they name the same element, and one of them stores it. An iteration is early
 * only if all the earlier ones that it conflicts with are early on this thread. So every thread, of any
 * process, finds its own without asking another. */
#include "chain/deferred.h"

/* A deferred loop is one stage; or two, if its stores are delayed. */
typedef struct {
    const hpf_deferred *deferred;
    enum { WHOLE, COMPUTING, STORING } kind;
    hpf_box *early;
    hpf_index skews[HPF_TILED_LEVELS];
} stage;

static bool stores(const stage *s, const hpf_use *use) {
    return s->kind != COMPUTING && hpf_use_is_written(use);
}

static bool may_conflict(const stage *one, const hpf_part *part, int v, const stage *other, int w) {
    const hpf_use *use = &part->uses[v], *second = &other->deferred->plan->parts->uses[w];
    const hpf_array *array = one->deferred->targets[v].array;
    return array && array == other->deferred->targets[w].array && use->place != HPF_UNUSED &&
           second->place != HPF_UNUSED && (stores(one, use) || stores(other, second)) &&
           (one->kind != STORING || stores(one, use)) && (other->kind != STORING || stores(other, second));
}

/* The trips of `box` in which `use` may name an element that `other` names in `others`. */
static hpf_box touching(hpf_box box, const hpf_use *use, const hpf_use *other, const hpf_box *others) {
    for (int dim = 0; dim < use->layout->rank; dim++) {
        hpf_term term = use->dims[dim];
        hpf_range indices = hpf_term_in(other->dims[dim], others->levels);
        if (term.level >= 0)
            box.levels[term.level] = hpf_range_meet(box.levels[term.level], hpf_term_touching(term, indices));
        else if (hpf_range_is_empty(hpf_range_meet(hpf_term_in(term, box.levels), indices)))
            return (hpf_box){0};
    }
    return box;
}

/* Shrinks the box, by one cut, to the largest that avoids the hole. */
static void avoid(hpf_box *box, const hpf_box *hole) {
    if (hpf_box_size(hole) == 0)
        return;
    hpf_box best = {0};
    for (int level = 0; level < box->depth; level++) {
        hpf_range sides[] = {{box->levels[level].begin, hole->levels[level].begin},
                             {hole->levels[level].end, box->levels[level].end}};
        for (int side = 0; side < 2; side++) {
            hpf_box rest = *box;
            rest.levels[level] = sides[side];
            if (hpf_box_size(&rest) > hpf_box_size(&best))
                best = rest;
        }
    }
    *box = best;
}

static void avoid_late(stage *s, const stage *before) {
    const hpf_plan *plan = before->deferred->plan, *own = s->deferred->plan;
    for (const hpf_part *part = plan->parts; part < plan->parts + plan->part_count; part++) {
        hpf_box late[HPF_MOST_PIECES];
        int count = hpf_box_subtract(hpf_box_of(part->depth, part->box),
                                     part == plan->parts ? before->early : &(hpf_box){0}, late);
        for (int v = 0; v < plan->view_count; v++)
            for (int w = 0; w < own->view_count; w++)
                for (int k = 0; k < count && may_conflict(before, part, v, s, w); k++) {
                    hpf_box hole = touching(*s->early, &own->parts->uses[w], &part->uses[v], &late[k]);
                    avoid(s->early, &hole);
                }
    }
}

/* A bound on how much greater the trip of `before` is than that of `use`, where they name the same element.
 */
static hpf_index lead_of(const hpf_use *before, const hpf_use *use, int level, hpf_index bound) {
    for (int dim = 0; dim < use->layout->rank; dim++) {
        hpf_term one = before->dims[dim], other = use->dims[dim];
        if (one.level != level || !hpf_terms_move_alike(one, other))
            continue;
        hpf_index gap = (one.scale > 0 ? other.high - one.low : one.high - other.low) + one.divisor - 1;
        bound = hpf_min(bound, hpf_floor_div(gap, hpf_abs(one.scale)));
    }
    return bound;
}

static void follow_early(stage *s, const stage *before) {
    const hpf_plan *plan = before->deferred->plan, *own = s->deferred->plan;
    for (int v = 0; v < plan->view_count && hpf_box_size(before->early) > 0; v++)
        for (int w = 0; w < own->view_count; w++) {
            if (!may_conflict(before, plan->parts, v, s, w))
                continue;
            const hpf_use *other = &plan->parts->uses[v], *use = &own->parts->uses[w];
            hpf_box met = touching(*s->early, use, other, before->early);
            for (int level = 0; level < HPF_TILED_LEVELS && hpf_box_size(&met) > 0; level++) {
                hpf_index bound = before->early->levels[level].end - 1 - met.levels[level].begin;
                s->skews[level] =
                    hpf_max(s->skews[level], before->skews[level] + lead_of(other, use, level, bound));
            }
        }
}

/* Keeps the trips that need no shadow. */
static void keep_local(hpf_box *box, const hpf_use *use, int processor) {
    int coordinates[HPF_MAX_RANK] = {0};
    hpf_layout_coordinates(use->layout, processor, coordinates);
    for (int dim = 0; dim < use->layout->rank; dim++) {
        if (!hpf_dim_is_divided(use->layout, dim))
            continue;
        hpf_term term = use->dims[dim];
        hpf_range owned = hpf_dim_hull(use->layout, dim, hpf_dim_coordinate(use->layout, dim, coordinates));
        if (term.level >= 0)
            box->levels[term.level] = hpf_range_meet(box->levels[term.level], hpf_term_within(term, owned));
        else if (!hpf_range_holds(owned, hpf_term_in(term, box->levels)))
            *box = (hpf_box){0};
    }
}

static int dim_of_level(const hpf_deferred *deferred, int level) {
    const hpf_home *home = &deferred->plan->parts->home;
    for (int dim = 0; dim < home->layout->rank; dim++)
        if (home->dims[dim].level == level)
            return dim;
    return -1;
}

/* A deferred loop that crosses the tiles, as one along a border does, would hold up all that follow it. */
static bool follows_tiles(const hpf_chain *chain, const hpf_deferred *deferred) {
    const hpf_deferred *largest = hpf_chain_largest(chain);
    for (int level = 0; level < HPF_TILED_LEVELS; level++)
        if (chain->tile[level] < HPF_FAR &&
            (level >= deferred->plan->depth || dim_of_level(deferred, level) != dim_of_level(largest, level)))
            return false;
    return true;
}

/* The thread's iterations of the main part that need no message. Its blocks make up a box. */
static hpf_box own_iterations(const hpf_deferred *deferred, int thread) {
    const hpf_plan *plan = deferred->plan;
    hpf_box box = {.depth = plan->depth};
    hpf_index size = 0;
    HPF_EACH(block, &plan->work[thread]) {
        hpf_index trips = block->part == plan->parts;
        for (int level = 0; level < plan->depth && trips > 0; level++) {
            box.levels[level] = hpf_range_hull(box.levels[level], hpf_runs_hull(&block->trips.levels[level]));
            trips *= hpf_runs_size(&block->trips.levels[level]);
        }
        size += trips;
    }
    if (size != hpf_box_size(&box))
        return (hpf_box){0};
    for (const hpf_use *use = plan->parts->uses; use < plan->parts->uses + plan->view_count; use++) {
        if (use->place == HPF_SHADOWED)
            keep_local(&box, use, plan->processor);
        for (int level = 0; level < box.depth && use->place != HPF_UNUSED; level++)
            if (use->place == HPF_GATHERED || hpf_range_size(box.levels[level]) > 1 << 30 ||
                !hpf_use_can_stride(use, level, hpf_range_run(box.levels[level])))
                return (hpf_box){0};
    }
    return box;
}

static void place(stage stages[], int number) {
    for (int before = number - 1; before >= 0 && hpf_box_size(stages[number].early) > 0; before--)
        avoid_late(&stages[number], &stages[before]);
    for (int before = 0; before < number && hpf_box_size(stages[number].early) > 0; before++)
        follow_early(&stages[number], &stages[before]);
}

const hpf_deferred *hpf_chain_largest(const hpf_chain *chain) {
    const hpf_deferred *largest = chain->loops[0];
    for (int n = 1; n < chain->count; n++)
        if (chain->loops[n]->trips > largest->trips)
            largest = chain->loops[n];
    return largest;
}

void hpf_chain_order(const hpf_chain *chain, int thread, hpf_lead leads[]) {
    stage stages[2 * HPF_MOST_DEFERRED];
    int count = 0;
    for (int n = 0; n < chain->count; n++) {
        const hpf_deferred *deferred = chain->loops[n];
        hpf_lead *lead = &leads[n];
        *lead = (hpf_lead){.early = follows_tiles(chain, deferred) ? own_iterations(deferred, thread)
                                                                   : (hpf_box){0}};
        stage *first = &stages[count];
        *first = (stage){deferred, deferred->delayed < 0 ? WHOLE : COMPUTING, &lead->early, {0}};
        place(stages, count++);
        if (deferred->delayed >= 0) {
            stage *second = &stages[count];
            lead->stored = lead->early;
            *second = (stage){deferred, STORING, &lead->stored, {0}};
            place(stages, count++);
            /* A tile is at least as long as the deferred loop's lag, so one is enough for its own reads. */
            first->skews[0] = hpf_max(first->skews[0], second->skews[0] - chain->tile[0]);
            second->skews[0] = first->skews[0] + chain->tile[0];
        }
        for (int level = 0; level < HPF_TILED_LEVELS; level++)
            lead->skews[level] = first->skews[level];
    }
}
