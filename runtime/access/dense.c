/* A copy starts in the middle of its room, and grows both ways. */
#include "access/dense.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

/* BLOCK is a multiple of the size of any arithmetic type. */
enum { BLOCK = 256 };

static size_t room_size(size_t limit) { return (4 * limit / 8192 + 2) * 8192; }

static void release(hpf_dense_copy *copy) {
    if (copy->room)
        munmap(copy->room, room_size(copy->limit));
    *copy = (hpf_dense_copy){0};
}

bool hpf_dense_reserve(hpf_dense_copy *copy, size_t limit) {
    if (copy->limit >= limit)
        return true;
    release(copy);
    const int kept_errno = errno;
    void *room = mmap(NULL, room_size(limit), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room != MAP_FAILED) {
        copy->room = room;
        copy->limit = limit;
        madvise(room, room_size(limit), MADV_NOHUGEPAGE); /* a few cells would take two huge pages */
    }
    errno = kept_errno;
    return copy->room != NULL;
}

static void fill(char *cells, size_t size, const hpf_root *root) {
    enum { CACHED = 8192 };
    if (size > 0)
        memcpy(cells, root->hpf_identity, root->hpf_element);
    for (size_t done = root->hpf_element, part; done < size; done += part) {
        part = done < CACHED ? done : CACHED;
        memcpy(cells + done, cells, part < size - done ? part : size - done);
    }
}

static void set_addresses(hpf_dense_copy *copy, hpf_addresses range) {
    copy->way.hpf_begin = range.begin;
    copy->way.hpf_size = hpf_addresses_size(range);
}

void hpf_dense_cover(hpf_dense_copy *copy, const hpf_root *root, hpf_addresses range) {
    if (copy->way.hpf_size == 0) {
        /* A cell is aligned as its element is. */
        copy->way.hpf_shift =
            (uintptr_t)copy->room + room_size(copy->limit) / 2 - range.begin / BLOCK * BLOCK;
        copy->way.hpf_begin = range.begin;
    }
    const hpf_addresses old = hpf_dense_addresses(copy), all = hpf_addresses_hull(old, range);
    fill(hpf_dense_cell(copy, all.begin), old.begin - all.begin, root);
    fill(hpf_dense_cell(copy, old.end), all.end - old.end, root);
    set_addresses(copy, all);
    if (copy->peak < copy->way.hpf_size)
        copy->peak = copy->way.hpf_size;
}

/* Finds the cells that differ from the identity. */
typedef struct {
    const hpf_dense_copy *copy;
    size_t element;
    char identities[BLOCK];
} scanner;

static scanner scanner_for(const hpf_dense_copy *copy, const hpf_root *root) {
    scanner scan = {.copy = copy, .element = root->hpf_element};
    fill(scan.identities, BLOCK, root);
    return scan;
}

static bool is_blank(const scanner *scan, uintptr_t address, size_t size) {
    return memcmp(hpf_dense_cell(scan->copy, address), scan->identities, size) == 0;
}

/* Skips blocks, and then ever smaller halves of one. */
static hpf_addresses trimmed(const scanner *scan, hpf_addresses range) {
    for (size_t step = BLOCK; step >= scan->element; step /= 2) {
        while (hpf_addresses_size(range) >= step && is_blank(scan, range.begin, step))
            range.begin += step;
        while (hpf_addresses_size(range) >= step && is_blank(scan, range.end - step, step))
            range.end -= step;
    }
    return range;
}

void hpf_dense_trim(hpf_dense_copy *copy, const hpf_root *root) {
    const scanner scan = scanner_for(copy, root);
    set_addresses(copy, trimmed(&scan, hpf_dense_addresses(copy)));
}

bool hpf_dense_pack(hpf_dense_copy *copy, const hpf_root *root, uintptr_t base, hpf_log *log, size_t quota) {
    const scanner scan = scanner_for(copy, root);
    hpf_addresses left = hpf_dense_addresses(copy);
    while (!hpf_addresses_are_empty(left = trimmed(&scan, left)) && log->buffer.size < quota) {
        size_t size = 0;
        while (size + BLOCK <= hpf_addresses_size(left) && log->buffer.size + size < quota &&
               !is_blank(&scan, left.begin + size, BLOCK))
            size += BLOCK;
        if (size + BLOCK > hpf_addresses_size(left))
            size = hpf_addresses_size(left);
        const hpf_addresses run = trimmed(&scan, (hpf_addresses){left.begin, left.begin + size});
        hpf_log_append(log, 0, run.begin - base, hpf_dense_cell(copy, run.begin), hpf_addresses_size(run));
        left.begin += size;
    }
    set_addresses(copy, left);
    return copy->way.hpf_size > 0;
}

void hpf_dense_clear(hpf_dense_copy *copy) {
    copy->way = (hpf_dense){0};
    if (copy->peak > HPF_DENSE_LIMIT)
        release(copy);
}
