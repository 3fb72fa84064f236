/* What an inspector cannot do inline: longer traces, and slots away from the stretch that it last met. */
#include "array/share.h"
#include "inspect/inspection.h"
#include <limits.h>

enum { GROUP = 16, FIRST_SLOTS = 1024, LONG_TRACE = 256 << 10, ALLOWANCE = 16 << 20 };

/* A later subscript may be off by one as well. */
static hpf_index margin_of(const hpf_binding *binding) {
    return binding->flags & HPF_ROUNDED ? 2 * hpf_row_bytes(binding->array) : 0;
}

/* Sets the stretch of addresses that is known to lie in place before any is looked up. */
static void start_port(hpf_port *port, const hpf_lookup *lookup, const hpf_binding *binding,
                       bool keeps_slots) {
    /* In plain memory, a slot is the subscript. */
    if (!binding->array && lookup->hpf_root) {
        port->hpf_first_slot = INT_MIN;
        port->hpf_begin = (uintptr_t)lookup->hpf_root + (size_t)INT_MIN * lookup->hpf_unit;
        port->hpf_size = (size_t)UINT_MAX * lookup->hpf_unit;
    } else if (binding->array && !(binding->flags & HPF_REPLICATED) &&
               !hpf_has_window_per_thread(binding->flags) &&
               !(keeps_slots && hpf_has_slots(binding->flags))) {
        const hpf_range owned = hpf_owned_bytes(binding->array);
        const hpf_range inner = {owned.begin + margin_of(binding), owned.end - margin_of(binding)};
        port->hpf_begin = (uintptr_t)binding->array->address + (uintptr_t)inner.begin;
        port->hpf_size = (size_t)hpf_range_size(inner);
    }
}

/* Threads write all of this, and so must not share its cache lines. */
hpf_inspector_state *hpf_inspector_state_create(const hpf_subject *subject, int thread, bool keeps_slots) {
    const hpf_inspector *inspector = subject->inspector;
    const hpf_extent nothing = HPF_NO_EXTENT;
    hpf_inspector_state *self = hpf_new_aligned(1, sizeof *self);
    self->subject = subject;
    self->thread = thread;
    self->keeps_slots = keeps_slots;
    self->named = hpf_new_aligned(inspector->hpf_lookup_count, sizeof *self->named);
    self->ghosts = hpf_new_aligned(inspector->hpf_lookup_count, sizeof *self->ghosts);
    self->snapshots = hpf_new_aligned(inspector->hpf_input_count, sizeof *self->snapshots);
    self->shared =
        (hpf_indirection){true, false, hpf_new_aligned(inspector->hpf_lookup_count, sizeof(hpf_port)),
                          hpf_new_aligned(inspector->hpf_trace_count, sizeof(hpf_slot_trace)),
                          hpf_new_aligned(inspector->hpf_input_count, sizeof(hpf_extent))};
    for (int k = 0; k < inspector->hpf_input_count; k++)
        self->shared.hpf_reads[k] = nothing;
    for (int k = 0; k < inspector->hpf_lookup_count; k++)
        start_port(&self->shared.hpf_ports[k], &inspector->hpf_lookups[k], &subject->bindings[k],
                   keeps_slots);
    return self;
}

static size_t capacity_of(const hpf_slot_trace *trace) {
    return (uintptr_t)trace->hpf_end - (uintptr_t)trace->hpf_begin;
}

void hpf_inspector_state_forget_slots(hpf_inspector_state *state, const hpf_inspection *inspection) {
    for (int k = 0; k < inspection->trace_count; k++) {
        hpf_slot_trace *trace = &state->shared.hpf_traces[k];
        hpf_storage_destroy(trace->hpf_begin, capacity_of(trace));
        *trace = (hpf_slot_trace){0};
    }
    for (int k = 0; k < inspection->lookup_count; k++)
        hpf_ghosts_clear(&state->ghosts[k]);
}

void hpf_inspector_state_destroy(hpf_inspector_state *state, const hpf_inspection *inspection) {
    hpf_inspector_state_forget_slots(state, inspection);
    for (int k = 0; k < inspection->input_count; k++) {
        HPF_FREE(&state->snapshots[k].stretches);
        HPF_FREE(&state->snapshots[k].bytes);
    }
    for (int k = 0; k < inspection->lookup_count; k++)
        hpf_named_clear(&state->named[k]);
    free(state->named);
    free(state->shared.hpf_ports);
    free(state->shared.hpf_traces);
    free(state->shared.hpf_reads);
    free(state->ghosts);
    free(state->snapshots);
    free(state);
}

