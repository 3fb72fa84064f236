/* One process's share of a plan: its buffers and shadows, and the blocks of iterations of its threads. */
#include "loop/plan.h"

/* Below this, the allocator is faster than storage of its own. */
enum { LARGE_BUFFER = 256 << 10 };

void hpf_use_release(hpf_use *use) {
    if (use->buffer_capacity >= LARGE_BUFFER)
        hpf_storage_destroy(use->buffer, use->buffer_capacity);
    else
        free(use->buffer);
    use->buffer = NULL;
    use->buffer_capacity = 0;
    use->held = (hpf_stamp){0};
}

void hpf_use_allocate(hpf_use *use) {
    if (use->buffer_size <= use->buffer_capacity)
        return;
    hpf_use_release(use);
    use->buffer_capacity = use->buffer_size;
    use->buffer = use->buffer_size >= LARGE_BUFFER ? hpf_storage_require(use->buffer_size, "a loop's buffer")
                                                   : hpf_aligned_memory(use->buffer_size);
}

/* A process's iterations of one part. */
typedef struct {
    hpf_trips trips;
    hpf_range interior[HPF_MAX_RANK]; /* the trips that need no message */
} share;

static void reach_into_shadows(const hpf_use *use, int dim, hpf_range owned, const hpf_range box[],
                               share *own, hpf_index widths[2]) {
    hpf_term term = use->dims[dim];
    hpf_range needed = hpf_use_indices(use, dim, box);
    if (hpf_range_is_empty(needed) || hpf_range_holds(owned, needed))
        return;
    widths[0] = hpf_max(widths[0], owned.begin - needed.begin);
    widths[1] = hpf_max(widths[1], needed.end - owned.end);
    if (term.level < 0)
        own->interior[0] = (hpf_range){0, 0};
    else
        own->interior[term.level] = hpf_range_meet(own->interior[term.level], hpf_term_within(term, owned));
}

/* Positions of a dimension that is not contiguous advance evenly only along the owner's runs. */
static void follow_runs(const hpf_use *use, int dim, int coordinate, hpf_trips *trips) {
    const hpf_range *box = use->part->box;
    hpf_term term = use->dims[dim];
    if (!hpf_range_holds(hpf_dim_range(use->layout, dim), hpf_term_in(term, box)))
        return; /* It lies as the home does, whose runs the trips follow already. */
    hpf_keep_owned_trips(&trips->levels[term.level], use->layout, dim, coordinate, term, box[term.level],
                         false);
}

static void locate_in_section(hpf_use *use, const hpf_plan *plan, share *own) {
    const hpf_layout *layout = use->layout;
    int coordinates[HPF_MAX_RANK] = {0};
    hpf_range box[HPF_MAX_RANK];
    hpf_layout_coordinates(layout, plan->processor, coordinates);
    hpf_trips_box(&own->trips, use->part->depth, box);
    for (int dim = 0; dim < layout->rank; dim++) {
        if (!hpf_dim_is_divided(layout, dim))
            continue;
        int coordinate = hpf_dim_coordinate(layout, dim, coordinates);
        if (use->orders[dim] == HPF_BY_POSITION) {
            follow_runs(use, dim, coordinate, &own->trips);
        } else if (hpf_dim_is_contiguous(layout, dim)) {
            hpf_range owned = hpf_dim_hull(layout, dim, coordinate);
            use->starts[dim] = owned.begin;
            reach_into_shadows(use, dim, owned, box, own, plan->widths[use->twin][dim]);
        } else if (hpf_range_holds(hpf_dim_range(layout, dim), hpf_term_in(use->dims[dim], box))) {
            use->starts[dim] = use->dims[dim].low - hpf_dim_position(layout, dim, use->dims[dim].low);
        }
    }
}

static void locate_uses(const hpf_part *part, const hpf_plan *plan, share *own) {
    for (hpf_use *use = part->uses; use < part->uses + plan->view_count; use++) {
        if (use->place == HPF_GATHERED) {
            const size_t size = hpf_use_shape(use, &own->trips, use->starts, use->strides);
            use->buffer_size = hpf_use_holder(use) == use ? size : 0;
            own->interior[0] = (hpf_range){0, 0};
        } else if (use->place != HPF_UNUSED && use->layout) {
            locate_in_section(use, plan, own);
        }
    }
    /* Tiles of a few columns would cost more than the wait. */
    int inner = part->depth - 1;
    if (inner > 0 && !hpf_range_holds(own->interior[inner], hpf_runs_hull(&own->trips.levels[inner])))
        own->interior[0] = (hpf_range){0, 0};
}

