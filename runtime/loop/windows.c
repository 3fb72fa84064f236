/* Where the views of a part live with processes on: in the section, with or without shadows, or in a buffer.
 *
 * Only HPF_LOCAL is a promise. How far a process must reach into its shadows, it works out for itself, so
 * the tests for "near" decide speed and memory alone. */
#include "base/hash.h"
#include "loop/plan.h"

/* Arrays that lie differently are compared coordinate by coordinate, on axes up to this size. */
enum { MOST_COMPARED = 1024 };

static hpf_place farther(hpf_place one, hpf_place other) { return one > other ? one : other; }

static int axis_stride(const hpf_layout *layout, int axis) {
    int stride = 1;
    for (int later = axis + 1; later < layout->axis_count; later++)
        stride *= layout->grid[later];
    return stride;
}

/* The axis of `other` along which every processor has the same coordinate as along `axis`, or -1. */
static int same_axis(const hpf_layout *layout, int axis, const hpf_layout *other) {
    for (int candidate = 0; candidate < other->axis_count; candidate++)
        if (other->grid[candidate] == layout->grid[axis] &&
            axis_stride(other, candidate) == axis_stride(layout, axis))
            return candidate;
    return -1;
}

static int dim_on(const hpf_layout *layout, int axis) {
    for (int dim = 0; dim < layout->rank; dim++)
        if (layout->dims[dim].axis == axis)
            return dim;
    return -1;
}

static hpf_place place_by_overhang(hpf_range owned, hpf_range needed) {
    if (hpf_range_is_empty(owned))
        return HPF_GATHERED;
    if (hpf_range_is_empty(needed) || hpf_range_holds(owned, needed))
        return HPF_LOCAL;
    hpf_index size = hpf_range_size(owned), overhang = hpf_range_size(hpf_range_hull(owned, needed)) - size;
    return overhang <= hpf_max(4, size / 4) ? HPF_SHADOWED : HPF_GATHERED;
}

/* A dimension of a use and the dimension of the home that lies along the same axis. */
typedef struct {
    const hpf_part *part;
    const hpf_layout *layout;
    int dim, home_dim;
    hpf_term term;
} pairing;

static hpf_range needed_at(const pairing *p, hpf_range trips) {
    return hpf_range_meet(hpf_term_over(p->term, trips), hpf_dim_range(p->layout, p->dim));
}

/* All iterations run at one coordinate. */
static hpf_place place_at(const pairing *p, int coordinate) {
    hpf_range needed = needed_at(p, p->term.level < 0 ? (hpf_range){0, 1} : p->part->box[p->term.level]);
    if (hpf_dim_is_contiguous(p->layout, p->dim))
        return place_by_overhang(hpf_dim_hull(p->layout, p->dim, coordinate), needed);
    bool owned = p->term.level < 0 && hpf_term_is_exact(p->term) && !hpf_range_is_empty(needed) &&
                 hpf_dim_owner(p->layout, p->dim, needed.begin) == coordinate;
    return owned ? HPF_LOCAL : HPF_GATHERED;
}

static bool share_template(const pairing *p) {
    const hpf_layout *home = p->part->home.layout;
    return p->layout->axes[p->layout->dims[p->dim].axis] == home->axes[home->dims[p->home_dim].axis];
}

/* Whether the dimensions have the same elements in the same places, and the terms differ by constants. */
static bool run_parallel(const pairing *p) {
    hpf_dimension own = p->layout->dims[p->dim], home = p->part->home.layout->dims[p->home_dim];
    return share_template(p) && own.extent == home.extent && own.scale == home.scale &&
           own.offset == home.offset && hpf_terms_move_alike(p->term, p->part->home.dims[p->home_dim]);
}

/* Whether both terms name the same element of the template in every iteration. */
static bool coincide(const pairing *p) {
    const hpf_home *home = &p->part->home;
    hpf_term term = p->term, lead = home->dims[p->home_dim];
    if (run_parallel(p))
        return term.low == lead.low && term.high == lead.low &&
               (term.divisor == 1 || hpf_dim_is_contiguous(p->layout, p->dim));
    hpf_dimension own = p->layout->dims[p->dim], other = home->layout->dims[p->home_dim];
    return share_template(p) && hpf_term_is_exact(term) && hpf_term_is_exact(lead) &&
           term.level == lead.level &&
           hpf_range_holds((hpf_range){0, own.extent}, hpf_term_in(term, p->part->box)) &&
           hpf_range_holds((hpf_range){0, other.extent}, hpf_term_in(lead, p->part->box)) &&
           (__int128)own.scale * term.scale == (__int128)other.scale * lead.scale &&
           (__int128)own.scale * term.low + own.offset == (__int128)other.scale * lead.low + other.offset;
}

