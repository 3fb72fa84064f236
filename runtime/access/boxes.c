/* Boxes, and the tables through which threads reach their partial results for a table of rows. */
#include "base/base.h"
#include <hpf/scratch.h>
#include <malloc.h>

static size_t bytes_at(const hpf_box *box, int level) {
    const hpf_index *bytes = box->hpf_bytes_of[level];
    return bytes[1] > bytes[0] ? (size_t)(bytes[1] - bytes[0]) : 0;
}

static size_t entries_at(const hpf_box *box, int level) { return bytes_at(box, level) / sizeof(void *); }

hpf_box hpf_box_around(int depth, int count, const hpf_box *boxes) {
    hpf_box all = {0};
    bool is_first = true;
    for (const hpf_box *box = boxes; box < boxes + count; box++) {
        bool is_empty = false;
        for (int level = 0; level < depth; level++)
            is_empty |= bytes_at(box, level) == 0;
        for (int level = 0; level < depth && !is_empty; level++) {
            const hpf_index *own = box->hpf_bytes_of[level];
            hpf_index *hull = all.hpf_bytes_of[level];
            hull[0] = is_first || own[0] < hull[0] ? own[0] : hull[0];
            hull[1] = is_first || own[1] > hull[1] ? own[1] : hull[1];
        }
        is_first &= is_empty;
    }
    return all;
}

hpf_index hpf_block_size(const volatile void *block) { return (hpf_index)malloc_usable_size((void *)block); }

hpf_bytes hpf_rows_size(int depth, const hpf_box *all) {
    size_t size = bytes_at(all, depth - 1);
    for (int level = 0; level < depth - 1; level++)
        if (__builtin_mul_overflow(size, entries_at(all, level), &size))
            hpf_fail(NULL, "out of memory: a table in a reduction is too large to copy");
    return size;
}

hpf_bytes hpf_table_size(int depth, const hpf_box *all) {
    size_t total = 1, entries = 1;
    for (int level = 0; level < depth - 1; level++)
        total += entries *= entries_at(all, level);
    return total * sizeof(void *);
}

/* The room holds the entries of each level in turn, after one that stands for the pointer itself. */
void *hpf_table_over(int depth, const hpf_box *all, void *rows, void *room) {
    uintptr_t *entries = room;
    size_t count = 1;
    for (int level = 0; level < depth; level++) {
        const uintptr_t first = (uintptr_t)(level == depth - 1 ? rows : entries + count);
        for (size_t k = 0; k < count; k++)
            entries[k] = first + k * bytes_at(all, level) - (uintptr_t)all->hpf_bytes_of[level][0];
        entries += count;
        count *= level == depth - 1 ? 0 : entries_at(all, level);
    }
    return (void *)*(uintptr_t *)room;
}

void *hpf_table_cell(int depth, const hpf_box *all, const volatile void *table, hpf_bytes at) {
    const int level = depth - 1;
    const size_t length = bytes_at(all, level);
    char *row = level == 0 ? (char *)table
                           : *(char **)hpf_table_cell(level, all, table, at / length * sizeof(void *));
    return row + all->hpf_bytes_of[level][0] + at % length;
}