/* Takes over the trips. */
static void add_block(hpf_worklist *work, const hpf_part *part, hpf_trips *trips, bool ready) {
    for (int level = 0; level < part->depth; level++)
        if (trips->levels[level].count == 0) {
            hpf_trips_destroy(trips);
            return;
        }
    *HPF_SPLICE(work, ready ? work->ready++ : work->count, 0, 1) = (hpf_block){part, *trips};
}

/* Peels the trips outside the interior off each level in turn. Takes over the trips. */
static void add_split_blocks(hpf_worklist *work, const hpf_part *part, hpf_trips *trips,
                             const hpf_range interior[]) {
    for (int level = 0; level < part->depth; level++) {
        if (hpf_range_holds(interior[level], hpf_runs_hull(&trips->levels[level])))
            continue;
        if (hpf_range_is_empty(interior[level])) {
            add_block(work, part, trips, false);
            return;
        }
        HPF_AUTO hpf_runs all = trips->levels[level];
        trips->levels[level] = (hpf_runs){0};
        hpf_trips border = hpf_trips_copy(trips, part->depth);
        hpf_runs_clip(&all, (hpf_range){0, interior[level].begin}, &border.levels[level]);
        hpf_runs_clip(&all, (hpf_range){interior[level].end, part->box[level].end}, &border.levels[level]);
        hpf_runs_clip(&all, interior[level], &trips->levels[level]);
        add_block(work, part, &border, false);
    }
    add_block(work, part, trips, true);
}

/* A process takes part in a collective even if it has no iterations. */
static void shape_collectives(const hpf_part *part, const hpf_plan *plan) {
    for (hpf_use *use = part->uses; use < part->uses + plan->view_count; use++) {
        if (!use->collective)
            continue;
        HPF_AUTO_TRIPS hpf_trips all = hpf_trips_of_box(part);
        use->buffer_size = hpf_use_shape(use, &all, use->starts, use->strides);
    }
}

static bool is_dealt(const hpf_plan *plan, const hpf_trips *trips) {
    return plan->levels[0].hpf_flags & HPF_UNEVEN && plan->threads > 1 &&
           hpf_runs_size(&trips->levels[0]) >= (hpf_index)HPF_DEALT_PIECES * plan->threads;
}

static void share_among_threads(hpf_plan *plan, const hpf_part *part) {
    shape_collectives(part, plan);
    share own;
    if (!hpf_part_iterations(part, plan->processor, plan->round, &own.trips))
        return;
    for (int level = 0; level < part->depth; level++)
        own.interior[level] = part->box[level];
    locate_uses(part, plan, &own);
    for (int thread = 0; thread < plan->threads; thread++) {
        hpf_trips trips = hpf_trips_copy(&own.trips, part->depth);
        if (is_dealt(plan, &trips))
            hpf_runs_deal(&trips.levels[0], thread, plan->threads);
        else
            hpf_trips_divide(&trips, part, thread, plan->threads);
        if (plan->overlaps)
            add_split_blocks(&plan->work[thread], part, &trips, own.interior);
        else
            add_block(&plan->work[thread], part, &trips, part == plan->parts);
    }
    hpf_trips_destroy(&own.trips);
}

static void share_by_ownership(hpf_plan *plan, const hpf_part *part) {
    for (hpf_use *use = part->uses; use < part->uses + plan->view_count; use++)
        if (use->copy == HPF_WHOLE_COPY)
            use->buffer_size = hpf_whole_copy_lay_out(use, &use->copy_frame);
    HPF_AUTO_TRIPS hpf_trips all = hpf_trips_of_box(part);
    for (int thread = 0; thread < plan->threads; thread++) {
        hpf_trips trips;
        if (is_dealt(plan, &all)) {
            trips = hpf_trips_of_box(part);
            hpf_runs_deal(&trips.levels[0], thread, plan->threads);
        } else if (!hpf_part_iterations(part, thread, 0, &trips)) {
            continue;
        }
        add_block(&plan->work[thread], part, &trips, part == plan->parts);
    }
}

void hpf_plan_share(hpf_plan *plan, int processor, int threads, hpf_index round) {
    hpf_plan_unshare(plan);
    plan->processor = processor;
    plan->threads = threads;
    plan->round = round;
    plan->work = hpf_new((size_t)threads, sizeof *plan->work);
    if (!plan->widths && plan->distributed && plan->view_count > 0)
        plan->widths = hpf_new((size_t)plan->view_count, sizeof *plan->widths);
    for (int p = 0; p < plan->part_count; p++)
        (plan->distributed ? share_among_threads : share_by_ownership)(plan, &plan->parts[p]);
}

void hpf_plan_unshare(hpf_plan *plan) {
    for (int thread = 0; plan->work && thread < plan->threads; thread++) {
        HPF_EACH(block, &plan->work[thread])
            hpf_trips_destroy(&block->trips);
        HPF_FREE(&plan->work[thread]);
    }
    free(plan->work);
    plan->work = NULL;
}
