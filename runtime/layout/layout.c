/* Whole layouts: making them, sharing them, and numbering their processors. */
#include "layout/axis.h"
#include "layout/create.h"

static hpf_pool layouts;

static void release_axes(const void *object) {
    const hpf_layout *layout = object;
    for (int axis = 0; axis < layout->axis_count; axis++)
        hpf_axis_release(layout->axes[axis]);
}

const hpf_layout *hpf_layout_retain(const hpf_layout *layout) {
    hpf_intern_retain(layout);
    return layout;
}

void hpf_layout_release(const hpf_layout *layout) {
    if (layout)
        hpf_intern_release(&layouts, layout, release_axes);
}

/* Keeps the latest layouts alive, so that an array that is made again and again keeps its layout's id, and
 * the plans that are cached under it. Long indirect tables are too large for that. */
static void keep_for_a_while(const hpf_layout *layout) {
    enum { KEPT = 256, LONG_TABLE = 1024 };
    static const hpf_layout *kept[KEPT];
    static unsigned next;
    for (int axis = 0; axis < layout->axis_count; axis++)
        if (layout->axes[axis]->kind == HPF_INDIRECT && layout->axes[axis]->length > LONG_TABLE)
            return;
    hpf_layout_release(kept[next]);
    kept[next] = hpf_layout_retain(layout);
    next = (next + 1) % KEPT;
}

/* Whether all of the dimension's template indices are far from overflowing. */
static bool is_near(const hpf_dimension *dimension) {
    hpf_index span;
    return !__builtin_mul_overflow(dimension->scale, dimension->extent, &span) &&
           span > -HPF_AXIS_LIMIT / 2 && span < HPF_AXIS_LIMIT / 2 &&
           dimension->offset > -HPF_AXIS_LIMIT / 2 && dimension->offset < HPF_AXIS_LIMIT / 2;
}

/* Brings a dimension to the form that the queries rely on. */
static void normalize(hpf_layout *layout, hpf_dimension *dimension) {
    if (dimension->extent <= 1)
        dimension->scale = 1;
    bool identity = dimension->axis < 0 || dimension->extent == 0 || !is_near(dimension);
    if (identity) {
        dimension->scale = 1;
        dimension->offset = 0;
    }
    const hpf_axis *axis = dimension->axis < 0 ? NULL : layout->axes[dimension->axis];
    if (!axis || axis->kind != HPF_INDIRECT ||
        (dimension->scale == 1 && dimension->offset == 0 && dimension->extent == axis->length))
        return;
    layout->axes[dimension->axis] = hpf_axis_compose(axis, *dimension);
    hpf_axis_release(axis);
    dimension->scale = 1;
    dimension->offset = 0;
}

/* Takes over the draft's references to its axes. Drafts are filled member by member, since their padding is
 * compared too. */
static const hpf_layout *finish_layout(hpf_layout *draft) {
    static unsigned long last_id;
    for (int dim = 0; dim < draft->rank; dim++)
        normalize(draft, &draft->dims[dim]);
    hpf_layout copy = *draft;
    hpf_layout *layout = hpf_intern(&layouts, draft, offsetof(hpf_layout, id));
    if (layout->id != 0) {
        release_axes(&copy);
        return layout;
    }
    layout->id = ++last_id;
    keep_for_a_while(layout);
    return layout;
}

/* A draft with no distributed dimension, on the grid of `model` unless that is NULL. */
static hpf_layout *draft_layout(int rank, const hpf_index extents[], const hpf_layout *model) {
    hpf_layout *draft = hpf_intern_draft(sizeof *draft);
    draft->rank = rank;
    for (int dim = 0; dim < rank; dim++) {
        draft->dims[dim].extent = draft->extents[dim] = extents[dim];
        draft->dims[dim].axis = -1;
    }
    draft->axis_count = model ? model->axis_count : 0;
    for (int axis = 0; axis < draft->axis_count; axis++) {
        hpf_intern_retain(model->axes[axis]);
        draft->axes[axis] = model->axes[axis];
        draft->grid[axis] = model->grid[axis];
        draft->pinned[axis] = model->pinned[axis];
        draft->is_replicated[axis] = model->is_replicated[axis];
    }
    return draft;
}

static void place(hpf_layout *draft, int dim, int axis, hpf_index scale, hpf_index offset) {
    draft->dims[dim].axis = axis;
    draft->dims[dim].scale = scale;
    draft->dims[dim].offset = offset;
    if (axis >= 0)
        draft->pinned[axis] = -1;
}

const hpf_layout *hpf_layout_distribute(int rank, const hpf_index extents[], const hpf_format formats[],
                                        const hpf_arrangement *onto, int processors) {
    hpf_layout *draft = draft_layout(rank, extents, NULL);
    hpf_index requested[HPF_MAX_RANK];
    for (int dim = 0; dim < rank; dim++) {
        if (formats[dim].hpf_kind == HPF_WHOLE)
            continue;
        int axis = draft->axis_count++;
        requested[axis] = onto->hpf_rank ? onto->hpf_extents[axis] : HPF_DERIVED;
        place(draft, dim, axis, 1, 0);
    }
    hpf_grid_choose(processors, draft->axis_count, requested, draft->grid);
    for (int dim = 0; dim < rank; dim++) {
        int axis = draft->dims[dim].axis;
        if (axis >= 0)
            draft->axes[axis] = hpf_axis_create(&formats[dim], extents[dim], draft->grid[axis]);
    }
    return finish_layout(draft);
}

