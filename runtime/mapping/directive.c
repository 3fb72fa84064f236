/* From an evaluated directive to a shape and a layout, or to an error that says what is wrong with it. */
#include "access/access.h"
#include "layout/create.h"
#include "mapping/mapping.h"
#include <hpf/access.h>

static const hpf_format block = {.hpf_kind = HPF_BLOCK};

/* The bytes of the shape without dimension `left_out`, which may be -1. */
static size_t size_without(const hpf_mapping *how, const hpf_index extents[], int left_out) {
    if (how->hpf_element == 0)
        hpf_fail(&how->hpf_at, "the elements of '%s' have no size", how->hpf_name);
    /* Strides must not overflow either, so an extent of 0 counts as 1 here. */
    hpf_index size = (hpf_index)how->hpf_element;
    bool empty = false;
    for (int dim = 0; dim < how->hpf_rank; dim++) {
        if (dim == left_out)
            continue;
        if (extents[dim] == HPF_DERIVED)
            hpf_fail(&how->hpf_at, "extent %d of '%s' is unknown; give it in a 'shape' directive", dim,
                     how->hpf_name);
        if (extents[dim] < 0)
            hpf_fail(&how->hpf_at, "extent %d of '%s' is negative (%td)", dim, how->hpf_name, extents[dim]);
        empty |= extents[dim] == 0;
        if (__builtin_mul_overflow(size, hpf_max(extents[dim], 1), &size))
            hpf_fail(&how->hpf_at, "the extents of '%s' are too large", how->hpf_name);
    }
    return empty ? 0 : (size_t)size;
}

size_t hpf_shape_size(const hpf_mapping *how) { return size_without(how, how->hpf_extents, -1); }

bool hpf_shape_fits(const hpf_mapping *how, size_t bytes) {
    size_t size = how->hpf_element;
    for (int dim = how->hpf_extents[0] == HPF_DERIVED && how->hpf_tables == 0; dim < how->hpf_rank; dim++)
        if (how->hpf_extents[dim] <= 0 || __builtin_mul_overflow(size, how->hpf_extents[dim], &size))
            return false;
    return size <= bytes || (how->hpf_extents[0] == HPF_DERIVED && how->hpf_rank == 1);
}

void hpf_shape_fit(hpf_mapping *how, size_t bytes, hpf_index extents[]) {
    for (int dim = 0; dim < how->hpf_rank; dim++)
        if (how->hpf_extents[dim] == HPF_DERIVED) {
            size_t slice = size_without(how, how->hpf_extents, dim);
            how->hpf_extents[dim] = slice ? (hpf_index)(bytes / slice) : 0;
        }
    size_t size = hpf_shape_size(how);
    if (bytes < size)
        hpf_fail(&how->hpf_at, "the shape of '%s' needs %zu bytes, but its allocation has %zu", how->hpf_name,
                 size, bytes);
    memcpy(extents, how->hpf_extents, sizeof how->hpf_extents);
    if (bytes == size)
        return;
    for (int dim = 1; dim < how->hpf_rank; dim++)
        extents[dim] = hpf_max(extents[dim], 1);
    extents[0] = hpf_ceil_div((hpf_index)bytes, (hpf_index)size_without(how, extents, 0));
}

/* The extent that a format deals out. It is the shape's, so that arrays of one shape lie alike, and the last
 * owner takes the excess; but not an excess that is most of the array. */
static hpf_index dealt_extent(const hpf_format *format, hpf_index shape, hpf_index extent) {
    return extent / 2 > shape && !hpf_format_has_table(format) ? extent : shape;
}

static const hpf_layout *resized(const hpf_layout *layout, const hpf_index extents[]) {
    const hpf_layout *result = hpf_layout_resize(layout, extents);
    hpf_layout_release(layout);
    return result;
}

static const hpf_layout *deal(const hpf_mapping *how, const hpf_index extents[], const hpf_format formats[],
                              const hpf_arrangement *onto) {
    hpf_index dealt[HPF_MAX_RANK] = {0};
    bool excess = false;
    for (int dim = 0; dim < how->hpf_rank; dim++) {
        dealt[dim] = dealt_extent(&formats[dim], how->hpf_extents[dim], extents[dim]);
        excess |= dealt[dim] != extents[dim];
    }
    const hpf_layout *layout = hpf_layout_distribute(how->hpf_rank, dealt, formats, onto, hpf_owner_count());
    return excess ? resized(layout, extents) : layout;
}

/* A plain copy of a table that is itself mapped, or NULL. */
static void *fetch_table(const hpf_format *format) {
    if (!HPF_PROCESSES || !hpf_format_has_table(format) || !HPF_IN_ARENA(format->hpf_table) ||
        format->hpf_length <= 0)
        return NULL;
    size_t count = (size_t)format->hpf_length, entry = (size_t)abs(format->hpf_entry);
    void *copy = hpf_new(count, entry);
    hpf_range_read(copy, format->hpf_table, count * entry);
    return copy;
}

