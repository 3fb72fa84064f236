/* Finding a processor's partners by inverting subscripts, without looking at the other processors. */
#include "loop/plan.h"

/* Up to this many coordinates, trying each is cheaper than finding out which are needed. */
enum { FEW_COORDINATES = 4 };

hpf_runs hpf_term_indices(hpf_term term, const hpf_trips *trips, hpf_range limits) {
    if (term.level < 0)
        return hpf_runs_of(hpf_range_meet(hpf_term_over(term, (hpf_range){0, 1}), limits));
    if (!hpf_term_is_exact(term))
        return hpf_term_image(term, &trips->levels[term.level], limits);
    HPF_AUTO hpf_runs all = {0};
    HPF_EACH(run, &trips->levels[term.level]) {
        hpf_index least = hpf_term_over(term, hpf_run_hull(*run)).begin;
        hpf_index step = run->count == 1 ? 1 : run->step * hpf_abs(term.scale);
        hpf_runs_append(&all, (hpf_run){least, step, run->count, 0, 1});
    }
    hpf_runs result = {0};
    hpf_runs_clip(&all, limits, &result);
    return result;
}

static hpf_range only(int coordinate) { return (hpf_range){coordinate, coordinate + 1}; }

static hpf_index count_owned(const hpf_layout *layout, int dim, int coordinate, const hpf_runs *indices) {
    HPF_AUTO hpf_runs owned = hpf_dim_runs(layout, dim, coordinate);
    hpf_runs_restrict(&owned, indices);
    return hpf_runs_size(&owned);
}

/* Walks the indices until the owners met so far account for all. In a cyclic shift, the first one does. */
static void find_owners(const hpf_layout *layout, int dim, const hpf_runs *indices, hpf_intervals *result) {
    hpf_index missing = hpf_runs_size(indices);
    hpf_range candidates = hpf_dim_owners(layout, dim, hpf_runs_hull(indices));
    if (hpf_range_size(candidates) <= FEW_COORDINATES || hpf_dim_is_contiguous(layout, dim)) {
        hpf_intervals_add(result, candidates);
        return;
    }
    HPF_EACH(run, indices)
        for (hpf_index n = 0; n < run->count && missing > 0;) {
            hpf_spot spot = hpf_dim_locate(layout, dim, run->first + n * run->step);
            if (hpf_intervals_missing(result, only(spot.owner)) > 0) {
                hpf_intervals_add(result, only(spot.owner));
                missing -= count_owned(layout, dim, spot.owner, indices);
            }
            n = hpf_ceil_div(spot.segment.end - run->first, run->step);
        }
}

/* The processors that have one of these coordinates along each axis that a dimension uses. Frees the sets. */
static hpf_partners product_of(const hpf_layout *layout, hpf_intervals axes[]) {
    hpf_partners all = {0};
    HPF_PUSH(&all, 0);
    for (int axis = 0; axis < layout->axis_count; axis++) {
        if (layout->pinned[axis] >= 0)
            hpf_intervals_add(&axes[axis], only(layout->pinned[axis]));
        HPF_AUTO hpf_partners outer = all;
        all = (hpf_partners){0};
        HPF_EACH(number, &outer)
            HPF_EACH(range, &axes[axis])
                for (int coordinate = (int)range->begin; coordinate < range->end; coordinate++)
                    HPF_PUSH(&all, *number * layout->grid[axis] + coordinate);
        HPF_FREE(&axes[axis]);
    }
    return all;
}

hpf_partners hpf_owners_of(const hpf_layout *layout, const hpf_runs indices[]) {
    hpf_intervals axes[HPF_MAX_RANK] = {0};
    for (int dim = 0; dim < layout->rank; dim++)
        if (layout->dims[dim].axis >= 0)
            find_owners(layout, dim, &indices[dim], &axes[layout->dims[dim].axis]);
    return product_of(layout, axes);
}

static bool owns_some(const hpf_layout *layout, int dim, int coordinate, hpf_range indices) {
    indices = hpf_range_meet(indices, hpf_dim_range(layout, dim));
    if (hpf_range_size(indices) <= 1)
        return !hpf_range_is_empty(indices) && hpf_dim_owner(layout, dim, indices.begin) == coordinate;
    hpf_run run = hpf_range_run(indices);
    return count_owned(layout, dim, coordinate, &(hpf_runs){&run, 1, 1}) > 0;
}

bool hpf_keep_readers(const hpf_use *use, const int coordinates[], hpf_trips *trips) {
    const hpf_range *box = use->part->box;
    for (int dim = 0; dim < use->layout->rank; dim++) {
        if (!hpf_dim_is_divided(use->layout, dim))
            continue;
        hpf_term term = use->dims[dim];
        int coordinate = hpf_dim_coordinate(use->layout, dim, coordinates);
        if (term.level < 0) {
            if (!owns_some(use->layout, dim, coordinate, hpf_term_in(term, box)))
                return false;
            continue;
        }
        hpf_keep_owned_trips(&trips->levels[term.level], use->layout, dim, coordinate, term, box[term.level],
                             true);
        if (trips->levels[term.level].count == 0)
            return false;
    }
    return true;
}

static void find_runners(const hpf_part *part, int dim, const hpf_trips *trips, hpf_intervals *result) {
    const hpf_home *home = &part->home;
    hpf_term term = home->dims[dim];
    hpf_range inside = hpf_dim_range(home->layout, dim), named = hpf_term_in(term, part->box);
    HPF_AUTO hpf_runs indices = hpf_term_indices(term, trips, inside);
    find_owners(home->layout, dim, &indices, result);
    if (named.begin < inside.begin)
        hpf_intervals_add(result, only(hpf_dim_owner(home->layout, dim, 0)));
    if (named.end > inside.end)
        hpf_intervals_add(result, only(hpf_dim_owner(home->layout, dim, inside.end - 1)));
}

hpf_partners hpf_readers_of(const hpf_use *use, const int coordinates[]) {
    const hpf_part *part = use->part;
    const hpf_layout *layout = part->home.layout;
    HPF_AUTO_TRIPS hpf_trips trips = hpf_trips_of_box(part);
    hpf_partners all = {0};
    if (!hpf_keep_readers(use, coordinates, &trips))
        return all;
    if (!layout) {
        for (int processor = 0; processor < part->processors; processor++)
            HPF_PUSH(&all, processor);
        return all;
    }
    hpf_intervals axes[HPF_MAX_RANK] = {0};
    for (int dim = 0; dim < layout->rank; dim++) {
        int axis = layout->dims[dim].axis;
        if (axis >= 0 && part->home.shared[dim])
            hpf_intervals_add(&axes[axis], (hpf_range){0, layout->grid[axis]});
        else if (axis >= 0)
            find_runners(part, dim, &trips, &axes[axis]);
    }
    return product_of(layout, axes);
}
