/* What a processor needs of an array that it does not own, and the pieces in which that travels.
 *
 * Sender and receiver call the same functions for the same pair of processors, so their pieces agree. */
#include "loop/plan.h"

/* A processor that runs iterations. */
typedef struct {
    hpf_trips trips;
    hpf_range box[HPF_MAX_RANK];
    hpf_index starts[HPF_MAX_RANK], strides[HPF_MAX_RANK]; /* of its buffer */
} reader;

/* A processor that holds elements. */
typedef struct {
    int coordinates[HPF_MAX_RANK];
    const hpf_index *strides; /* of its section; NULL if it is another process */
} owner;

/* For the use alone, or with those that share its window. */
static size_t shape(const hpf_use *use, bool is_shared, const hpf_trips *trips, hpf_index starts[],
                    hpf_index strides[]) {
    hpf_range box[HPF_MAX_RANK];
    hpf_trips_box(trips, use->part->depth, box);
    hpf_index size = 1;
    for (int dim = use->layout->rank - 1; dim >= 0; dim--) {
        hpf_range hull = hpf_use_indices(use, dim, box);
        for (const hpf_use *other = is_shared ? use->next : NULL; other; other = other->next)
            hull = hpf_range_hull(hull, hpf_use_indices(other, dim, box));
        starts[dim] = hull.begin;
        strides[dim] = use->orders[dim] == HPF_BY_OTHER ? 0 : size;
        if (use->orders[dim] == HPF_BY_INDEX)
            size *= hpf_max(hpf_range_size(hull), 1);
        else if (use->orders[dim] == HPF_BY_ORDINAL)
            size *= hpf_min(hpf_runs_size(&trips->levels[use->dims[dim].level]), HPF_FAR / size);
    }
    return (size_t)(size * use->element);
}

size_t hpf_use_shape(const hpf_use *use, const hpf_trips *trips, hpf_index starts[], hpf_index strides[]) {
    return shape(hpf_use_holder(use), true, trips, starts, strides);
}

size_t hpf_use_size(const hpf_use *use, const hpf_trips *trips) {
    hpf_index starts[HPF_MAX_RANK], strides[HPF_MAX_RANK];
    return shape(use, false, trips, starts, strides);
}

static bool follows_trips(const hpf_use *use, int dim) {
    return use->dims[dim].level >= 0 && hpf_term_is_exact(use->dims[dim]);
}

/* An axis of a gathered piece lists trips if its dimension follows them, and else indices. This is the index
 * in `dim` that an item of the list stands for. */
static hpf_term index_of_item(const hpf_use *use, int dim) {
    return follows_trips(use, dim) ? use->dims[dim] : (hpf_term){0, 1, 0, 0, 1};
}

/* Whether the axis of dimension `axis` also steps through `dim`. */
static bool carries(const hpf_use *use, int axis, int dim) {
    return dim == axis || (use->orders[dim] == HPF_BY_OTHER && follows_trips(use, axis) &&
                           use->dims[dim].level == use->dims[axis].level);
}

/* The items of an axis that the reader needs from the owner. Trips keep their ordinals. */
static void list_items(const hpf_use *use, int axis, const reader *to, const owner *from, hpf_runs *items) {
    if (follows_trips(use, axis))
        hpf_runs_clip(&to->trips.levels[use->dims[axis].level], to->box[use->dims[axis].level], items);
    else
        *items = hpf_term_indices(use->dims[axis], &to->trips, hpf_dim_range(use->layout, axis));
    /* An owner without a constant index is no partner in the first place. */
    bool varies = use->dims[axis].level >= 0 || !hpf_term_is_exact(use->dims[axis]);
    for (int dim = 0; varies && dim <= axis && items->count > 0; dim++) {
        if (!carries(use, axis, dim) || !(follows_trips(use, dim) || hpf_dim_is_divided(use->layout, dim)))
            continue;
        hpf_keep_owned_trips(items, use->layout, dim, hpf_dim_coordinate(use->layout, dim, from->coordinates),
                             index_of_item(use, dim), hpf_runs_hull(items), false);
    }
}

static void position_in_buffer(const hpf_use *use, int axis, const reader *to, hpf_run *run) {
    if (use->orders[axis] == HPF_BY_INDEX) {
        hpf_term index = index_of_item(use, axis);
        run->local = index.scale * run->first + index.low - to->starts[axis];
        run->local_step = index.scale * run->step;
    }
    run->local *= to->strides[axis];
    run->local_step *= to->strides[axis];
}

static void position_in_section(const hpf_use *use, int axis, const owner *from, hpf_run *run) {
    run->local = run->local_step = 0;
    for (int dim = 0; dim <= axis; dim++) {
        if (!carries(use, axis, dim))
            continue;
        hpf_term term = index_of_item(use, dim);
        hpf_index index = term.scale * run->first + term.low,
                  first = hpf_dim_position(use->layout, dim, index);
        hpf_index second =
            run->count > 1 ? hpf_dim_position(use->layout, dim, index + term.scale * run->step) : first + 1;
        run->local += first * from->strides[dim];
        run->local_step += (second - first) * from->strides[dim];
    }
}

static void gathered_piece(const hpf_use *use, const reader *to, const owner *from, hpf_piece *piece) {
    for (int axis = 0; axis < use->layout->rank; axis++) {
        if (use->orders[axis] == HPF_BY_OTHER)
            continue;
        hpf_runs *items = &piece->axes[piece->rank++];
        list_items(use, axis, to, from, items);
        HPF_EACH(run, items)
            if (from->strides)
                position_in_section(use, axis, from, run);
            else
                position_in_buffer(use, axis, to, run);
    }
}

