/* Finding a processor's partners by inverting subscripts, without looking at the other processors. */
#include "loop/plan.h"

/* Up to this many coordinates, trying each is cheaper than finding out which are needed. */
enum { FEW_COORDINATES = 4 };

void hpf_term_indices(hpf_term term, const hpf_trips *trips, hpf_range limits, hpf_runs *result) {
    if (term.level < 0) {
        hpf_runs_append(result,
                        hpf_range_run(hpf_range_meet(hpf_term_over(term, (hpf_range){0, 1}), limits)));
        return;
    }
    const hpf_runs *runs = &trips->levels[term.level];
    if (!hpf_term_is_exact(term)) {
        hpf_term_image(term, runs, limits, result);
        return;
    }
    hpf_runs all = {0};
    for (size_t k = 0; k < runs->count; k++) {
        hpf_run run = runs->items[k];
        hpf_index least = hpf_term_over(term, hpf_run_hull(run)).begin;
        hpf_index step = run.count == 1 ? 1 : run.step * hpf_abs(term.scale);
        hpf_runs_append(&all, (hpf_run){least, step, run.count, 0, 1});
    }
    hpf_runs_clip(&all, limits, result);
    hpf_runs_destroy(&all);
}

static bool has_index(const hpf_runs *ranges, hpf_index index) {
    for (size_t k = ranges->count; k-- > 0;)
        if (hpf_range_holds(hpf_run_hull(ranges->items[k]), (hpf_range){index, index + 1}))
            return true;
    return false;
}

static void add_coordinate(hpf_runs *ranges, hpf_index coordinate) {
    if (has_index(ranges, coordinate))
        return;
    hpf_run *last = ranges->count > 0 ? &ranges->items[ranges->count - 1] : NULL;
    if (last && last->first + last->count == coordinate)
        last->count++;
    else
        hpf_runs_append(ranges, hpf_range_run((hpf_range){coordinate, coordinate + 1}));
}

static hpf_index count_owned(const hpf_layout *layout, int dim, int coordinate, const hpf_runs *indices) {
    hpf_runs owned = {0};
    hpf_dim_runs(layout, dim, coordinate, &owned);
    hpf_runs_restrict(&owned, indices);
    hpf_index count = hpf_runs_size(&owned);
    hpf_runs_destroy(&owned);
    return count;
}

/* Walks the indices until the owners met so far account for all. In a cyclic shift, the first one does. */
static void find_owners(const hpf_layout *layout, int dim, const hpf_runs *indices, hpf_runs *result) {
    hpf_index missing = hpf_runs_size(indices);
    if (missing == 0)
        return;
    hpf_range candidates = hpf_dim_owners(layout, dim, hpf_runs_hull(indices));
    if (hpf_range_size(candidates) <= FEW_COORDINATES || hpf_dim_is_contiguous(layout, dim)) {
        hpf_runs_append(result, hpf_range_run(candidates));
        return;
    }
    for (size_t k = 0; k < indices->count && missing > 0; k++) {
        hpf_run run = indices->items[k];
        for (hpf_index n = 0; n < run.count && missing > 0;) {
            hpf_index index = run.first + n * run.step;
            int owner = hpf_dim_owner(layout, dim, index);
            if (!has_index(result, owner)) {
                add_coordinate(result, owner);
                missing -= count_owned(layout, dim, owner, indices);
            }
            n = hpf_ceil_div(hpf_dim_segment(layout, dim, index).end - run.first, run.step);
        }
    }
}

/* Processors as the product of ranges of coordinates along each axis. */
typedef struct {
    const hpf_layout *layout;
    hpf_runs axes[HPF_MAX_RANK];
    int coordinates[HPF_MAX_RANK];
    hpf_visitor *visit;
    void *context;
} product;

static void visit_from(product *p, int axis) {
    if (axis == p->layout->axis_count || axis == HPF_MAX_RANK) {
        p->visit(hpf_layout_processor(p->layout, p->coordinates), p->context);
        return;
    }
    for (size_t k = 0; k < p->axes[axis].count; k++) {
        hpf_range range = hpf_run_hull(p->axes[axis].items[k]);
        for (p->coordinates[axis] = (int)range.begin; p->coordinates[axis] < range.end;
             p->coordinates[axis]++)
            visit_from(p, axis + 1);
    }
}

