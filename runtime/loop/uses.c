/* From a view's subscripts to indices in the dimensions of its array.
 *
 * Usually each subscript has a dimension of its own. A view that does not fit that way, because it has
 * another shape or runs from one row into the next, is flat: its subscripts add up to an offset, which tells
 * the rows that it touches. */
#include "loop/plan.h"

static const hpf_range unbounded = {-HPF_FAR, HPF_FAR};

static hpf_index offset_of(const hpf_use *use, int reference, int slot) {
    return use->offsets ? use->offsets[reference * use->slot_count + slot] : 0;
}

/* A subscript that is not affine counts as HPF_ANY, which is enough to find a home. */
static bool resolve_slots(hpf_use *use, const hpf_view *view, const hpf_level levels[],
                          const hpf_range box[]) {
    bool affine = true;
    for (int k = 0; k < use->slot_count; k++) {
        const hpf_subscript *subscript = &view->hpf_subscripts[k];
        hpf_slot *slot = &use->slots[k];
        *slot = (hpf_slot){.stride = subscript->hpf_stride,
                           .dim = -1,
                           .level = (int)subscript->hpf_level,
                           .any = subscript->hpf_flags & HPF_ANY,
                           .by_trip = subscript->hpf_flags & HPF_BY_TRIP,
                           .unit = subscript->hpf_flags & HPF_UNIT,
                           .as_declared = subscript->hpf_flags & HPF_AS_DECLARED};
        if (!slot->any && !hpf_subscript_resolve(subscript, levels, box, &slot->value)) {
            slot->any = true;
            affine = false;
        }
        if (slot->any)
            slot->value = hpf_term_constant(unbounded);
        slot->reach = hpf_term_shift(slot->value, offset_of(use, 0, k));
        for (int r = 1; r < use->references; r++)
            slot->reach = hpf_term_hull(slot->reach, hpf_term_shift(slot->value, offset_of(use, r, k)));
    }
    return affine;
}

/* Goes from the last subscript to the first, since dimensions of extent 1 make strides ambiguous. */
static bool match_slots(hpf_use *use) {
    const hpf_layout *layout = use->layout;
    /* In a view that is used, a stride of 0 is what the program computed. */
    for (int k = 0; k < use->slot_count && k < layout->rank; k++)
        if (k < HPF_DEPTH_IN(use->flags) ||
            (use->slots[k].stride == 0 && !(use->flags & (HPF_READS | HPF_WRITES))))
            use->slots[k].stride = hpf_stride_by_position(layout, use->slot_count, k);
    int dim = layout->rank - 1;
    for (int k = use->slot_count - 1; k >= 0; k--) {
        while (dim >= 0 && hpf_layout_stride(layout, dim) != use->slots[k].stride)
            dim--;
        if (dim < 0)
            return false;
        use->slots[k].dim = dim--;
    }
    return true;
}

/* Whether a subscript that leaves its dimension names an element of another row, rather than nothing. */
static bool spills(const hpf_use *use, int k) {
    int dim = use->slots[k].dim;
    if (dim == 0)
        return false;
    return k == 0 || use->slots[k - 1].dim != dim - 1 || use->flags & HPF_FLAT ||
           (use->flags & HPF_TABLE && !use->slots[k].any) ||
           use->offset % (use->slots[k].stride * use->layout->dims[dim].extent) != 0;
}

/* Splits the root's offset into a shift for each dimension, so that the subscripts lie inside if they can. */
static void split_offset(hpf_use *use, const hpf_range box[]) {
    hpf_index rest = use->offset;
    for (int dim = use->layout->rank - 1, k = use->slot_count - 1; dim > 0; dim--) {
        hpf_index middle = 0;
        if (k >= 0 && use->slots[k].dim == dim) {
            hpf_range values = hpf_term_in(use->slots[k].reach, box);
            if (!use->slots[k].any && spills(use, k))
                middle = values.begin + (values.end - 1 - values.begin) / 2;
            k--;
        }
        hpf_index extent = use->layout->dims[dim].extent, carry = hpf_floor_div(rest + middle, extent);
        use->shifts[dim] = rest - carry * extent;
        rest = carry;
    }
    use->shifts[0] = rest;
}

hpf_range hpf_use_room(const hpf_use *use, int k) {
    const hpf_slot *slot = &use->slots[k];
    bool surely_used = !(use->flags & HPF_GUARDED) && slot->value.low == slot->value.high;
    if (slot->dim < 0 || !(surely_used || spills(use, k)))
        return (hpf_range){-4 * HPF_FAR, 4 * HPF_FAR};
    return (hpf_range){-use->shifts[slot->dim], use->layout->dims[slot->dim].extent - use->shifts[slot->dim]};
}

