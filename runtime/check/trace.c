/* Notes the accesses of a thread's iterations, as walks. */
#include "check/trace.h"
#include "array/array.h"
#include <hpf/access.h>
#include <malloc.h>

static _Thread_local hpf_trace *innermost;

hpf_trace *hpf_trace_open(const hpf_claim *claim, bool is_divided, const void *stack) {
    hpf_trace *trace = hpf_new(1, sizeof *trace + (size_t)claim->hpf_depth * sizeof(hpf_index));
    trace->claim = claim;
    trace->outer = innermost;
    trace->is_resident = is_divided && claim->hpf_resident_depth > 0;
    trace->stack = (uintptr_t)stack;
    return innermost = trace;
}

void hpf_check_leave(const int *entered) {
    (void)entered;
    innermost = innermost->outer;
}

void hpf_trace_destroy(hpf_trace *trace) {
    if (!trace)
        return;
    HPF_FREE(&trace->walks);
    HPF_FREE(&trace->stray);
    free(trace);
}

const hpf_trace *hpf_trace_current(void) { return innermost; }

void hpf_check_iteration(int depth, hpf_index value) {
    innermost->indices[depth - 1] = value;
    innermost->depth = depth;
}

static bool is_private(const hpf_trace *trace, uintptr_t address, size_t size) {
    if (address < trace->stack && address >= (uintptr_t)__builtin_frame_address(0))
        return true;
    const size_t count = hpf_least(trace->private_count, HPF_PRIVATE_RANGES);
    for (size_t k = 0; k < count; k++)
        if (address >= trace->privates[k].address &&
            address + size <= trace->privates[k].address + trace->privates[k].size)
            return true;
    return false;
}

static hpf_trace *skip_traces(int count) {
    hpf_trace *trace = innermost;
    while (trace && count-- > 0)
        trace = trace->outer;
    return trace;
}

void *hpf_check_private(hpf_bytes address, hpf_bytes size, int skip) {
    for (hpf_trace *trace = skip_traces(skip); trace && size > 0; trace = trace->outer) {
        if (trace->claim->hpf_flags || is_private(trace, address, size))
            continue;
        const size_t slot = trace->private_count++ % HPF_PRIVATE_RANGES;
        trace->privates[slot].address = address;
        trace->privates[slot].size = size;
        *hpf_walks_add(&trace->walks, trace->claim) =
            (hpf_walk){.address = address, .size = size, .count = 1, .kind = HPF_WALK_PRIVATE};
    }
    return (void *)address;
}

void hpf_trace_release(void *block) {
    if (innermost && block)
        hpf_check_private((uintptr_t)block, malloc_usable_size(block), 0);
}

/* One access. */
typedef struct {
    const hpf_reference *by;
    uintptr_t address, origin;
    size_t size;
} access;

static int depth_of(const hpf_trace *trace, const hpf_reference *by) {
    return trace->claim->hpf_flags & HPF_CLAIM_FORALL && by->hpf_statement ? by->hpf_depth : trace->depth;
}

static void start_walk(hpf_walks *walks, const hpf_trace *trace, const access *one) {
    hpf_walk *walk = hpf_walks_add(walks, trace->claim);
    *walk = (hpf_walk){.address = one->address,
                       .origin = one->origin,
                       .size = one->size,
                       .reference = one->by,
                       .count = 1,
                       .statement = trace->claim->hpf_flags & HPF_CLAIM_FORALL ? one->by->hpf_statement : 0,
                       .kind = one->by->hpf_writes ? HPF_WALK_WRITE : HPF_WALK_READ,
                       .depth = depth_of(trace, one->by)};
    memcpy(walk->indices, trace->indices, (size_t)trace->claim->hpf_depth * sizeof(hpf_index));
}

/* Returns whether the walk now includes the access. */
static bool continue_walk(hpf_walk *walk, const hpf_trace *trace, const access *one) {
    const int last = walk->depth - 1;
    if (walk->reference != one->by || walk->size != one->size || walk->origin != one->origin ||
        walk->depth != depth_of(trace, one->by) || walk->count == UINT32_MAX ||
        HPF_IN_ARENA(walk->address) != HPF_IN_ARENA(one->address))
        return false;
    for (int level = 0; level < last; level++)
        if (walk->indices[level] != trace->indices[level])
            return false;
    const hpf_index distance = (hpf_index)(one->address - walk->address), latest = walk->count - 1,
                    advance = (hpf_index)((size_t)trace->indices[last] - (size_t)walk->indices[last]);
    if (distance == latest * walk->stride && advance == latest * walk->step)
        return true;
    if (walk->count == 1) {
        walk->stride = distance;
        walk->step = advance;
    } else if (distance - walk->stride != latest * walk->stride ||
               advance - walk->step != latest * walk->step) {
        return false;
    }
    walk->count++;
    return true;
}

static void note(hpf_trace *trace, const access *one) {
    size_t *end = &trace->open[(uintptr_t)one->by / sizeof *one->by % HPF_OPEN_WALKS];
    if (*end &&
        continue_walk((hpf_walk *)(trace->walks.items + *end - hpf_walk_size(trace->claim)), trace, one))
        return;
    if (is_private(trace, one->address, one->size))
        return;
    start_walk(&trace->walks, trace, one);
    *end = trace->walks.count;
}

/* An array counts as present all along the axes of the grid that none of its dimensions uses. */
static bool is_here(uintptr_t address) {
    const hpf_array *array = hpf_array_find((const void *)address);
    if (!array || array->copied_in > 0 || address - (uintptr_t)array->address >= array->size)
        return true;
    const hpf_layout *layout = array->layout;
    int coordinates[HPF_MAX_RANK];
    const bool in_grid =
        hpf_layout_coordinates(layout, HPF_PROCESSES ? hpf_process_rank() : hpf_thread_number(), coordinates);
    hpf_index rest = (hpf_index)((address - (uintptr_t)array->address) / array->element);
    for (int dim = layout->rank - 1; dim >= 0; rest /= layout->dims[dim--].extent) {
        const hpf_dimension *along = &layout->dims[dim];
        if (along->axis >= 0 &&
            (!in_grid || hpf_dim_owner(layout, dim, rest % along->extent) != coordinates[along->axis]))
            return false;
    }
    return true;
}

static void check_residence(hpf_trace *trace, access one) {
    if (trace->depth < trace->claim->hpf_resident_depth || hpf_thread_state() != HPF_IN_LOOP)
        return;
    if (is_here(one.address))
        one.address += one.size - 1;
    if (is_here(one.address))
        return;
    start_walk(&trace->stray, trace, &one);
    trace->is_resident = false;
}

void hpf_check_access(const hpf_reference *by, const volatile void *address, hpf_bytes size,
                      const volatile void *origin) {
    const access one = {by, (uintptr_t)address, (uintptr_t)origin, size};
    if (!address || size == 0)
        return;
    if (HPF_PROCESSES && !innermost && HPF_IN_ARENA(address))
        hpf_steps_note_access(&by->hpf_at, one.address);
    for (hpf_trace *trace = skip_traces(by->hpf_skip); trace; trace = trace->outer) {
        const int flags = trace->claim->hpf_flags;
        if (trace->is_resident)
            check_residence(trace, one);
        if (flags & HPF_CLAIM_FORALL ? by->hpf_statement && trace == innermost : !flags)
            note(trace, &one);
    }
}
