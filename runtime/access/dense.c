/* A copy starts in the middle of its room, and grows both ways. */
#include "access/reduction.h"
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
    HPF_KEEP_ERRNO;
    void *room = mmap(NULL, room_size(limit), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room != MAP_FAILED) {
        copy->room = room;
        copy->limit = limit;
        madvise(room, room_size(limit), MADV_NOHUGEPAGE); /* a few cells would take two huge pages */
    }
    return copy->room != NULL;
}

static void fill(char *cells, size_t size, const hpf_root *root) {
    hpf_fill(cells, size, root->hpf_identity, root->hpf_element);
}

static void set_addresses(hpf_dense_copy *copy, hpf_range range) {
    copy->way.hpf_begin = range.begin;
    copy->way.hpf_size = hpf_range_size(range);
}

void hpf_dense_cover(hpf_dense_copy *copy, const hpf_root *root, hpf_range range) {
    if (copy->way.hpf_size == 0) {
        /* A cell is aligned as its element is. */
        copy->way.hpf_shift = (uintptr_t)copy->room + room_size(copy->limit) / 2 - (range.begin & -BLOCK);
        copy->way.hpf_begin = range.begin;
    }
    const hpf_range old = hpf_dense_addresses(copy), all = hpf_range_hull(old, range);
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
static hpf_range trimmed(const scanner *scan, hpf_range range) {
    for (hpf_index step = BLOCK; step >= (hpf_index)scan->element; step /= 2) {
        while (hpf_range_size(range) >= step && is_blank(scan, range.begin, step))
            range.begin += step;
        while (hpf_range_size(range) >= step && is_blank(scan, range.end - step, step))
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
    hpf_range left = hpf_dense_addresses(copy);
    while (!hpf_range_is_empty(left = trimmed(&scan, left)) && log->buffer.count < quota) {
        hpf_index size = 0;
        while (size + BLOCK <= hpf_range_size(left) && log->buffer.count + size < quota &&
               !is_blank(&scan, left.begin + size, BLOCK))
            size += BLOCK;
        if (size + BLOCK > hpf_range_size(left))
            size = hpf_range_size(left);
        const hpf_range run = trimmed(&scan, (hpf_range){left.begin, left.begin + size});
        hpf_log_append(log, 0, run.begin - base, hpf_dense_cell(copy, run.begin), hpf_range_size(run));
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
