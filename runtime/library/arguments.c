/* Finds the shapes of arguments, from what the program states and from the descriptors of mapped arrays. */
#include "library/arguments.h"
#include "array/acquire.h"
#include "array/create.h"
#include "array/table.h"
#include "library/extrinsic.h"
#include <hpf/profile.h>

/* Below this many elements in all, plain arrays are not worth a message. */
enum { WORTH_SHARING = 1 << 17 };

static void set_plain_strides(hpf_field *field, const hpf_index extents[]) {
    hpf_index stride = 1;
    for (int dim = field->rank - 1; dim >= 0; stride *= extents[dim--])
        field->dims[dim].stride = stride;
}

hpf_field hpf_field_of_array(hpf_work *work, hpf_array *array, bool whole_layout) {
    const hpf_layout *layout = array->layout;
    hpf_field field = {.name = array->name, .element = array->element, .rank = layout->rank, .array = array};
    const bool is_plain = !HPF_PROCESSES || array->copied_in > 0;
    field.kind = is_plain || work->processes == 1 ? HPF_EVERYWHERE : HPF_BY_LAYOUT;
    field.layout = layout;
    field.origin = is_plain ? array->address : array->section.origin;
    for (int dim = 0; dim < field.rank; dim++) {
        const int axis = layout->dims[dim].axis;
        field.dims[dim] = (hpf_field_dim){
            .extent = whole_layout ? layout->extents[dim] : array->how.hpf_extents[dim],
            .follows = field.kind == HPF_BY_LAYOUT && axis >= 0 && layout->grid[axis] > 1 ? dim : -1,
            .stride = array->section.strides[dim]};
    }
    if (is_plain)
        set_plain_strides(&field, layout->extents);
    hpf_field_complete(work, &field);
    return field;
}

static const void *first_element(const hpf_actual *actual) {
    const void *address = (const void *)actual->hpf_address;
    for (int level = 0; address && level < actual->hpf_tables; level++)
        address = *(void *const *)address;
    return address;
}

/* The shape that the program states for plain memory. Its rank is 0 if there is none. */
static hpf_field stated_field(const hpf_actual *actual) {
    const hpf_index *extents = actual->hpf_extents;
    hpf_field field = {.rank = actual->hpf_rank, .origin = (char *)first_element(actual)};
    for (int dim = 0; dim < field.rank; dim++)
        field.dims[dim] = (hpf_field_dim){.extent = extents[dim], .follows = -1};
    set_plain_strides(&field, extents);
    return field;
}

/* A parameter's declaration may leave out the last rows of the array that it got. */
static hpf_field mapped_field(hpf_work *work, const hpf_actual *actual, hpf_array *array) {
    if (!hpf_in_step() && HPF_PROCESSES && array->copied_in == 0)
        hpf_fail(&work->site,
                 "'%s' needs all processes for the mapped array '%s', so only sequential code may call it",
                 work->routine, array->name);
    hpf_field field = hpf_field_of_array(work, array, false);
    const hpf_index piece = hpf_piece_number(array, first_element(actual));
    bool is_whole = piece >= 0;
    if (is_whole && array->piece_rank > 0)
        field.origin += piece * field.dims[array->piece_rank - 1].stride * (hpf_index)array->element;
    for (int dim = 0; dim < array->piece_rank; dim++)
        field = hpf_field_without(work, &field, 0);
    if (actual->hpf_rank > 0 && !actual->hpf_is_hint) {
        is_whole &= actual->hpf_rank == field.rank && actual->hpf_extents[0] <= field.dims[0].extent;
        for (int dim = 1; is_whole && dim < field.rank; dim++)
            is_whole = actual->hpf_extents[dim] == field.dims[dim].extent;
        field.dims[0].extent = actual->hpf_extents[0];
    }
    if (!is_whole)
        hpf_fail(&work->site, "'%s' needs whole arrays, but '%s' is a part of '%s', or has another shape",
                 work->routine, actual->hpf_name, array->name);
    return field;
}

static void check_rows(const hpf_work *work, const hpf_actual *actual, const hpf_field *field) {
    if (actual->hpf_tables >= field->rank)
        hpf_fail(&work->site, "'%s' needs a 'shape' for the rows of '%s'", work->routine, actual->hpf_name);
    hpf_entries entries = hpf_entries_of(actual->hpf_address, actual->hpf_tables);
    hpf_table_order order = {.zero = (uintptr_t)first_element(actual)};
    const int unnamed = field->array ? field->array->layout->rank - field->rank : 0;
    for (int dim = 0; dim < entries.depth; dim++) {
        entries.box[dim] = (hpf_range){0, field->dims[dim].extent};
        order.strides[dim] =
            (hpf_index)field->element *
            (field->array ? hpf_layout_stride(field->array->layout, unnamed + dim) : field->dims[dim].stride);
    }
    entries.is_sure = true;
    if (!hpf_entries_follow(&entries, &order))
        hpf_fail(&work->site, "'%s' needs the rows of '%s' in order and in one block", work->routine,
                 actual->hpf_name);
}

