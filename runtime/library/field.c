/* Who holds which elements of a field, and the models and views that derive from one. */
#include "library/field.h"
#include "layout/create.h"
#include "numeric/types.h"

hpf_index hpf_field_size(const hpf_field *field) {
    hpf_index size = 1;
    for (int dim = 0; dim < field->rank; dim++)
        size *= field->dims[dim].extent;
    return size;
}

hpf_index hpf_field_count(const hpf_field *field, int begin, int end) {
    hpf_index count = 1;
    for (int dim = begin; dim < end; dim++)
        count *= field->dims[dim].count;
    return count;
}

/* Whether the process is in the part of the grid where the layout lies. */
static bool takes_part(const hpf_field *field, int process, int coordinates[]) {
    const hpf_layout *layout = field->layout;
    bool is_in = hpf_layout_coordinates(layout, process, coordinates);
    for (int axis = 0; is_in && axis < layout->axis_count; axis++)
        is_in = layout->pinned[axis] < 0 || layout->pinned[axis] == coordinates[axis] ||
                (field->has_copies && layout->is_replicated[axis]);
    return is_in;
}

hpf_runs hpf_field_runs(const hpf_field *field, int dim, int process) {
    const hpf_field_dim *own = &field->dims[dim];
    int coordinates[HPF_MAX_RANK] = {0};
    hpf_runs runs = {0};
    if (field->kind == HPF_BY_LAYOUT && !takes_part(field, process, coordinates))
        return runs;
    if (own->follows < 0)
        return hpf_runs_of((hpf_range){0, own->extent});
    const int coordinate = coordinates[field->layout->dims[own->follows].axis];
    if (own->is_slots) {
        hpf_runs_append(&runs, (hpf_run){coordinate, 1, 1, 0, 1});
        return runs;
    }
    /* An allocation may be larger than its shape. */
    HPF_AUTO hpf_runs unclipped = hpf_dim_runs(field->layout, own->follows, coordinate);
    return hpf_runs_preimage(&unclipped, 1, 0, (hpf_range){0, own->extent});
}

static const hpf_index *find_cuts(hpf_work *work, const hpf_field *field) {
    const hpf_field_dim *first = &field->dims[0];
    if (work->processes > 1 &&
        (field->kind == HPF_EVERYWHERE || field->rank == 0 ||
         (first->follows >= 0 && !hpf_dim_is_contiguous(field->layout, first->follows))))
        return NULL;
    for (int dim = 1; dim < field->rank; dim++)
        if (field->dims[dim].follows >= 0)
            return NULL;
    hpf_index *cuts = hpf_work_new(work, work->processes + 1, sizeof *cuts);
    const hpf_index size = hpf_field_size(field);
    cuts[work->processes] = size;
    for (int p = 0; work->processes > 1 && size > 0 && p < work->processes; p++) {
        HPF_AUTO hpf_runs rows = hpf_field_runs(field, 0, p);
        const hpf_index row = size / first->extent;
        if (rows.count > 0 && rows.items->first * row != cuts[p])
            return NULL;
        cuts[p + 1] = cuts[p] + hpf_runs_size(&rows) * row;
    }
    return cuts;
}

static void set_dense_strides(hpf_field *field) {
    for (int dim = 0; dim < field->rank; dim++)
        field->dims[dim].stride = hpf_field_count(field, dim + 1, field->rank);
    field->is_dense = true;
}

void hpf_field_complete(hpf_work *work, hpf_field *field) {
    if (field->kind == HPF_IN_LINE) {
        for (int dim = 0; dim < field->rank; dim++)
            field->dims[dim] =
                (hpf_field_dim){field->dims[dim].extent, -1, false, field->dims[dim].extent, 0};
        set_dense_strides(field);
        field->held = field->cuts[work->process + 1] - field->cuts[work->process];
        return;
    }
    field->held = 1;
    field->is_dense = true;
    for (int dim = field->rank - 1; dim >= 0; dim--) {
        hpf_field_dim *own = &field->dims[dim];
        HPF_AUTO hpf_runs runs = hpf_field_runs(field, dim, work->process);
        own->count = hpf_runs_size(&runs);
        field->is_dense &= own->count <= 1 || own->stride == field->held;
        field->held *= own->count;
    }
    field->cuts = find_cuts(work, field);
}

static bool dims_alike(const hpf_field *one, const hpf_field *other, int dim) {
    const hpf_field_dim *a = &one->dims[dim], *b = &other->dims[dim];
    if (a->follows < 0 || b->follows < 0)
        return a->follows == b->follows;
    const hpf_dimension *x = &one->layout->dims[a->follows], *y = &other->layout->dims[b->follows];
    return a->is_slots == b->is_slots && x->axis == y->axis && x->scale == y->scale &&
           x->offset == y->offset && one->layout->axes[x->axis] == other->layout->axes[y->axis];
}

static bool grids_alike(const hpf_layout *one, const hpf_layout *other) {
    const size_t size = (size_t)one->axis_count * sizeof(int);
    return one->axis_count == other->axis_count && memcmp(one->grid, other->grid, size) == 0 &&
           memcmp(one->pinned, other->pinned, size) == 0;
}