static void visit_and_destroy(product *p) {
    for (int axis = 0; axis < p->layout->axis_count; axis++)
        if (p->layout->pinned[axis] >= 0)
            add_coordinate(&p->axes[axis], p->layout->pinned[axis]);
    visit_from(p, 0);
    for (int axis = 0; axis < p->layout->axis_count; axis++)
        hpf_runs_destroy(&p->axes[axis]);
}

void hpf_visit_owners(const hpf_layout *layout, const hpf_runs indices[], hpf_visitor *visit, void *context) {
    product owners = {.layout = layout, .visit = visit, .context = context};
    for (int dim = 0; dim < layout->rank; dim++)
        if (layout->dims[dim].axis >= 0)
            find_owners(layout, dim, &indices[dim], &owners.axes[layout->dims[dim].axis]);
    visit_and_destroy(&owners);
}

static bool owns_some(const hpf_layout *layout, int dim, int coordinate, hpf_range indices) {
    indices = hpf_range_meet(indices, hpf_dim_range(layout, dim));
    if (hpf_range_size(indices) <= 1)
        return !hpf_range_is_empty(indices) && hpf_dim_owner(layout, dim, indices.begin) == coordinate;
    hpf_run run = hpf_range_run(indices);
    return count_owned(layout, dim, coordinate, &(hpf_runs){&run, 1, 1}) > 0;
}

bool hpf_keep_readers(const hpf_use *use, const hpf_part *part, const int coordinates[], hpf_trips *trips) {
    for (int dim = 0; dim < use->layout->rank; dim++) {
        if (!hpf_dim_is_divided(use->layout, dim))
            continue;
        hpf_term term = use->dims[dim];
        int coordinate = hpf_dim_coordinate(use->layout, dim, coordinates);
        if (term.level < 0) {
            if (!owns_some(use->layout, dim, coordinate, hpf_term_in(term, part->box)))
                return false;
            continue;
        }
        hpf_runs owned = {0};
        hpf_owned_trips(use->layout, dim, coordinate, term, part->box[term.level], true, &owned);
        hpf_runs_restrict(&trips->levels[term.level], &owned);
        hpf_runs_destroy(&owned);
        if (trips->levels[term.level].count == 0)
            return false;
    }
    return true;
}

static void find_runners(const hpf_part *part, int dim, const hpf_trips *trips, hpf_runs *result) {
    const hpf_home *home = &part->home;
    hpf_term term = home->dims[dim];
    hpf_range inside = hpf_dim_range(home->layout, dim), named = hpf_term_in(term, part->box);
    hpf_runs indices = {0};
    hpf_term_indices(term, trips, inside, &indices);
    find_owners(home->layout, dim, &indices, result);
    hpf_runs_destroy(&indices);
    if (named.begin < inside.begin)
        add_coordinate(result, hpf_dim_owner(home->layout, dim, 0));
    if (named.end > inside.end)
        add_coordinate(result, hpf_dim_owner(home->layout, dim, inside.end - 1));
}

static void visit_runners(const hpf_part *part, const hpf_trips *trips, hpf_visitor *visit, void *context) {
    const hpf_layout *layout = part->home.layout;
    if (!layout) {
        for (int processor = 0; processor < part->processors; processor++)
            visit(processor, context);
        return;
    }
    product runners = {.layout = layout, .visit = visit, .context = context};
    for (int dim = 0; dim < layout->rank; dim++) {
        int axis = layout->dims[dim].axis;
        if (axis >= 0 && part->home.shared[dim])
            hpf_runs_append(&runners.axes[axis], hpf_range_run((hpf_range){0, layout->grid[axis]}));
        else if (axis >= 0)
            find_runners(part, dim, trips, &runners.axes[axis]);
    }
    visit_and_destroy(&runners);
}

void hpf_visit_readers(const hpf_use *use, const hpf_part *part, const int coordinates[], hpf_visitor *visit,
                       void *context) {
    hpf_trips trips;
    hpf_trips_of_box(&trips, part);
    if (hpf_keep_readers(use, part, coordinates, &trips))
        visit_runners(part, &trips, visit, context);
    hpf_trips_destroy(&trips);
}