hpf_field hpf_field_of(hpf_work *work, const hpf_actual *actual) {
    hpf_array *array = hpf_array_find(first_element(actual));
    hpf_field field = array ? mapped_field(work, actual, array) : stated_field(actual);
    if (field.rank == 0 && !hpf_extrinsic_field(field.origin, &field))
        hpf_fail(&work->site, "'%s' needs the shape of '%s', which does not point to a mapped array here",
                 work->routine, actual->hpf_name);
    if (field.element && actual->hpf_type != HPF_BYTES && field.element != hpf_type_size(actual->hpf_type))
        hpf_fail(&work->site, "'%s' got '%s' with another type than its array has", work->routine,
                 actual->hpf_name);
    for (int dim = 0; dim < field.rank; dim++)
        if (field.dims[dim].extent < 0)
            hpf_fail(&work->site, "extent %d of '%s' is negative (%td)", dim, actual->hpf_name,
                     field.dims[dim].extent);
    field.name = actual->hpf_name;
    field.type = actual->hpf_type;
    field.element = field.type == HPF_BYTES ? field.element : hpf_type_size(field.type);
    if (!array && !field.origin && hpf_field_size(&field) > 0)
        hpf_fail(&work->site, "'%s' got a null pointer for '%s'", work->routine, actual->hpf_name);
    if (actual->hpf_tables > 0 && hpf_field_size(&field) > 0)
        check_rows(work, actual, &field);
    hpf_field_complete(work, &field);
    return field;
}

static const char *end_of(const hpf_field *field) {
    hpf_index last = 0;
    for (int dim = 0; dim < field->rank; dim++)
        last += (field->dims[dim].count - 1) * field->dims[dim].stride;
    return field->origin + (last + 1) * field->element;
}

static bool overlap(const hpf_field *one, const hpf_field *other) {
    if (one->array || other->array)
        return one->array == other->array;
    return one->held > 0 && other->held > 0 && one->origin < end_of(other) && other->origin < end_of(one);
}

void hpf_call_open(hpf_call *call, const hpf_request *request, bool in_place) {
    enum { NAMED = 4 };
    *call = (hpf_call){.request = request};
    call->span = hpf_profile_begin(request->hpf_at.hpf_file, request->hpf_at.hpf_line, request->hpf_routine);
    const hpf_actual *actuals[NAMED + HPF_MAX_RANK] = {&request->hpf_result, &request->hpf_source,
                                                       &request->hpf_mask, &request->hpf_other};
    hpf_field *fields[NAMED + HPF_MAX_RANK] = {&call->result, &call->source, &call->mask, &call->other};
    const int count = NAMED + request->hpf_index_count;
    for (int k = NAMED; k < count; k++) {
        actuals[k] = &request->hpf_indices[k - NAMED];
        fields[k] = &call->indices[k - NAMED];
    }
    hpf_index elements = 0;
    for (int k = 0; k < count; k++) {
        const hpf_field stated = stated_field(actuals[k]);
        elements += hpf_array_find(stated.origin) ? WORTH_SHARING : hpf_field_size(&stated);
    }
    call->work = hpf_work_open(request->hpf_routine, request->hpf_at, elements >= WORTH_SHARING);
    for (int k = 0; k < count; k++) {
        if (!actuals[k]->hpf_name)
            continue;
        const hpf_field field = *fields[k] = hpf_field_of(&call->work, actuals[k]);
        const bool is_result = field.origin == call->result.origin && field.type == call->result.type;
        if (k > 0 && call->result.name && overlap(&field, &call->result) && !(in_place && is_result)) {
            *fields[k] = hpf_field_create(&call->work, &field, field.type);
            hpf_field_copy(&call->work, fields[k], &field);
        }
    }
}

void hpf_call_close(hpf_call *call) {
    if (call->result.array && hpf_in_step())
        hpf_commit(call->result.array);
    hpf_profile_end(&call->span);
    hpf_work_close(&call->work);
}

static hpf_phrase shape_of(const hpf_field *field) {
    hpf_phrase shape = {""};
    for (int dim = 0; dim < field->rank; dim++)
        hpf_say(&shape, "[%td]", field->dims[dim].extent);
    return shape;
}

void hpf_require_rank(const hpf_call *call, const hpf_field *field, int rank) {
    if (field->name && field->rank != rank)
        hpf_fail(&call->work.site, "'%s' needs '%s' to have rank %d, but its shape is %s", call->work.routine,
                 field->name, rank, shape_of(field).chars);
}

void hpf_require_shape(const hpf_call *call, const hpf_field *field, const hpf_field *model) {
    bool is_same = field->rank == model->rank;
    for (int dim = 0; is_same && dim < field->rank; dim++)
        is_same = field->dims[dim].extent == model->dims[dim].extent;
    if (field->name && !is_same)
        hpf_fail(&call->work.site, "'%s' needs '%s' to have the shape %s, but it has %s", call->work.routine,
                 field->name, shape_of(model).chars, shape_of(field).chars);
}

int hpf_require_dim(const hpf_call *call, const hpf_field *field) {
    const hpf_index dim = call->request->hpf_dim;
    if (dim < 0 || dim >= field->rank)
        hpf_fail(&call->work.site, "'%s' got dimension %td of '%s', which has rank %d", call->work.routine,
                 dim, field->name, field->rank);
    return (int)dim;
}

hpf_field hpf_call_fetch(hpf_call *call, const hpf_field *field, const hpf_field *model) {
    hpf_require_shape(call, field, &call->source);
    return field->name ? hpf_field_fetch(&call->work, field, model) : *field;
}