/* The iterations are spread over several coordinates. */
static hpf_place place_along(const pairing *p, hpf_range coordinates) {
    const hpf_home *home = &p->part->home;
    hpf_term lead = home->dims[p->home_dim];
    if (home->shared[p->home_dim] || p->term.level != lead.level)
        return HPF_GATHERED;
    if (coincide(p))
        return HPF_LOCAL;
    if (!hpf_dim_is_contiguous(p->layout, p->dim) || !hpf_dim_is_contiguous(home->layout, p->home_dim))
        return HPF_GATHERED;
    /* Longer steps may happen to end where the blocks do. */
    if (run_parallel(p) &&
        (hpf_abs(lead.scale) <= lead.divisor || hpf_range_size(coordinates) > MOST_COMPARED)) {
        hpf_range owned = hpf_dim_hull(p->layout, p->dim, (int)coordinates.begin);
        hpf_range needed = {owned.begin + hpf_floor_div(p->term.low - lead.low, lead.divisor),
                            owned.end + hpf_ceil_div(p->term.high - lead.low, lead.divisor)};
        return farther(place_by_overhang(owned, needed), HPF_SHADOWED);
    }
    hpf_place place = hpf_range_size(coordinates) > MOST_COMPARED ? HPF_GATHERED : HPF_LOCAL;
    for (int coordinate = (int)coordinates.begin; coordinate < coordinates.end && place != HPF_GATHERED;
         coordinate++) {
        hpf_range trips = hpf_home_range(p->part, p->home_dim, coordinate);
        if (!hpf_range_is_empty(trips))
            place = farther(
                place, place_by_overhang(hpf_dim_hull(p->layout, p->dim, coordinate), needed_at(p, trips)));
    }
    return place;
}

hpf_range hpf_busy_coordinates(const hpf_part *part, int axis) {
    const hpf_home *home = &part->home;
    int dim = dim_on(home->layout, axis);
    if (dim < 0)
        return (hpf_range){home->layout->pinned[axis], home->layout->pinned[axis] + 1};
    if (home->shared[dim])
        return (hpf_range){0, home->layout->grid[axis]};
    hpf_range indices = hpf_home_clamp(home, dim, hpf_term_in(home->dims[dim], part->box));
    if (hpf_range_size(indices) > 1)
        return hpf_dim_owners(home->layout, dim, indices);
    int owner = hpf_dim_owner(home->layout, dim, indices.begin);
    return (hpf_range){owner, owner + 1};
}

static hpf_place place_on_axis(const hpf_part *part, const hpf_layout *layout, int axis,
                               const hpf_term dims[]) {
    int home_axis = same_axis(layout, axis, part->home.layout), dim = dim_on(layout, axis);
    if (home_axis < 0)
        return HPF_GATHERED;
    hpf_range busy = hpf_busy_coordinates(part, home_axis);
    bool single = hpf_range_size(busy) == 1;
    if (dim < 0)
        return single && busy.begin == layout->pinned[axis] ? HPF_LOCAL : HPF_GATHERED;
    pairing p = {part, layout, dim, dim_on(part->home.layout, home_axis), dims[dim]};
    if (!single)
        return place_along(&p, busy);
    bool follows = p.home_dim >= 0 && p.term.level >= 0 && coincide(&p);
    return follows ? HPF_LOCAL : place_at(&p, (int)busy.begin);
}

static hpf_place place_of(const hpf_part *part, const hpf_layout *layout, const hpf_term dims[]) {
    if (part->processors == 1)
        return HPF_LOCAL;
    if (!part->home.layout || axis_stride(layout, -1) != axis_stride(part->home.layout, -1))
        return HPF_GATHERED;
    hpf_place place = HPF_LOCAL;
    for (int axis = 0; axis < layout->axis_count; axis++)
        if (layout->grid[axis] > 1)
            place = farther(place, place_on_axis(part, layout, axis, dims));
    return place;
}