bool hpf_fields_alike(const hpf_work *work, const hpf_field *one, const hpf_field *other) {
    bool alike = one->rank == other->rank;
    for (int dim = 0; alike && dim < one->rank; dim++)
        alike = one->dims[dim].extent == other->dims[dim].extent;
    if (alike && one->cuts && other->cuts)
        return memcmp(one->cuts, other->cuts, (size_t)(work->processes + 1) * sizeof *one->cuts) == 0;
    alike = alike && one->kind == other->kind &&
            (one->kind == HPF_EVERYWHERE || grids_alike(one->layout, other->layout));
    for (int dim = 0; alike && dim < one->rank; dim++)
        alike = dims_alike(one, other, dim);
    return alike;
}

hpf_index hpf_runs_index(const hpf_runs *runs, hpf_index position) {
    for (const hpf_run *run = runs->items;; run++) {
        const hpf_index distance = position - run->local;
        if (distance == 0)
            return run->first;
        if (distance > 0 && run->count > 1 && distance % run->local_step == 0 &&
            distance / run->local_step < run->count)
            return run->first + distance / run->local_step * run->step;
    }
}

hpf_index hpf_field_offset(const hpf_work *work, const hpf_field *field, hpf_index position) {
    if (field->cuts)
        return field->cuts[work->process] + position;
    hpf_index offset = 0, weight = 1;
    for (int dim = field->rank - 1; dim >= 0; weight *= field->dims[dim--].extent) {
        HPF_AUTO hpf_runs runs = hpf_field_runs(field, dim, work->process);
        offset += hpf_runs_index(&runs, position % field->dims[dim].count) * weight;
        position /= field->dims[dim].count;
    }
    return offset;
}

static hpf_field model_of(const hpf_field *field, hpf_holding_kind kind) {
    hpf_field model = {.name = field->name,
                       .type = field->type,
                       .element = field->element,
                       .rank = field->rank,
                       .kind = kind};
    for (int dim = 0; dim < field->rank; dim++)
        model.dims[dim] = (hpf_field_dim){.extent = field->dims[dim].extent, .follows = -1};
    return model;
}

hpf_field hpf_field_in_line(hpf_work *work, const hpf_field *field, const hpf_index cuts[], hpf_index unit) {
    hpf_field model = model_of(field, HPF_IN_LINE);
    if (!cuts) {
        const hpf_index size = hpf_field_size(field);
        hpf_index *even = hpf_work_new(work, work->processes + 1, sizeof *even);
        for (int p = 0; p < work->processes; p++)
            even[p + 1] = hpf_min(
                hpf_range_part((hpf_range){0, hpf_ceil_div(size, unit)}, p, work->processes).end * unit,
                size);
        cuts = even;
    }
    model.cuts = cuts;
    hpf_field_complete(work, &model);
    return model;
}

hpf_field hpf_field_in_blocks(hpf_work *work, const hpf_field *field) {
    hpf_field model = model_of(field, HPF_EVERYWHERE);
    if (work->processes > 1 && model.rank > 0) {
        int longest = 0;
        for (int dim = 1; dim < model.rank; dim++)
            if (model.dims[dim].extent > model.dims[longest].extent)
                longest = dim;
        model.kind = HPF_BY_LAYOUT;
        model.layout = hpf_work_keep(work, hpf_layout_distribute(1, &model.dims[longest].extent,
                                                                 &(hpf_format){.hpf_kind = HPF_BLOCK},
                                                                 &(hpf_arrangement){0}, work->processes));
        model.dims[longest].follows = model.layout->dims[0].axis < 0 ? -1 : 0;
    }
    hpf_field_complete(work, &model);
    return model;
}

hpf_field hpf_field_over(const hpf_field *model, int type, void *memory) {
    hpf_field field = *model;
    field.type = type;
    field.element = type == HPF_BYTES ? model->element : hpf_type_size(type);
    field.origin = memory;
    field.is_temporary = false;
    field.array = NULL;
    set_dense_strides(&field);
    return field;
}

hpf_field hpf_field_create(hpf_work *work, const hpf_field *model, int type) {
    hpf_field field = hpf_field_over(model, type, NULL);
    field.origin = hpf_work_new(work, field.held, field.element);
    field.is_temporary = true;
    return field;
}

void hpf_field_discard(hpf_work *work, const hpf_field *field) {
    if (field->is_temporary)
        hpf_work_free(work, field->origin);
}

static hpf_field completed_view(hpf_work *work, hpf_field view) {
    view.is_temporary = false;
    hpf_field_complete(work, &view);
    return view;
}

hpf_field hpf_field_without(hpf_work *work, const hpf_field *field, int dim) {
    hpf_field view = *field;
    view.rank--;
    memmove(&view.dims[dim], &view.dims[dim + 1], (size_t)(view.rank - dim) * sizeof *view.dims);
    return completed_view(work, view);
}

hpf_field hpf_field_with(hpf_work *work, const hpf_field *field, int dim, hpf_index extent) {
    hpf_field view = *field;
    memmove(&view.dims[dim + 1], &view.dims[dim], (size_t)(view.rank - dim) * sizeof *view.dims);
    view.rank++;
    view.dims[dim] = (hpf_field_dim){.extent = extent, .follows = -1};
    return completed_view(work, view);
}

hpf_field hpf_field_rotated(hpf_work *work, const hpf_field *field, int dim) {
    hpf_field view = *field;
    memmove(&view.dims[dim], &view.dims[dim + 1], (size_t)(view.rank - 1 - dim) * sizeof *view.dims);
    view.dims[view.rank - 1] = field->dims[dim];
    return completed_view(work, view);
}

hpf_field hpf_field_flat(hpf_work *work, const hpf_field *field) {
    hpf_field view = *field;
    view.rank = 1;
    view.dims[0].extent = hpf_field_size(field);
    return completed_view(work, view);
}
