/* Plain memory has no version, and a mapped array's advances when other members, or the same values, are
 * stored. So only a comparison tells whether an inspector's inputs have really changed. */
#include "array/share.h"
#include "inspect/inspection.h"

/* Where the addresses of a snapshot count from, and which bytes matter. */
typedef struct {
    uintptr_t origin;
    size_t stride, offset, width;
} pattern;

static pattern pattern_of(const hpf_input *input, const hpf_array *array) {
    pattern result = {array ? (uintptr_t)array->section.origin : 0, 0, 0, 0};
    if (!array || (array->element == input->hpf_stride &&
                   ((uintptr_t)input->hpf_root - (uintptr_t)array->address) % array->element == 0))
        result = (pattern){result.origin, input->hpf_stride, input->hpf_offset, input->hpf_width};
    return result;
}

/* Whether the share is one stretch of memory. */
static bool is_dense(const hpf_array *array) {
    const size_t size = hpf_share_size(array, hpf_process_rank());
    return size == 0 || hpf_share_reach(array, 0).after == size;
}

static hpf_range slice_of_share(const hpf_array *array, int thread) {
    const hpf_index count = (hpf_index)(hpf_share_size(array, hpf_process_rank()) / array->element);
    const hpf_range own = hpf_range_part((hpf_range){0, count}, thread, hpf_thread_count());
    return (hpf_range){own.begin * (hpf_index)array->element, own.end * (hpf_index)array->element};
}

/* The whole items around the loads. */
static hpf_range hull_of_loads(const hpf_input *input, hpf_extent loads) {
    const hpf_index root = (hpf_index)input->hpf_root, stride = (hpf_index)input->hpf_stride;
    const hpf_index least = (hpf_index)loads.hpf_least, greatest = (hpf_index)loads.hpf_greatest;
    if (hpf_extent_is_empty(loads))
        return (hpf_range){0, 0};
    if (stride == 0)
        return (hpf_range){least, greatest + (hpf_index)input->hpf_width};
    return (hpf_range){root + hpf_floor_div(least - root, stride) * stride,
                       root + (hpf_floor_div(greatest - root, stride) + 1) * stride};
}

static void keep(hpf_buffer *bytes, pattern how, hpf_range stretch) {
    const char *memory = (const char *)(how.origin + (uintptr_t)stretch.begin);
    const size_t size = (size_t)hpf_range_size(stretch);
    if (how.stride == 0) {
        memcpy(HPF_EXTEND(bytes, size), memory, size);
        return;
    }
    char *to = HPF_EXTEND(bytes, size / how.stride * how.width);
    for (size_t at = how.offset; at < size; at += how.stride, to += how.width)
        memcpy(to, memory + at, how.width);
}

/* Advances `kept` past the stretch's bytes. */
static bool matches(const char **kept, pattern how, hpf_range stretch) {
    const char *memory = (const char *)(how.origin + (uintptr_t)stretch.begin), *next = *kept;
    const size_t size = (size_t)hpf_range_size(stretch);
    *kept += how.stride == 0 ? size : size / how.stride * how.width;
    if (how.stride == 0)
        return memcmp(next, memory, size) == 0;
    for (size_t at = how.offset; at < size; at += how.stride, next += how.width)
        if (how.width == sizeof(int) ? memcmp(next, memory + at, sizeof(int)) != 0
                                     : memcmp(next, memory + at, how.width) != 0)
            return false;
    return true;
}

void hpf_snapshots_take(hpf_inspection *inspection, const hpf_subject *subject, int thread) {
    const hpf_inspector_state *self = inspection->states[thread];
    for (int n = 0; n < inspection->input_count; n++) {
        const hpf_input *input = &subject->inspector->hpf_inputs[n];
        const hpf_array *array = subject->inputs[n];
        hpf_snapshot *snapshot = &self->snapshots[n];
        if (array && (!inspection->seen[n].has_snapshot || !is_dense(array)))
            continue;
        const hpf_range all =
            array ? slice_of_share(array, thread) : hull_of_loads(input, self->shared.hpf_reads[n]);
        if (!hpf_range_is_empty(all))
            HPF_PUSH(&snapshot->stretches, all);
        HPF_EACH(stretch, &snapshot->stretches)
            keep(&snapshot->bytes, pattern_of(input, array), *stretch);
    }
}

/* Stops at the first difference: the memory of later inputs may no longer exist. */
bool hpf_snapshots_hold(const hpf_inspection *inspection, const hpf_subject *subject, int thread) {
    for (int n = 0; n < inspection->input_count; n++) {
        const hpf_array *array = subject->inputs[n];
        const hpf_input_state *seen = &inspection->seen[n];
        if (array && array->version == seen->stamp.version)
            continue;
        if (array && (!seen->has_snapshot || !is_dense(array)))
            return false;
        const hpf_snapshot *snapshot = &inspection->states[thread]->snapshots[n];
        /* A section that was not dense has no copy, and a move there and back takes its shadows away. */
        if (array && snapshot->stretches.count == 0 && !hpf_range_is_empty(slice_of_share(array, thread)))
            return false;
        const pattern how = pattern_of(&subject->inspector->hpf_inputs[n], array);
        const char *kept = snapshot->bytes.items;
        HPF_EACH(stretch, &snapshot->stretches)
            if (!matches(&kept, how, *stretch))
                return false;
    }
    return true;
}