static bool goes_by_trip(const hpf_use *use, int dim) {
    for (int k = 0; k < use->slot_count; k++)
        if (use->slots[k].dim == dim)
            return use->slots[k].by_trip;
    return false;
}

/* Ordinals leave no holes in the buffer. A body that goes by the subscript's value may need tiles of one
 * trip for them, which is too slow for the innermost level. */
static hpf_ordering buffer_order(const hpf_use *use, int dim) {
    hpf_term term = use->dims[dim];
    if (use->flat || term.level < 0 || !hpf_term_is_exact(term))
        return HPF_BY_INDEX;
    for (int later = dim + 1; later < use->layout->rank; later++)
        if (use->dims[later].level == term.level && hpf_term_is_exact(use->dims[later]))
            return HPF_BY_OTHER;
    bool has_holes = hpf_abs(term.scale) > 1 || !hpf_level_is_dense(use->part, term.level);
    return has_holes && (goes_by_trip(use, dim) || term.level < use->part->depth - 1) ? HPF_BY_ORDINAL
                                                                                      : HPF_BY_INDEX;
}

void hpf_use_gather(hpf_use *use) {
    use->place = HPF_GATHERED;
    for (int dim = 0; dim < use->layout->rank; dim++)
        use->orders[dim] = buffer_order(use, dim);
    use->collective = hpf_collective_suits(use);
}

static uint64_t mix_terms(uint64_t hash, const hpf_term terms[], int count) {
    for (const hpf_term *term = terms; term < terms + count; term++)
        hash =
            hpf_mix(hpf_mix(hpf_mix(hpf_mix(hpf_mix(hash, term->level), term->scale), term->low), term->high),
                    term->divisor);
    return hash;
}

/* Two references with the same mark, in whichever loops, need the same shadows on every process. */
static void mark_shadows(hpf_use *use, const hpf_part *part) {
    const hpf_layout *home = part->home.layout;
    uint64_t iterations = mix_terms(hpf_mix(0, (hpf_index)home->id), part->home.dims, home->rank);
    for (int level = 0; level < part->depth; level++)
        iterations = hpf_mix(hpf_mix(iterations, part->box[level].begin), part->box[level].end);
    use->marks = hpf_new((size_t)use->references, sizeof *use->marks);
    for (int r = 0; r < use->references; r++) {
        hpf_term dims[HPF_MAX_RANK];
        hpf_use_reference(use, r, part->box, dims);
        if (use->references == 1 || place_of(part, use->layout, dims) != HPF_LOCAL)
            use->marks[use->mark_count++] = mix_terms(iterations, dims, use->layout->rank);
    }
}

static void place_use(hpf_use *use, const hpf_part *part) {
    use->place = place_of(part, use->layout, use->dims);
    for (int dim = hpf_use_whole_from(use); dim < use->layout->rank; dim++)
        if (use->layout->dims[dim].axis >= 0)
            use->place = HPF_GATHERED;
    for (int dim = 0; dim < use->layout->rank; dim++)
        if (hpf_dim_is_divided(use->layout, dim) && !hpf_dim_is_contiguous(use->layout, dim)) {
            use->orders[dim] = use->dims[dim].level < 0 ? HPF_BY_INDEX : HPF_BY_POSITION;
            if (use->flat || use->place == HPF_SHADOWED)
                use->place = HPF_GATHERED;
        }
    if (use->place == HPF_GATHERED)
        hpf_use_gather(use);
    if (use->place == HPF_SHADOWED)
        mark_shadows(use, part);
}

bool hpf_part_place(hpf_part *part, const hpf_plan *plan) {
    hpf_use *end = part->uses + plan->view_count;
    for (hpf_use *use = part->uses; use < end; use++)
        if (use->place != HPF_UNUSED && use->layout)
            place_use(use, part);
    for (const hpf_use *use = part->uses; use < end; use++)
        if (use->place > HPF_LOCAL &&
            plan->flags &
                (hpf_use_is_written(use) ? HPF_IRREGULAR_READS | HPF_IRREGULAR_WRITES : HPF_IRREGULAR_WRITES))
            return false;
    return hpf_part_join_windows(part, plan);
}
