/* The iterations of one processor: the preimage of what it owns under the home's subscripts. */
#include "loop/plan.h"

void hpf_trips_destroy(hpf_trips *trips) { hpf_runs_destroy(trips->levels, HPF_MAX_RANK); }

hpf_trips hpf_trips_of_box(const hpf_part *part) {
    hpf_trips result = {0};
    for (int level = 0; level < part->depth; level++)
        result.levels[level] = hpf_runs_of(part->box[level]);
    return result;
}

void hpf_trips_box(const hpf_trips *trips, int depth, hpf_range box[]) {
    for (int level = 0; level < depth; level++)
        box[level] = hpf_runs_hull(&trips->levels[level]);
}

double hpf_trips_volume(const hpf_trips *trips, int depth) {
    double volume = 1;
    for (int level = 0; level < depth; level++)
        volume *= (double)hpf_runs_size(&trips->levels[level]);
    return volume;
}

double hpf_box_volume(const hpf_range box[], int depth) {
    double volume = 1;
    for (int level = 0; level < depth; level++)
        volume *= (double)hpf_range_size(box[level]);
    return volume;
}

void hpf_levels_box(const hpf_level levels[], int depth, hpf_range box[]) {
    for (int level = 0; level < depth; level++)
        box[level] = (hpf_range){0, levels[level].hpf_trips};
}

bool hpf_levels_have_hull(const hpf_level levels[], int depth) {
    for (int level = 0; level < depth; level++)
        if (levels[level].hpf_flags & HPF_HULL)
            return true;
    return false;
}

bool hpf_level_is_divided(const hpf_part *part, int level) {
    const hpf_home *home = &part->home;
    for (int dim = 0; home->layout && dim < home->layout->rank; dim++)
        if (hpf_dim_is_divided(home->layout, dim) && (home->shared[dim] || home->dims[dim].level == level))
            return true;
    return !home->layout;
}

bool hpf_level_is_dense(const hpf_part *part, int level) {
    const hpf_home *home = &part->home;
    for (int dim = 0; home->layout && dim < home->layout->rank; dim++)
        if (home->dims[dim].level == level && hpf_dim_is_divided(home->layout, dim) &&
            !hpf_dim_is_contiguous(home->layout, dim))
            return false;
    return true;
}

hpf_trips hpf_trips_copy(const hpf_trips *from, int depth) {
    hpf_trips result = {0};
    for (int level = 0; level < depth; level++)
        HPF_EACH(run, &from->levels[level])
            hpf_runs_append(&result.levels[level], *run);
    return result;
}

hpf_range hpf_home_clamp(const hpf_home *home, int dim, hpf_range indices) {
    hpf_index last = home->layout->dims[dim].extent - 1;
    return (hpf_range){hpf_min(hpf_max(indices.begin, 0), last),
                       hpf_min(hpf_max(indices.end - 1, 0), last) + 1};
}

hpf_range hpf_home_range(const hpf_part *part, int dim, int coordinate) {
    const hpf_home *home = &part->home;
    hpf_range owned = hpf_dim_hull(home->layout, dim, coordinate);
    if (hpf_range_is_empty(owned))
        return owned;
    if (owned.begin == 0)
        owned.begin = -4 * HPF_FAR;
    if (owned.end == home->layout->dims[dim].extent)
        owned.end = 4 * HPF_FAR;
    return hpf_range_meet(hpf_term_touching(home->dims[dim], owned), part->box[home->dims[dim].level]);
}

static hpf_runs owned_trips(const hpf_layout *layout, int dim, int coordinate, hpf_term term,
                            hpf_range domain, bool roughly) {
    if (hpf_dim_is_contiguous(layout, dim))
        return hpf_runs_of(
            hpf_range_meet(hpf_term_touching(term, hpf_dim_hull(layout, dim, coordinate)), domain));
    HPF_AUTO hpf_runs owned = hpf_dim_runs(layout, dim, coordinate);
    return hpf_term_preimage(term, &owned, domain, roughly);
}

void hpf_keep_owned_trips(hpf_runs *trips, const hpf_layout *layout, int dim, int coordinate, hpf_term term,
                          hpf_range domain, bool roughly) {
    HPF_AUTO hpf_runs owned = owned_trips(layout, dim, coordinate, term, domain, roughly);
    hpf_runs_restrict(trips, &owned);
}

