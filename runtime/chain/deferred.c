/* Keeping a nest for later, if it can wait. */
#include "chain/deferred.h"
#include "loop/traffic.h"
#include "written/demand.h"

static void copy_nest(hpf_deferred *deferred, const hpf_nest *nest) {
    size_t count = (size_t)nest->hpf_view_count;
    deferred->targets = hpf_new(count, sizeof *deferred->targets);
    deferred->views = hpf_new(count, sizeof *deferred->views);
    deferred->subscripts = hpf_new(count, sizeof *deferred->subscripts);
    memcpy(deferred->levels, nest->hpf_levels, (size_t)nest->hpf_depth * sizeof *deferred->levels);
    for (size_t v = 0; v < count; v++) {
        hpf_view *view = &deferred->views[v];
        *view = nest->hpf_views[v];
        view->hpf_subscripts = memcpy(deferred->subscripts[v], view->hpf_subscripts,
                                      (size_t)hpf_subscript_count(view) * sizeof(hpf_subscript));
    }
    deferred->nest = *nest;
    deferred->nest.hpf_levels = deferred->levels;
    deferred->nest.hpf_views = deferred->views;
    for (int k = 0; k < nest->hpf_home_count; k++)
        deferred->homes[k] = nest->hpf_homes[k];
    deferred->nest.hpf_homes = deferred->homes;
    deferred->nest.hpf_root_count = 0; /* all stores go to views of mapped arrays */
    deferred->nest.hpf_flags &= ~HPF_DEFERS;
}

/* The program may change a table of rows before the loop runs, so the view names the array instead.
 */
static bool bind_view(hpf_deferred *deferred, int v) {
    hpf_view *view = &deferred->views[v];
    const hpf_target *target = &deferred->targets[v];
    if (!target->array) {
        deferred->reaches_scalars = true;
        return !(view->hpf_flags & (HPF_WRITES | HPF_TABLE));
    }
    if (view->hpf_flags & HPF_TABLE) {
        if (!target->usable || hpf_array_near(target->root) != target->array)
            return false;
        view->hpf_root = target->root;
        const int depth = HPF_DEPTH_IN(view->hpf_flags);
        view->hpf_flags &= ~(HPF_TABLE | HPF_DEPTH(depth));
        view->hpf_flags |= view->hpf_subscripts[depth].hpf_flags & HPF_ANY ? 0 : HPF_FLAT;
        for (int k = 0; k < depth; k++)
            deferred->subscripts[v][k].hpf_stride =
                hpf_stride_by_position(target->array->layout, view->hpf_rank, k);
    }
    return hpf_layout_is_in_blocks(target->array->layout);
}

/* Old values stay in the array, and it is the stores that wait. */
static bool find_delayed(hpf_deferred *deferred) {
    int stores = 0;
    deferred->delayed = -1;
    for (int w = 0; w < deferred->nest.hpf_view_count; w++) {
        if (!(deferred->views[w].hpf_flags & HPF_WRITES))
            continue;
        stores++;
        for (int v = 0; v < deferred->nest.hpf_view_count; v++)
            if (deferred->views[v].hpf_flags & HPF_OLD &&
                deferred->targets[v].array == deferred->targets[w].array)
                deferred->delayed = w;
    }
    for (int v = 0; v < deferred->nest.hpf_view_count; v++)
        deferred->views[v].hpf_flags &= ~HPF_OLD;
    return stores == 1 || (stores > 1 && deferred->delayed < 0);
}

/* Whether the trips of a box store to a box of local elements, one each, and read no row far from theirs. */
static bool can_delay(hpf_deferred *deferred, const hpf_part *part) {
    const hpf_use *stored = &part->uses[deferred->delayed];
    if (stored->place != HPF_LOCAL || stored->flat)
        return false;
    int levels = 0;
    for (int k = 0; k < stored->slot_count; k++) {
        const hpf_slot *slot = &stored->slots[k];
        if (deferred->subscripts[deferred->delayed][k].hpf_flags &
                ~(HPF_BY_TRIP | HPF_UNIT | HPF_AS_DECLARED) ||
            !hpf_term_is_exact(slot->reach) ||
            !hpf_range_holds(hpf_dim_range(stored->layout, slot->dim),
                             hpf_term_in(stored->dims[slot->dim], part->box)))
            return false;
        if (slot->level >= 0 && (slot->level != levels++ || slot->reach.scale != 1))
            return false;
    }
    const hpf_slot *last = &stored->slots[stored->slot_count - 1];
    if (levels != part->depth || last->level < 0 || last->dim != stored->layout->rank - 1)
        return false;
    for (const hpf_use *use = part->uses; use < part->uses + deferred->plan->view_count; use++)
        for (int dim = 0; dim < stored->layout->rank; dim++) {
            if (part != deferred->plan->parts || use->twin != stored->twin || stored->dims[dim].level != 0)
                continue;
            if (!hpf_terms_move_alike(use->dims[dim], stored->dims[dim]))
                return false;
            deferred->lag = hpf_max(deferred->lag, stored->dims[dim].low - use->dims[dim].low);
        }
    return true;
}

