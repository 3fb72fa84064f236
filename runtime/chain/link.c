/* Keeping a nest for later, if it can wait. */
#include "chain/link.h"
#include "copy/demand.h"
#include "diagnostics/slow.h"
#include "loop/handover.h"
#include "process/process.h"
#include "transport/transport.h"
#include <stdlib.h>
#include <string.h>

static void copy_nest(hpf_link *link, const hpf_nest *nest) {
    size_t count = (size_t)nest->hpf_view_count;
    link->targets = hpf_new(count, sizeof *link->targets);
    link->views = hpf_new(count, sizeof *link->views);
    link->subscripts = hpf_new(count, sizeof *link->subscripts);
    memcpy(link->levels, nest->hpf_levels, (size_t)nest->hpf_depth * sizeof *link->levels);
    for (size_t v = 0; v < count; v++) {
        hpf_view *view = &link->views[v];
        *view = nest->hpf_views[v];
        view->hpf_subscripts =
            memcpy(link->subscripts[v], view->hpf_subscripts, (size_t)view->hpf_rank * sizeof(hpf_subscript));
    }
    link->nest = *nest;
    link->nest.hpf_levels = link->levels;
    link->nest.hpf_views = link->views;
    link->nest.hpf_root_count = 0; /* all stores go to views of mapped arrays */
    link->nest.hpf_flags &= ~HPF_DEFERS;
}

static bool is_contiguous(const hpf_layout *layout) {
    for (int dim = 0; dim < layout->rank; dim++)
        if (hpf_dim_is_divided(layout, dim) && !hpf_dim_is_contiguous(layout, dim))
            return false;
    return true;
}

/* The program may change a table of rows before the link runs, so the view names the array instead. */
static bool bind_view(hpf_link *link, int v) {
    hpf_view *view = &link->views[v];
    const hpf_target *target = &link->targets[v];
    if (!target->array) {
        link->reaches_scalars = true;
        return !(view->hpf_flags & (HPF_WRITES | HPF_TABLE));
    }
    if (view->hpf_flags & HPF_TABLE) {
        if (!target->usable || hpf_array_find(target->root) != target->array)
            return false;
        view->hpf_root = target->root;
        view->hpf_flags &= ~HPF_TABLE;
        link->subscripts[v][0].hpf_stride = hpf_layout_stride(target->array->layout, 0);
    }
    return is_contiguous(target->array->layout);
}

/* Old values stay in the array, and it is the stores that wait. */
static bool find_delayed(hpf_link *link) {
    int stores = 0;
    link->delayed = -1;
    for (int w = 0; w < link->nest.hpf_view_count; w++) {
        if (!(link->views[w].hpf_flags & HPF_WRITES))
            continue;
        stores++;
        for (int v = 0; v < link->nest.hpf_view_count; v++)
            if (link->views[v].hpf_flags & HPF_OLD && link->targets[v].array == link->targets[w].array)
                link->delayed = w;
    }
    for (int v = 0; v < link->nest.hpf_view_count; v++)
        link->views[v].hpf_flags &= ~HPF_OLD;
    return stores == 1 || (stores > 1 && link->delayed < 0);
}

/* Whether the trips of a box store to a box of local elements, one each, and read no row far from theirs. */
static bool can_delay(hpf_link *link, const hpf_part *part) {
    const hpf_use *stored = &part->uses[link->delayed];
    if (stored->place != HPF_LOCAL || stored->flat)
        return false;
    int levels = 0;
    for (int k = 0; k < stored->slot_count; k++) {
        const hpf_slot *slot = &stored->slots[k];
        if (link->subscripts[link->delayed][k].hpf_flags & ~(HPF_BY_TRIP | HPF_UNIT) ||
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
    for (const hpf_use *use = part->uses; use < part->uses + link->plan->view_count; use++)
        for (int dim = 0; dim < stored->layout->rank; dim++) {
            if (part != link->plan->parts || use->twin != stored->twin || stored->dims[dim].level != 0)
                continue;
            if (!hpf_terms_move_alike(use->dims[dim], stored->dims[dim]))
                return false;
            link->lag = hpf_max(link->lag, stored->dims[dim].low - use->dims[dim].low);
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

static void measure(hpf_link *link) {
    const hpf_part *part = link->plan->parts;
    hpf_trips typical;
    if (!hpf_part_iterations(part, hpf_part_sample(part), 0, &typical))
        hpf_trips_of_box(&typical, part);
    link->trips = 1;
    for (int level = 0; level < part->depth; level++) {
        hpf_index reach = reach_along(link->plan, level), own = hpf_runs_size(&typical.levels[level]);
        if (level == 0 && HPF_PROCESSES)
            own = hpf_ceil_div(own, hpf_thread_count());
        link->trips *= link->shares[level] = own;
        if (level < HPF_TILED_LEVELS)
            link->reach[level] = reach;
        if (own < hpf_range_size(part->box[level]))
            link->erosion += 2.0 * (double)reach / (double)own;
    }
    hpf_trips_destroy(&typical);
}

static bool plan_link(hpf_link *link) {
    int home = hpf_bind(&link->nest, link->targets);
    for (int v = 0; v < link->nest.hpf_view_count; v++)
        if (!bind_view(link, v))
            return false;
    if (home < 0 || !find_delayed(link) || hpf_hold_count() > 0)
        return false;
    for (int v = 0; v < link->nest.hpf_view_count; v++)
        if (link->views[v].hpf_flags & HPF_WRITES && hpf_demand_defends(link->targets[v].array))
            return false;
    link->plan = hpf_plan_create(&link->nest, link->targets, home,
                                 HPF_PROCESSES ? hpf_process_count() : hpf_thread_count(), HPF_PROCESSES);
    for (const hpf_part *part = link->plan->parts; part < link->plan->parts + link->plan->part_count; part++)
        if (!part->counted || (link->delayed >= 0 && !can_delay(link, part)))
            return false;
    hpf_plan_share(link->plan, hpf_process_rank(), hpf_thread_count(), 0);
    measure(link);
    hpf_hand_over_views(link->plan, link->targets);
    hpf_slow_note_division(0);
    return true;
}

hpf_link *hpf_link_create(const hpf_nest *nest, hpf_body *body, const void *captured, size_t size) {
    if (hpf_nest_counted_views(nest) == 0 || nest->hpf_view_count > HPF_MOST_LINK_VIEWS)
        return NULL;
    hpf_link *link = hpf_new(1, sizeof *link);
    copy_nest(link, nest);
    link->body = body;
    if (size > 0)
        link->captured = memcpy(hpf_new(1, size), captured, size);
    if (plan_link(link))
        return link;
    hpf_link_destroy(link);
    return NULL;
}

void hpf_link_destroy(hpf_link *link) {
    if (link->plan)
        hpf_plan_destroy(link->plan);
    free(link->captured);
    free(link->targets);
    free(link->views);
    free((void *)link->subscripts);
    free(link);
}