/* Iterations whose home lies beyond an end of the array go to the owner of that end. */
static hpf_runs home_trips(const hpf_part *part, int dim, int coordinate) {
    const hpf_layout *layout = part->home.layout;
    if (hpf_dim_is_contiguous(layout, dim))
        return hpf_runs_of(hpf_home_range(part, dim, coordinate));
    hpf_term term = part->home.dims[dim];
    hpf_range domain = part->box[term.level], inside = hpf_dim_range(layout, dim);
    hpf_runs result = owned_trips(layout, dim, coordinate, term, domain, false);
    if (hpf_range_holds(inside, hpf_term_over(term, domain)))
        return result;
    const hpf_range outside[] = {{-4 * HPF_FAR, 0}, {inside.end, 4 * HPF_FAR}};
    for (int side = 0; side < 2; side++)
        if (hpf_dim_owner(layout, dim, side * (inside.end - 1)) == coordinate)
            hpf_runs_append(&result,
                            hpf_range_run(hpf_range_meet(hpf_term_touching(term, outside[side]), domain)));
    HPF_SORT(&result);
    return result;
}

static bool keep_owned(const hpf_part *part, int dim, int coordinate, hpf_trips *trips) {
    hpf_term term = part->home.dims[dim];
    if (term.level < 0) {
        hpf_index index = hpf_home_clamp(&part->home, dim, hpf_term_in(term, part->box)).begin;
        return hpf_dim_owner(part->home.layout, dim, index) == coordinate;
    }
    HPF_AUTO hpf_runs owned = home_trips(part, dim, coordinate);
    hpf_runs_restrict(&trips->levels[term.level], &owned);
    return trips->levels[term.level].count > 0;
}

bool hpf_trips_divide(hpf_trips *trips, const hpf_part *part, int sharer, int sharers) {
    if (sharers == 1)
        return true;
    hpf_runs *divided = &trips->levels[0];
    hpf_index size = hpf_runs_size(divided);
    for (int level = 1; level < part->depth && size < sharers && !part->whole_rows; level++)
        if (hpf_runs_size(&trips->levels[level]) > size) {
            divided = &trips->levels[level];
            size = hpf_runs_size(divided);
        }
    hpf_runs_slice(divided, hpf_range_part((hpf_range){0, size}, sharer, sharers));
    return divided->count > 0;
}

static bool keep_processor(const hpf_part *part, int processor, hpf_trips *trips) {
    const hpf_layout *layout = part->home.layout;
    if (!layout)
        return hpf_trips_divide(trips, part, processor, part->processors);
    int coordinates[HPF_MAX_RANK], sharer = 0, sharers = 1;
    if (!hpf_layout_covers(layout, processor, coordinates))
        return false;
    for (int dim = 0; dim < layout->rank; dim++) {
        if (!hpf_dim_is_divided(layout, dim))
            continue;
        int axis = layout->dims[dim].axis;
        if (part->home.shared[dim]) {
            sharer = sharer * layout->grid[axis] + coordinates[axis];
            sharers *= layout->grid[axis];
        } else if (!keep_owned(part, dim, coordinates[axis], trips)) {
            return false;
        }
    }
    return hpf_trips_divide(trips, part, sharer, sharers);
}

/* A round's trips become the rows of a buffer. An odd multiple of 8 spreads those over the cache's sets. */
static bool keep_round(const hpf_part *part, hpf_index round, hpf_runs *outermost) {
    if (part->rounds == 1)
        return true;
    hpf_index each = hpf_ceil_div(hpf_runs_size(outermost), part->rounds);
    if (each > 8)
        each = (hpf_ceil_div(each, 8) | 1) * 8;
    hpf_runs_slice(outermost, (hpf_range){round * each, (round + 1) * each});
    return outermost->count > 0;
}

bool hpf_part_iterations(const hpf_part *part, int processor, hpf_index round, hpf_trips *result) {
    *result = hpf_trips_of_box(part);
    if (!keep_processor(part, processor, result) || !keep_round(part, round, &result->levels[0])) {
        hpf_trips_destroy(result);
        return false;
    }
    for (int level = 0; level < part->depth; level++) {
        hpf_index ordinal = 0;
        HPF_EACH(run, &result->levels[level]) {
            run->local = ordinal;
            run->local_step = 1;
            ordinal += run->count;
        }
    }
    return true;
}

static int typical_processor(const hpf_part *part) {
    const hpf_layout *layout = part->home.layout;
    if (!layout)
        return 0;
    int by_dim[HPF_MAX_RANK] = {0};
    for (int dim = 0; dim < layout->rank; dim++) {
        hpf_term term = part->home.dims[dim];
        if (layout->dims[dim].axis < 0 || part->home.shared[dim])
            continue;
        hpf_range trips = term.level < 0 ? (hpf_range){0, 1} : part->box[term.level];
        hpf_index middle = trips.begin + (trips.end - 1 - trips.begin) / 2;
        hpf_range index =
            hpf_home_clamp(&part->home, dim, hpf_term_over(term, (hpf_range){middle, middle + 1}));
        by_dim[dim] = hpf_dim_owner(layout, dim, index.begin);
    }
    return hpf_layout_holder(layout, by_dim);
}

hpf_trips hpf_part_typical_trips(const hpf_part *part) {
    hpf_trips own;
    return hpf_part_iterations(part, typical_processor(part), 0, &own) ? own : hpf_trips_of_box(part);
}