static void check_arrangement(const hpf_mapping *how) {
    const hpf_arrangement *onto = &how->hpf_onto;
    int distributed = 0;
    for (int dim = 0; dim < how->hpf_rank; dim++)
        distributed += how->hpf_formats[dim].hpf_kind != HPF_WHOLE;
    if (onto->hpf_rank != 0 && distributed != 0 && onto->hpf_rank != distributed)
        hpf_fail(&how->hpf_at, "'%s' is distributed in %d dimensions onto an arrangement of rank %d",
                 how->hpf_name, distributed, onto->hpf_rank);
    for (int axis = 0; axis < onto->hpf_rank; axis++)
        if (onto->hpf_extents[axis] <= 0 && onto->hpf_extents[axis] != HPF_DERIVED)
            hpf_fail(&how->hpf_at, "extent %d of the arrangement for '%s' is not positive (%td)", axis,
                     how->hpf_name, onto->hpf_extents[axis]);
}

static const hpf_layout *distribute(const hpf_mapping *how, const hpf_index extents[]) {
    check_arrangement(how);
    hpf_format formats[HPF_MAX_RANK];
    void *copies[HPF_MAX_RANK] = {0};
    for (int dim = 0; dim < how->hpf_rank; dim++) {
        formats[dim] = how->hpf_formats[dim];
        copies[dim] = fetch_table(&formats[dim]);
        if (copies[dim])
            formats[dim].hpf_table = copies[dim];
        const char *fault = hpf_format_fault(&formats[dim], how->hpf_extents[dim]);
        if (fault && (HPF_PROCESSES || !hpf_format_has_table(&formats[dim])))
            hpf_fail(&how->hpf_at, "cannot distribute dimension %d of '%s' (extent %td): %s", dim,
                     how->hpf_name, how->hpf_extents[dim], fault);
        if (fault)
            formats[dim] = block;
    }
    const hpf_layout *layout = deal(how, extents, formats, &how->hpf_onto);
    for (int dim = 0; dim < HPF_MAX_RANK; dim++)
        free(copies[dim]);
    return layout;
}

/* For an array whose directive has not come, or has no target to align with. */
static const hpf_layout *distribute_in_blocks(const hpf_mapping *how, const hpf_index extents[]) {
    hpf_format formats[HPF_MAX_RANK] = {0};
    bool is_chosen = how->hpf_kind != HPF_PENDING;
    for (int dim = 0; how->hpf_kind == HPF_PENDING && dim < how->hpf_rank; dim++) {
        formats[dim].hpf_kind = how->hpf_formats[dim].hpf_kind;
        is_chosen |= formats[dim].hpf_kind != HPF_WHOLE;
    }
    if (!is_chosen)
        formats[0] = block;
    for (int i = 0; i < how->hpf_target_rank; i++)
        if (how->hpf_alignments[i].hpf_dim >= 0)
            formats[how->hpf_alignments[i].hpf_dim] = block;
    return deal(how, extents, formats, &(hpf_arrangement){0});
}

static void check_alignment(const hpf_mapping *how, const hpf_array *target) {
    if (hpf_shape_size(how) == 0)
        return;
    for (int i = 0; i < how->hpf_target_rank; i++)
        if (!hpf_alignment_fits(how->hpf_alignments[i], how->hpf_extents, target->layout->dims[i].extent))
            hpf_fail(&how->hpf_at, "the alignment of '%s' leaves dimension %d of '%s' (extent %td)",
                     how->hpf_name, i, target->name, target->layout->dims[i].extent);
}

const hpf_layout *hpf_directive_layout(const hpf_mapping *how, const hpf_index extents[],
                                       const hpf_array *target, bool strict) {
    for (int dim = 0; dim < how->hpf_rank; dim++)
        if (how->hpf_shadow[dim][0] < 0 || how->hpf_shadow[dim][1] < 0)
            hpf_fail(&how->hpf_at, "a shadow width of dimension %d of '%s' is negative", dim, how->hpf_name);
    if (how->hpf_kind == HPF_DISTRIBUTED)
        return distribute(how, extents);
    if (!target || target->layout->rank != how->hpf_target_rank)
        return distribute_in_blocks(how, extents);
    if (strict && target->how.hpf_kind != HPF_PENDING)
        check_alignment(how, target);
    return hpf_layout_align(how->hpf_rank, extents, hpf_declared_layout(target), how->hpf_alignments);
}

const hpf_layout *hpf_directive_resize(const hpf_array *array, const hpf_mapping *how,
                                       const hpf_index extents[]) {
    if (how->hpf_kind != HPF_DISTRIBUTED)
        return hpf_directive_layout(how, extents, array->target, false);
    const hpf_format *format = &how->hpf_formats[0];
    if (format->hpf_kind == HPF_WHOLE || hpf_format_has_table(format))
        return hpf_layout_resize(hpf_declared_layout(array), extents);
    hpf_index rows = dealt_extent(format, how->hpf_extents[0], extents[0]);
    return resized(hpf_layout_deal_rows(hpf_declared_layout(array), rows, format), extents);
}

hpf_array *hpf_directive_target(const hpf_mapping *how) {
    hpf_array *target = how->hpf_kind == HPF_ALIGNED ? hpf_array_at(how->hpf_target) : NULL;
    return target && !target->doomed ? target : NULL;
}

hpf_array *hpf_array_describe(const hpf_mapping *how, size_t bytes, bool strict) {
    hpf_mapping fitted = *how;
    hpf_index extents[HPF_MAX_RANK];
    hpf_shape_fit(&fitted, bytes, extents);
    hpf_array *target = hpf_directive_target(how);
    return hpf_array_create(&fitted, bytes, hpf_directive_layout(&fitted, extents, target, strict), target);
}
