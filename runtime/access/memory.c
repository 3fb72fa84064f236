/* Ranges of mapped memory, and the mem functions on top of them, all in bounded memory. */
#include "access/access.h"
#include "access/accessor.h"
#include "array/acquire.h"
#include "array/copy.h"

enum { BULK_SIZE = 4096, PART_SIZE = 256 << 10 };

static bool in_arena(const void *address) { return HPF_PROCESSES && HPF_IN_ARENA(address); }

/* Bytes at any address. */
typedef struct {
    hpf_accessor *accessor;
    hpf_array *array; /* null for plain memory */
    size_t offset;
    /* In step, a large range goes past the cache. A small one goes through it: that spares a message for each
     * read, and keeps the array's lines valid after a write. So does any that a plain copy has part of. */
    bool is_bulk;
} range;

static range find_range(const void *address, size_t size) {
    if (!in_arena(address) || size == 0)
        return (range){0};
    hpf_accessor *accessor = hpf_accessor_for((uintptr_t)address);
    hpf_array *array = hpf_accessor_find(accessor, (uintptr_t)address, size)->array;
    if (array->copied_in > 0 && !accessor->in_loop)
        return (range){0};
    const hpf_index offset = (const char *)address - array->address;
    const bool is_bulk = !accessor->in_loop && (size >= BULK_SIZE || size == array->size) &&
                         !(hpf_copy_is_in_use(array) &&
                           hpf_copy_overlaps(array, (hpf_range){offset, offset + (hpf_index)size}));
    return (range){accessor, array, (size_t)offset, is_bulk};
}

void hpf_range_read(void *to, const void *address, size_t size) {
    const range from = find_range(address, size);
    if (from.is_bulk && size >= BULK_SIZE)
        hpf_shares_read(from.array, from.offset, to, size, true);
    else if (from.array)
        hpf_elements_read(from.accessor, (uintptr_t)address, to, size);
    else if (size > 0)
        memmove(to, address, size);
}

void hpf_range_collect(void *to, const void *address, size_t size) {
    char unwanted[BULK_SIZE];
    const range from = find_range(address, size);
    if (from.is_bulk)
        hpf_shares_read(from.array, from.offset, to, size, false);
    else if (from.array)
        for (size_t done = 0; done < size; done += BULK_SIZE)
            hpf_range_read(hpf_process_rank() == 0 ? (char *)to + done : unwanted,
                           (const char *)address + done, hpf_least(BULK_SIZE, size - done));
    else if (hpf_process_rank() == 0)
        hpf_range_read(to, address, size);
}

void hpf_range_write(void *address, const void *from, size_t size) {
    const range to = find_range(address, size);
    if (to.is_bulk) {
        hpf_image_copy(to.array, to.offset, HPF_TO_SECTION, from, size);
        hpf_commit(to.array);
    } else if (to.array)
        hpf_elements_write(to.accessor, (uintptr_t)address, from, size);
    else if (size > 0)
        memmove(address, from, size);
}

/* Sets each owned byte of the range: to the same byte of `source`, which lies alike, or else to `byte`. */
static void fill_locally(range to, size_t size, const hpf_array *source, int byte) {
    const size_t end = hpf_share_below(to.array, to.offset + size);
    for (size_t position = hpf_share_below(to.array, to.offset), part; position < end; position += part) {
        const hpf_reach reach = hpf_share_reach(to.array, position);
        part = hpf_least(reach.after, end - position);
        if (source)
            hpf_share_copy(source, position, HPF_FROM_SECTION, reach.memory, part);
        else
            memset(reach.memory, byte, part);
    }
    hpf_commit(to.array);
}

static bool lie_alike(range one, range other) {
    return one.array->layout == other.array->layout && one.array->element == other.array->element &&
           one.offset == other.offset;
}

static void move_in_parts(char *to, const char *from, size_t size) {
    HPF_AUTO char *buffer = hpf_resize(NULL, hpf_least(size, PART_SIZE), 1);
    const bool backwards = (uintptr_t)to - (uintptr_t)from < size;
    for (size_t done = 0, part; done < size; done += part) {
        part = hpf_least(PART_SIZE, size - done);
        const size_t start = backwards ? size - done - part : done;
        hpf_range_read(buffer, from + start, part);
        hpf_range_write(to + start, buffer, part);
    }
}

void *hpf_memmove(void *to, const void *from, size_t size) {
    if (!in_arena(to) && !in_arena(from))
        return memmove(to, from, size);
    const range target = find_range(to, size), source = find_range(from, size);
    if (to == from)
        return to;
    if (!target.array)
        hpf_range_read(to, from, size);
    else if (!source.array)
        hpf_range_write(to, from, size);
    else if (target.is_bulk && source.is_bulk && lie_alike(target, source))
        fill_locally(target, size, source.array, 0);
    else
        move_in_parts(to, from, size);
    return to;
}

void *hpf_memcpy(void *to, const void *from, size_t size) { return hpf_memmove(to, from, size); }

void *hpf_memset(void *to, int byte, size_t size) {
    const range target = find_range(to, size);
    if (!target.array)
        return memset(to, byte, size);
    if (target.is_bulk) {
        fill_locally(target, size, NULL, byte);
        return to;
    }
    char pattern[BULK_SIZE];
    memset(pattern, byte, hpf_least(size, sizeof pattern));
    for (size_t done = 0; done < size; done += sizeof pattern)
        hpf_range_write((char *)to + done, pattern, hpf_least(sizeof pattern, size - done));
    return to;
}

int hpf_memcmp(const void *one, const void *other, size_t size) {
    if ((!in_arena(one) && !in_arena(other)) || size == 0)
        return memcmp(one, other, size);
    const size_t room = hpf_least(size, PART_SIZE);
    HPF_AUTO char *buffer = hpf_resize(NULL, room, 2);
    int order = 0;
    for (size_t done = 0, part; done < size && order == 0; done += part) {
        part = hpf_least(room, size - done);
        hpf_range_read(buffer, (const char *)one + done, part);
        hpf_range_read(buffer + room, (const char *)other + done, part);
        order = memcmp(buffer, buffer + room, part);
    }
    return order;
}