/* The bytes of indices and elements that the thread is known to use. */
static size_t size_of_data(const hpf_inspector_state *self) {
    const hpf_subject *subject = self->subject;
    size_t size = self->scattered_bytes;
    for (int k = 0; k < subject->inspector->hpf_lookup_count; k++)
        if (subject->bindings[k].array)
            size += subject->bindings[k].array->size / (size_t)hpf_process_count();
    for (int k = 0; k < subject->inspector->hpf_input_count; k++)
        if (subject->inputs[k])
            size += subject->inputs[k]->size / (size_t)hpf_process_count();
        else if (!hpf_extent_is_empty(self->shared.hpf_reads[k]))
            size += self->shared.hpf_reads[k].hpf_greatest - self->shared.hpf_reads[k].hpf_least;
    return size;
}

/* A trace must stay in proportion to the data: one over all pairs of elements would not fit in memory.
 * Large storage takes no memory until it is touched, so a long trace gets all that it may need at once. */
hpf_slot_trace hpf_trace_grow(hpf_indirection *mine, int number, int columns) {
    hpf_inspector_state *self = (hpf_inspector_state *)mine;
    hpf_slot_trace *trace = &mine->hpf_traces[number];
    const size_t used = (uintptr_t)trace->hpf_next - (uintptr_t)trace->hpf_begin;
    const size_t most = ALLOWANCE + (size_t)columns * sizeof(int) * size_of_data(self);
    self->failed |= used > most;
    if ((self->failed || !self->keeps_slots) && used > 0) {
        trace->hpf_next = trace->hpf_begin;
        return *trace;
    }
    const size_t capacity =
        (used < LONG_TRACE ? 4 * used : most + used) + (size_t)(columns + FIRST_SLOTS) * sizeof(int);
    int *slots = hpf_storage_require(capacity, "a trace of indices");
    if (used > 0)
        memcpy(slots, trace->hpf_begin, used);
    hpf_storage_destroy(trace->hpf_begin, capacity_of(trace));
    return *trace = (hpf_slot_trace){slots, slots + used / sizeof(int), slots + capacity / sizeof(int)};
}

/* Neighbors share an entry of the hash table, which keeps it small and mostly in the cache. */
static int *find_number(const hpf_ghosts *ghosts, size_t index) {
    const uintptr_t start = (uintptr_t)hpf_hash_find(&ghosts->groups, index / GROUP);
    return start ? ghosts->numbers.items + (start - 1) + index % GROUP : NULL;
}

size_t hpf_ghosts_add(hpf_ghosts *ghosts, hpf_ghost ghost) {
    int *number = find_number(ghosts, ghost.index);
    if (!number) {
        hpf_hash_set(&ghosts->groups, ghost.index / GROUP, (void *)(ghosts->numbers.count + 1));
        number = memset(HPF_EXTEND(&ghosts->numbers, GROUP), 0, GROUP * sizeof(int));
        number += ghost.index % GROUP;
    }
    if (*number > 0)
        return (size_t)*number - 1;
    HPF_PUSH(ghosts, ghost);
    *number = (int)ghosts->count;
    return ghosts->count - 1;
}

void hpf_ghosts_clear(hpf_ghosts *ghosts) {
    hpf_hash_clear(&ghosts->groups);
    HPF_FREE(&ghosts->numbers);
    HPF_FREE(ghosts);
}

/* The slots of the section that a thread uses in place. An accumulator has one thread for each. */
static hpf_range slots_in_place(const hpf_inspector_state *self, const hpf_binding *binding, size_t unit) {
    const hpf_section *section = &binding->array->section;
    const hpf_index count =
        (hpf_index)((size_t)(section->owned[0] * section->strides[0]) * binding->array->element / unit);
    if (!(binding->flags & HPF_ACCUMULATES))
        return (hpf_range){0, binding->flags & HPF_OLD ? 0 : count};
    return hpf_range_part((hpf_range){0, count}, self->thread, hpf_thread_count());
}

static int fail(hpf_inspector_state *self) {
    self->failed = true;
    return 0;
}