bool hpf_alignment_fits(hpf_alignment alignment, const hpf_index extents[], hpf_index limit) {
    if (alignment.hpf_dim == HPF_AT_EVERY)
        return true;
    hpf_index first = alignment.hpf_offset, last = first, span;
    if (alignment.hpf_dim >= 0 &&
        (__builtin_mul_overflow(alignment.hpf_scale, extents[alignment.hpf_dim] - 1, &span) ||
         __builtin_add_overflow(first, span, &last)))
        return false;
    return hpf_min(first, last) >= 0 && hpf_max(first, last) < limit;
}

const hpf_layout *hpf_layout_align(int rank, const hpf_index extents[], const hpf_layout *target,
                                   const hpf_alignment alignments[]) {
    hpf_layout *draft = draft_layout(rank, extents, target);
    for (int i = 0; i < target->rank; i++) {
        hpf_dimension through = target->dims[i];
        hpf_alignment with = alignments[i];
        if (through.axis < 0)
            continue;
        /* Only elements far outside the target can overflow, and any owner will do for them. */
        hpf_index scale, offset;
        if (__builtin_mul_overflow(through.scale, with.hpf_scale, &scale))
            scale = 1;
        if (__builtin_mul_overflow(through.scale, with.hpf_offset, &offset) ||
            __builtin_add_overflow(offset, through.offset, &offset))
            offset = 0;
        draft->is_replicated[through.axis] = with.hpf_dim == HPF_AT_EVERY;
        if (with.hpf_dim == HPF_AT_EVERY)
            draft->pinned[through.axis] = 0;
        else if (with.hpf_dim == HPF_AT_CONSTANT || scale == 0 || draft->dims[with.hpf_dim].axis >= 0)
            draft->pinned[through.axis] = hpf_axis_owner(target->axes[through.axis], offset);
        else
            place(draft, with.hpf_dim, through.axis, scale, offset);
    }
    return finish_layout(draft);
}

static hpf_layout *draft_resized(const hpf_layout *layout, const hpf_index extents[]) {
    hpf_layout *draft = draft_layout(layout->rank, extents, layout);
    for (int dim = 0; dim < layout->rank; dim++)
        place(draft, dim, layout->dims[dim].axis, layout->dims[dim].scale, layout->dims[dim].offset);
    return draft;
}

const hpf_layout *hpf_layout_resize(const hpf_layout *layout, const hpf_index extents[]) {
    return finish_layout(draft_resized(layout, extents));
}

const hpf_layout *hpf_layout_deal_rows(const hpf_layout *layout, hpf_index rows, const hpf_format *format) {
    hpf_index extents[HPF_MAX_RANK];
    memcpy(extents, layout->extents, sizeof extents);
    extents[0] = rows;
    hpf_layout *draft = draft_resized(layout, extents);
    int axis = layout->dims[0].axis;
    hpf_axis_release(draft->axes[axis]);
    draft->axes[axis] = hpf_axis_create(format, rows, draft->grid[axis]);
    return finish_layout(draft);
}

bool hpf_layout_coordinates(const hpf_layout *layout, int processor, int coordinates[]) {
    for (int axis = layout->axis_count - 1; axis >= 0; axis--) {
        coordinates[axis] = processor % layout->grid[axis];
        processor /= layout->grid[axis];
    }
    return processor == 0;
}

bool hpf_layout_covers(const hpf_layout *layout, int processor, int coordinates[]) {
    bool covers = hpf_layout_coordinates(layout, processor, coordinates);
    for (int axis = 0; axis < layout->axis_count; axis++)
        covers = covers && (layout->pinned[axis] < 0 || layout->pinned[axis] == coordinates[axis]);
    return covers;
}

bool hpf_layout_place(const hpf_layout *layout, int processor, int by_dim[]) {
    int coordinates[HPF_MAX_RANK];
    bool holds = hpf_layout_covers(layout, processor, coordinates);
    for (int dim = 0; dim < layout->rank; dim++) {
        by_dim[dim] = hpf_dim_coordinate(layout, dim, coordinates);
        holds = holds && hpf_dim_count(layout, dim, by_dim[dim]) > 0;
    }
    return holds;
}

int hpf_layout_processor(const hpf_layout *layout, const int coordinates[]) {
    int processor = 0;
    for (int axis = 0; axis < layout->axis_count; axis++)
        processor = processor * layout->grid[axis] + coordinates[axis];
    return processor;
}

int hpf_layout_holder(const hpf_layout *layout, const int by_dim[]) {
    int coordinates[HPF_MAX_RANK];
    for (int axis = 0; axis < layout->axis_count; axis++)
        coordinates[axis] = layout->pinned[axis];
    for (int dim = 0; dim < layout->rank; dim++)
        if (layout->dims[dim].axis >= 0)
            coordinates[layout->dims[dim].axis] = by_dim[dim];
    return hpf_layout_processor(layout, coordinates);
}

int hpf_layout_owner(const hpf_layout *layout, const hpf_index index[]) {
    int by_dim[HPF_MAX_RANK];
    for (int dim = 0; dim < layout->rank; dim++)
        by_dim[dim] = hpf_dim_owner(layout, dim, index[dim]);
    return hpf_layout_holder(layout, by_dim);
}

hpf_index hpf_layout_stride(const hpf_layout *layout, int dim) {
    hpf_index stride = 1;
    for (int later = dim + 1; later < layout->rank; later++)
        stride *= layout->dims[later].extent;
    return stride;
}

bool hpf_layout_is_in_blocks(const hpf_layout *layout) {
    for (int dim = 0; dim < layout->rank; dim++)
        if (hpf_dim_is_divided(layout, dim) && !hpf_dim_is_contiguous(layout, dim))
            return false;
    return true;
}