static bool stays_inside(const hpf_use *use, const hpf_range box[], int from_dim) {
    for (int k = 0; k < use->slot_count; k++)
        if (use->slots[k].dim >= from_dim &&
            !hpf_range_holds(hpf_use_room(use, k), hpf_term_in(use->slots[k].reach, box)))
            return false;
    return true;
}

/* Whether the rows of a section, and of a buffer, are as C lays them out. */
static bool has_whole_rows(const hpf_layout *layout) {
    for (int dim = 1; dim < layout->rank; dim++)
        if (layout->dims[dim].axis >= 0)
            return false;
    return true;
}

/* Whether the offset that the subscripts add up to has bounds that fit in a term. */
static bool has_bounded_offset(const hpf_use *use, const hpf_range box[]) {
    for (int k = 0; k < use->slot_count; k++) {
        const hpf_slot *slot = &use->slots[k];
        hpf_range values =
            hpf_range_hull(hpf_term_in(slot->reach, box), hpf_term_over(slot->reach, (hpf_range){0, 1}));
        hpf_index limit = HPF_FAR / HPF_MAX_RANK / hpf_max(hpf_abs(slot->stride), 1);
        if (slot->stride <= 0 || !hpf_range_holds((hpf_range){-limit, limit}, values))
            return false;
    }
    return true;
}

/* The row that a flat reference names: it follows the level of the first subscript that has one. */
static hpf_term flat_row(const hpf_use *use, int reference, const hpf_range box[]) {
    if (!has_bounded_offset(use, box))
        return hpf_term_constant(hpf_dim_range(use->layout, 0));
    hpf_term sum = {-1, 0, use->offset, use->offset, hpf_layout_stride(use->layout, 0)};
    for (int k = 0; k < use->slot_count; k++) {
        hpf_term term = hpf_term_shift(use->slots[k].value, offset_of(use, reference, k));
        if (term.divisor != 1 || (sum.level >= 0 && term.level != sum.level))
            term = hpf_term_constant(hpf_term_in(term, box));
        if (term.level >= 0)
            sum.level = term.level;
        sum.scale += term.scale * use->slots[k].stride;
        sum.low += term.low * use->slots[k].stride;
        sum.high += term.high * use->slots[k].stride;
    }
    return sum.scale == 0 ? hpf_term_constant(hpf_term_over(sum, (hpf_range){0, 1})) : sum;
}

int hpf_use_whole_from(const hpf_use *use) {
    for (int k = 0; k < use->slot_count; k++)
        if (use->slots[k].as_declared && use->slots[k].dim >= 0)
            return use->slots[k].dim + 1;
    return use->layout->rank;
}

void hpf_use_reference(const hpf_use *use, int reference, const hpf_range box[], hpf_term dims[]) {
    for (int dim = 0; dim < use->layout->rank; dim++) {
        hpf_index shift = use->shifts[dim];
        dims[dim] =
            hpf_term_constant(use->flat ? hpf_dim_range(use->layout, dim) : (hpf_range){shift, shift + 1});
    }
    if (use->flat) {
        dims[0] = flat_row(use, reference, box);
        return;
    }
    for (int k = 0; k < use->slot_count; k++) {
        const hpf_slot *slot = &use->slots[k];
        dims[slot->dim] =
            slot->any ? hpf_term_constant(hpf_dim_range(use->layout, slot->dim))
                      : hpf_term_shift(slot->value, offset_of(use, reference, k) + use->shifts[slot->dim]);
    }
    for (int dim = hpf_use_whole_from(use); dim < use->layout->rank; dim++)
        dims[dim] = hpf_term_constant(hpf_dim_range(use->layout, dim));
}

static void make_flat(hpf_use *use) {
    use->flat = true;
    memset(use->shifts, 0, sizeof use->shifts);
    for (int k = 0; k < use->slot_count; k++)
        use->slots[k].dim = -1;
}

static bool fit_to_array(hpf_use *use, const hpf_range box[]) {
    bool matched = match_slots(use);
    if (matched) {
        split_offset(use, box);
        if (stays_inside(use, box, 1))
            return stays_inside(use, box, 0);
    }
    bool fits = has_whole_rows(use->layout) && has_bounded_offset(use, box);
    /* Where it only finds a home, a view that overflows now and then is better taken at its word. */
    if (fits || !matched || (use->slots[0].dim > 0 && !use->slots[0].any))
        make_flat(use);
    return fits;
}