/* Widens the box by the owner's elements that the reader's references name. */
static void shadow_box(const hpf_use *use, const reader *to, const owner *from, hpf_range box[]) {
    const hpf_layout *layout = use->layout;
    for (int r = 0; r < use->references; r++) {
        hpf_term dims[HPF_MAX_RANK];
        hpf_range named[HPF_MAX_RANK];
        hpf_use_reference(use, r, use->part->box, dims);
        for (int dim = 0; dim < layout->rank; dim++) {
            hpf_range owned = hpf_dim_hull(layout, dim, hpf_dim_coordinate(layout, dim, from->coordinates));
            named[dim] = hpf_range_meet(hpf_term_in(dims[dim], to->box), owned);
        }
        for (int dim = 0; dim < layout->rank && !hpf_box_is_empty(named, layout->rank); dim++)
            box[dim] = hpf_range_hull(box[dim], named[dim]);
    }
}

/* One processor's view of the schedule of one use. */
typedef struct {
    const hpf_use *use;
    const hpf_endpoint *endpoint;
    owner as_owner;
} planner;

static void shadow_piece(const planner *self, const reader *to, const owner *from, hpf_piece *piece) {
    const hpf_layout *layout = self->use->layout;
    hpf_range box[HPF_MAX_RANK] = {0};
    HPF_EACH_SHARER(use, self->use)
    shadow_box(use, to, from, box);
    piece->rank = layout->rank;
    for (int dim = 0; dim < layout->rank; dim++) {
        int coordinate = hpf_dim_coordinate(layout, dim, self->as_owner.coordinates);
        hpf_run run = hpf_range_run(box[dim]);
        run.local_step = self->endpoint->strides[dim];
        run.local = (run.first - hpf_dim_hull(layout, dim, coordinate).begin) * run.local_step;
        hpf_runs_append(&piece->axes[dim], run);
    }
}

/* A process copies to itself what goes into a buffer. */
static bool is_scheduled(const planner *self, int partner) {
    return partner == self->endpoint->processor ? self->use->place == HPF_GATHERED : !self->use->collective;
}

/* Adds the piece that goes between the two: a send if this process is the owner, and else a receive. */
static void add_piece(const planner *self, const reader *to, const owner *from, int partner) {
    /* A sender finds its readers by this test, so hulls that merely overlap its elements must not count. */
    HPF_AUTO_TRIPS hpf_trips trips = hpf_trips_copy(&to->trips, self->use->part->depth);
    if (!hpf_keep_readers(self->use, from->coordinates, &trips))
        return;
    bool gathered = self->use->place == HPF_GATHERED;
    hpf_piece piece = {.window =
                           gathered && !from->strides ? self->endpoint->buffer : self->endpoint->section,
                       .element = (size_t)self->use->element};
    if (gathered)
        gathered_piece(self->use, to, from, &piece);
    else
        shadow_piece(self, to, from, &piece);
    (from->strides ? hpf_schedule_send : hpf_schedule_receive)(self->endpoint->schedule, partner, &piece);
}

static bool find_reader(const planner *self, int processor, reader *result) {
    if (self->use->collective)
        result->trips = hpf_trips_of_box(self->use->part);
    else if (!hpf_part_iterations(self->use->part, processor, self->endpoint->round, &result->trips))
        return false;
    hpf_trips_box(&result->trips, self->use->part->depth, result->box);
    return true;
}

static void add_send(const planner *self, int partner) {
    reader to = {0};
    if (is_scheduled(self, partner) && find_reader(self, partner, &to))
        add_piece(self, &to, &self->as_owner, partner);
    hpf_trips_destroy(&to.trips);
}

static void add_receives(const planner *self) {
    const hpf_use *use = self->use;
    reader to = {0};
    if (!find_reader(self, self->endpoint->processor, &to))
        return;
    if (use->place == HPF_GATHERED)
        hpf_use_shape(use, &to.trips, to.starts, to.strides);
    hpf_runs indices[HPF_MAX_RANK] = {0};
    for (int dim = 0; dim < use->layout->rank; dim++)
        if (use->layout->dims[dim].axis >= 0)
            indices[dim] = hpf_term_indices(use->dims[dim], &to.trips, hpf_dim_range(use->layout, dim));
    HPF_AUTO hpf_partners owners = hpf_owners_of(use->layout, indices);
    HPF_EACH(partner, &owners) {
        owner from = {0};
        hpf_layout_coordinates(use->layout, *partner, from.coordinates);
        if (is_scheduled(self, *partner))
            add_piece(self, &to, &from, *partner);
    }
    hpf_runs_destroy(indices, use->layout->rank);
    hpf_trips_destroy(&to.trips);
}

void hpf_use_schedule(const hpf_use *use, const hpf_endpoint *endpoint) {
    if (use->is_carried)
        return;
    planner self = {use, endpoint, .as_owner.strides = endpoint->strides};
    const bool owns = hpf_layout_covers(use->layout, endpoint->processor, self.as_owner.coordinates);
    add_receives(&self);
    if (owns && use->collective) {
        add_send(&self, endpoint->processor);
    } else if (owns) {
        HPF_AUTO hpf_partners readers = hpf_readers_of(use, self.as_owner.coordinates);
        HPF_EACH(partner, &readers)
            add_send(&self, *partner);
    }
}
