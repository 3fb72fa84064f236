/* The accesses that no shortcut served: each finds its memory, and leaves a shortcut for the next. */
#include "access/accessor.h"
#include "access/reduction.h"
#include "array/acquire.h"
#include <hpf/profile.h>

enum { ACCESSES_BETWEEN_POLLS = 32, MOST_QUIET_POLLS = 8, SERVING_REACH = 64 << 10, GREATEST_ALIGNMENT = 64 };

/* A poll is a call of MPI, which may give the core away. So polls become rare while nobody asks. */
static void poll_now_and_then(hpf_accessor *accessor) {
    if (++accessor->accesses_since_poll < (unsigned)ACCESSES_BETWEEN_POLLS << accessor->quiet_polls)
        return;
    accessor->accesses_since_poll = 0;
    accessor->quiet_polls = hpf_service_poll() ? 0 : hpf_least(accessor->quiet_polls + 1, MOST_QUIET_POLLS);
}

/* While others may be waiting for answers, shortcuts are short, so that a walk keeps coming here to poll. */
static hpf_reach reach_owned(const hpf_array *array, hpf_stretch stretch) {
    const hpf_reach reach =
        hpf_reach_limit(hpf_share_reach(array, stretch.position), stretch.before, stretch.after);
    return hpf_service_is_on() ? hpf_reach_limit(reach, SERVING_REACH, SERVING_REACH) : reach;
}

HPF_INLINE hpf_reach reach_to_load(hpf_accessor *accessor, uintptr_t address, size_t size) {
    hpf_recent *recent = hpf_accessor_find(accessor, address, size);
    hpf_array *array = recent->array;
    const size_t offset = address - recent->address;
    /* In step, the valid pages of a copy stand for the array, and any shortcut must stay on its side of them.
     */
    hpf_reach plain = {array->address + offset, offset, array->size - offset};
    if (array->copied_in > 0 ||
        (array->copy && !accessor->in_loop && hpf_acquire_byte(array, offset, false, &plain)))
        return plain;
    if (!accessor->in_loop && hpf_process_count() > 1)
        return hpf_replica_load(array, offset, size);
    poll_now_and_then(accessor);
    const hpf_stretch stretch = hpf_share_locate(array, offset);
    return stretch.owner == hpf_process_rank()
               ? hpf_reach_limit(reach_owned(array, stretch), plain.before, plain.after)
               : hpf_remote_load(accessor, recent, stretch, size);
}

void hpf_elements_read(hpf_accessor *accessor, uintptr_t address, void *to, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        const hpf_reach reach = reach_to_load(accessor, address + done, size - done);
        part = hpf_least(reach.after, size - done);
        memcpy((char *)to + done, reach.memory, part);
    }
}

char *hpf_buffer_like(hpf_buffer *buffer, uintptr_t address, size_t size) {
    HPF_RESERVE(buffer, size + GREATEST_ALIGNMENT);
    return buffer->items + (address - (uintptr_t)buffer->items) % GREATEST_ALIGNMENT;
}

static void *assemble(hpf_accessor *accessor, uintptr_t address, size_t size) {
    char *value = hpf_buffer_like(&accessor->assembly, address, size);
    hpf_elements_read(accessor, address, value, size);
    return value;
}

void *hpf_load_slowly(const volatile void *pointer, size_t size, const char *file, int line) {
    const uintptr_t address = (uintptr_t)pointer;
    if (!HPF_PROCESSES || size == 0)
        return (void *)pointer;
    HPF_PROFILE_BLOCK(file, line, "reading elements");
    hpf_accessor *accessor = hpf_accessor_for(address);
    const hpf_reach reach = reach_to_load(accessor, address, size);
    if (reach.after < size)
        return assemble(accessor, address, size);
    hpf_shortcut_add(accessor, accessor->shortcuts.hpf_loads, address, reach, NULL);
    return reach.memory;
}

/* Stores some of the bytes, and returns how many. */
static size_t store_part(hpf_accessor *accessor, uintptr_t address, const char *from, size_t size) {
    hpf_array *array = hpf_accessor_find(accessor, address, size)->array;
    const size_t offset = address - (uintptr_t)array->address;
    if (array->copied_in > 0) {
        memmove(array->address + offset, from, size);
        if (accessor->in_loop)
            hpf_notes_add_to_replica(address, size);
        return size;
    }
    hpf_reach reach;
    char *mirror;
    if (accessor->in_loop) {
        poll_now_and_then(accessor);
        accessor->written |= hpf_array_bit(array);
        const hpf_stretch stretch = hpf_share_locate(array, offset);
        if (stretch.owner != hpf_process_rank())
            return hpf_remote_store(accessor, array, stretch, from, size);
        reach = reach_owned(array, stretch);
        mirror = reach.memory;
    } else
        reach = hpf_replica_store(array, offset, &mirror);
    hpf_shortcut_add(accessor, accessor->shortcuts.hpf_stores, address, reach, mirror);
    size = hpf_least(size, reach.after);
    memcpy(reach.memory, from, size);
    if (mirror != reach.memory)
        memcpy(mirror, from, size);
    return size;
}

void hpf_elements_write(hpf_accessor *accessor, uintptr_t address, const void *from, size_t size) {
    for (size_t done = 0; done < size;)
        done += store_part(accessor, address + done, (const char *)from + done, size - done);
}

void hpf_store_slowly(int how, volatile void *pointer, const void *value, size_t size) {
    const uintptr_t address = (uintptr_t)pointer;
    if (how & HPF_DEFERRED) {
        hpf_scope_defer(how & ~HPF_DEFERRED, address, value, size);
    } else if (HPF_PROCESSES && HPF_IN_ARENA(address)) {
        hpf_elements_write(hpf_accessor_for(address), address, value, size);
    } else {
        memcpy((void *)pointer, value, size);
        if (how != HPF_DIRECT && hpf_thread_notes)
            hpf_notes_add(how - 1, address, size);
    }
}

void hpf_store_changes(int how, volatile void *address, const void *old, const void *new, size_t size) {
    const char *before = old, *after = new;
    for (size_t begin = 0, end; begin < size; begin = end + 1) {
        for (end = begin; end < size && before[end] != after[end];)
            end++;
        if (end > begin)
            hpf_store(how, (volatile char *)address + begin, after + begin, end - begin);
    }
}

void *hpf_load_coldly(const volatile void *pointer, size_t size) { return hpf_load(pointer, size, NULL, 0); }

void hpf_store_coldly(int how, volatile void *pointer, size_t word, size_t size) {
    const void *value = size > sizeof word ? (const void *)word : &word;
    if (hpf_store_is_plain(how, pointer, size))
        memcpy((void *)pointer, value, size);
    else
        hpf_store(how, pointer, value, size);
}