/* Whether some iteration of the box may get past the tests that guard the view. */
static bool is_reached(hpf_use *use, const hpf_view *view, const hpf_level levels[], const hpf_range box[]) {
    use->limit.level = -1;
    if (!(view->hpf_flags & HPF_LIMITED))
        return true;
    const hpf_subscript *limit = &view->hpf_subscripts[view->hpf_rank];
    if (limit->hpf_level < 0 || limit->hpf_low > limit->hpf_high)
        return limit->hpf_low <= limit->hpf_high;
    const hpf_subscript identity = {.hpf_level = limit->hpf_level, .hpf_scale = 1};
    hpf_term index;
    if (!hpf_subscript_resolve(&identity, levels, box, &index))
        return true;
    const hpf_range indices = {hpf_max(limit->hpf_low, -2 * HPF_FAR),
                               hpf_min(limit->hpf_high, 2 * HPF_FAR) + 1};
    if (index.level < 0)
        return hpf_range_holds(indices, hpf_term_in(index, box));
    use->limit =
        (hpf_pivot){index.level, hpf_range_meet(hpf_term_touching(index, indices), box[index.level])};
    return !hpf_range_is_empty(use->limit.trips);
}

bool hpf_use_create(hpf_use *use, const hpf_view *view, const hpf_target *target, const hpf_level levels[],
                    const hpf_range box[]) {
    *use = (hpf_use){.flags = view->hpf_flags,
                     .twin = target->twin,
                     .element = (hpf_index)view->hpf_element,
                     .offset = target->offset,
                     .slot_count = view->hpf_rank,
                     .references = view->hpf_references,
                     .offsets = view->hpf_offsets};
    bool usable = resolve_slots(use, view, levels, box) && target->usable;
    bool used = is_reached(use, view, levels, box) && view->hpf_root && use->flags & (HPF_READS | HPF_WRITES);
    use->place = used ? HPF_LOCAL : HPF_UNUSED;
    if (!target->array) {
        for (int k = 0; k < use->slot_count; k++)
            use->dims[k] = use->slots[k].reach;
        return usable || !used;
    }
    if (target->array->size == 0)
        return !used;
    use->layout = target->array->layout;
    usable &= fit_to_array(use, box);
    hpf_use_reference(use, 0, box, use->dims);
    for (int r = 1; r < use->references; r++) {
        hpf_term dims[HPF_MAX_RANK];
        hpf_use_reference(use, r, box, dims);
        for (int dim = 0; dim < use->layout->rank; dim++)
            use->dims[dim] = hpf_term_hull(use->dims[dim], dims[dim]);
    }
    return usable || !used;
}

hpf_range hpf_use_offsets(const hpf_use *use, const hpf_range box[]) {
    hpf_range hull = {0, 0};
    for (int r = 0; r < use->references; r++) {
        __int128 low = 0, high = 0;
        for (int k = 0; k < use->slot_count; k++) {
            hpf_range values = hpf_term_in(hpf_term_shift(use->slots[k].value, offset_of(use, r, k)), box);
            __int128 stride = use->slots[k].stride;
            low += stride * (stride < 0 ? values.end - 1 : values.begin);
            high += stride * (stride < 0 ? values.begin : values.end - 1);
        }
        hull = hpf_range_hull(hull, (hpf_range){low < -HPF_FAR ? -HPF_FAR : (hpf_index)low,
                                                high > HPF_FAR ? HPF_FAR : (hpf_index)high + 1});
    }
    return hull;
}

bool hpf_use_names_its_hull(const hpf_use *use, const hpf_plan *plan) {
    unsigned levels = 0;
    for (int k = 0; k < use->slot_count; k++) {
        hpf_term value = use->slots[k].value;
        if (value.low != value.high || (value.level >= 0 && levels >> value.level & 1))
            return false;
        levels |= value.level < 0 ? 0 : 1U << value.level;
    }
    return !(use->flags & HPF_GUARDED) && !hpf_levels_have_hull(plan->levels, plan->depth);
}

bool hpf_uses_may_overlap(const hpf_use *one, const hpf_range box[], const hpf_use *other,
                          const hpf_range other_box[], int rank) {
    hpf_range common[HPF_MAX_RANK];
    for (int dim = 0; dim < rank; dim++)
        common[dim] =
            hpf_range_meet(hpf_term_in(one->dims[dim], box), hpf_term_in(other->dims[dim], other_box));
    return !hpf_box_is_empty(common, rank);
}