void hpf_name_slowly(hpf_indirection *mine, int number, hpf_bytes least, hpf_bytes greatest) {
    hpf_inspector_state *self = (hpf_inspector_state *)mine;
    const hpf_lookup *lookup = &self->subject->inspector->hpf_lookups[number];
    const hpf_binding *binding = &self->subject->bindings[number];
    const hpf_array *array = binding->array;
    if (!array || least > greatest)
        return;
    const hpf_index origin = (hpf_index)array->address, element = (hpf_index)array->element,
                    margin = margin_of(binding);
    const hpf_range all = {0, (hpf_index)array->size};
    hpf_range bytes = {(hpf_index)least - origin, (hpf_index)(greatest + lookup->hpf_unit) - origin};
    if (!hpf_range_holds(all, bytes)) {
        self->failed |= !(lookup->hpf_flags & (HPF_UNMASKED | HPF_ROUNDED)) || lookup->hpf_flags & HPF_TABLE;
        /* Under a mask, an end may be a number too large to convert, which says nothing about its side. */
        if (hpf_range_is_empty(bytes) || hpf_range_size(bytes) / hpf_row_bytes(array) > INT_MAX / 2 ||
            (margin > 0 && bytes.begin / margin < INT_MIN / 2))
            bytes = all;
    }
    bytes = hpf_range_meet(all, (hpf_range){bytes.begin - margin, bytes.end + margin});
    const hpf_port *own = &mine->hpf_ports[number];
    const hpf_range inner = {(hpf_index)own->hpf_begin - origin,
                             (hpf_index)(own->hpf_begin + own->hpf_size) - origin};
    hpf_named *named = &self->named[binding->group];
    if (bytes.begin < inner.begin)
        hpf_named_add(named, (hpf_range){bytes.begin / element, hpf_min(bytes.end, inner.begin) / element});
    if (bytes.end > inner.end)
        hpf_named_add(named, (hpf_range){hpf_max(bytes.begin, inner.end) / element, bytes.end / element});
}

int hpf_slot_slowly(hpf_indirection *mine, int number, hpf_bytes address) {
    hpf_inspector_state *self = (hpf_inspector_state *)mine;
    if (!self->keeps_slots) {
        hpf_name_slowly(mine, number, address, address);
        return 0;
    }
    const hpf_lookup *lookup = &self->subject->inspector->hpf_lookups[number];
    const hpf_binding *binding = &self->subject->bindings[number];
    const hpf_array *array = binding->array;
    hpf_ghosts *ghosts = &self->ghosts[binding->group];
    if (!array)
        return fail(self);
    const size_t offset = address - (uintptr_t)array->address, unit = lookup->hpf_unit;
    if (offset >= array->size)
        return lookup->hpf_flags & HPF_UNMASKED ? 0 : fail(self);
    const int *known = find_number(ghosts, offset / unit);
    if (known && *known > 0)
        return -*known;

    const hpf_stretch stretch = hpf_locate_in_processes(array, offset);
    if (stretch.owner == hpf_process_rank()) {
        const hpf_reach reach =
            hpf_reach_limit(hpf_share_reach(array, stretch.position), stretch.before, stretch.after);
        const hpf_index slot = (hpf_index)((size_t)(reach.memory - array->section.origin) / unit);
        const hpf_range near =
            hpf_range_meet(slots_in_place(self, binding, unit),
                           (hpf_range){slot - (hpf_index)(reach.before / unit),
                                       hpf_min(slot + (hpf_index)(reach.after / unit), INT_MAX)});
        if (near.begin <= slot && slot < near.end) {

            hpf_port *port = &mine->hpf_ports[number];
            port->hpf_first_slot = near.begin;
            port->hpf_begin = address - (size_t)(slot - near.begin) * unit;
            port->hpf_size = (size_t)hpf_range_size(near) * unit;
            return (int)slot;
        }
        if (slot >= INT_MAX)
            return fail(self);
    }
    if (ghosts->count >= (size_t)(INT_MAX / hpf_thread_count()))
        return fail(self);
    return ~(int)hpf_ghosts_add(ghosts, (hpf_ghost){offset / unit, stretch.position, stretch.owner, 0});
}

void hpf_input_note(hpf_indirection *mine, int number, const volatile void *address) {
    hpf_inspector_state *self = (hpf_inspector_state *)mine;
    hpf_ranges *stretches = &self->snapshots[number].stretches;
    const hpf_range read = {(hpf_index)address,
                            (hpf_index)address +
                                (hpf_index)self->subject->inspector->hpf_inputs[number].hpf_width};
    hpf_range *last = stretches->count > 0 ? &stretches->items[stretches->count - 1] : NULL;
    self->scattered_bytes += (size_t)hpf_range_size(read);
    if (last && last->begin <= read.begin && read.begin <= last->end)
        *last = hpf_range_hull(*last, read);
    else
        HPF_PUSH(stretches, read);
}