/* How far the uses reach from the home, along the dimension of it that a level drives. */
static hpf_index reach_along(const hpf_plan *plan, int level) {
    const hpf_part *part = plan->parts;
    hpf_index reach = 0;
    for (int dim = 0; dim < part->home.layout->rank; dim++) {
        hpf_term home = part->home.dims[dim];
        for (const hpf_use *use = part->uses; use < part->uses + plan->view_count; use++) {
            if (home.level != level || !use->layout || use->layout->rank != part->home.layout->rank ||
                !hpf_terms_move_alike(use->dims[dim], home))
                continue;
            hpf_index farthest = hpf_max(use->dims[dim].high - home.low, home.low - use->dims[dim].low);
            reach = hpf_max(reach, hpf_ceil_div(farthest, hpf_abs(home.scale)));
        }
    }
    return reach;
}

static void measure(hpf_deferred *deferred) {
    const hpf_part *part = deferred->plan->parts;
    HPF_AUTO_TRIPS hpf_trips typical = hpf_part_typical_trips(part);
    deferred->trips = 1;
    for (int level = 0; level < part->depth; level++) {
        hpf_index reach = reach_along(deferred->plan, level), own = hpf_runs_size(&typical.levels[level]);
        if (level == 0 && HPF_PROCESSES)
            own = hpf_ceil_div(own, hpf_thread_count());
        deferred->trips *= deferred->shares[level] = own;
        if (level < HPF_TILED_LEVELS)
            deferred->reach[level] = reach;
        if (own < hpf_range_size(part->box[level]))
            deferred->erosion += 2.0 * (double)reach / (double)own;
    }
}

static bool plan_deferred(hpf_deferred *deferred) {
    int home = hpf_bind_in_place(&deferred->nest, deferred->targets);
    if (hpf_targets_are_displaced(&deferred->nest, deferred->targets))
        return false;
    for (int v = 0; v < deferred->nest.hpf_view_count; v++)
        if (!bind_view(deferred, v))
            return false;
    if (home < 0 || !find_delayed(deferred) || hpf_hold_count() > 0)
        return false;
    for (int v = 0; v < deferred->nest.hpf_view_count; v++)
        if (deferred->views[v].hpf_flags & HPF_WRITES && hpf_demand_defends(deferred->targets[v].array))
            return false;
    deferred->plan =
        hpf_plan_create(&deferred->nest, deferred->targets, home, hpf_owner_count(), HPF_PROCESSES);
    for (const hpf_part *part = deferred->plan->parts;
         part < deferred->plan->parts + deferred->plan->part_count; part++)
        if (!part->counted || (deferred->delayed >= 0 && !can_delay(deferred, part)))
            return false;
    hpf_plan_share(deferred->plan, hpf_process_rank(), hpf_thread_count(), 0);
    measure(deferred);
    hpf_acquire_views(deferred->plan, deferred->targets);
    hpf_slow_note_division(0);
    return true;
}

hpf_deferred *hpf_deferred_create(const hpf_nest *nest, hpf_body *body, const void *captured, size_t size) {
    if (hpf_nest_counted_views(nest) == 0 || nest->hpf_view_count > HPF_MOST_VIEWS)
        return NULL;
    hpf_deferred *deferred = hpf_new(1, sizeof *deferred);
    copy_nest(deferred, nest);
    deferred->body = body;
    if (size > 0)
        deferred->captured = hpf_duplicate(captured, size);
    if (plan_deferred(deferred))
        return deferred;
    hpf_deferred_destroy(deferred);
    return NULL;
}

void hpf_deferred_destroy(hpf_deferred *deferred) {
    if (deferred->plan)
        hpf_plan_destroy(deferred->plan);
    free(deferred->captured);
    free(deferred->targets);
    free(deferred->views);
    free((void *)deferred->subscripts);
    free(deferred);
}
