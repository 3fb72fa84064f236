/* A dense copy costs time for each of its bytes, and sparse cells for each update. So the copy grows over a
 * gap only as far as the thread's updates pay for. */
#include "access/reduction.h"

enum {
    FREE_BYTES = 16 << 10,
    BYTES_FOR_UPDATE = 32,
    UPDATES_FOR_MISS = 3,
    /* The copy grows by this much at least, and always takes in an element that is no further away. */
    MARGIN = 512,
    /* A large copy grows in longer steps, while they pay. */
    WIDE_MARGIN = 8 << 10,
    LARGE_COPY = 8 * WIDE_MARGIN
};

static const hpf_dense in_place = {.hpf_size = SIZE_MAX};

void hpf_partial_start_copy(hpf_partial_array *partial, double iterations, bool is_plain) {
    const double paid = BYTES_FOR_UPDATE * iterations, most = 64.0 * HPF_DENSE_LIMIT;
    partial->form = HPF_PARTIAL_COPIED;
    partial->updates = iterations;
    partial->limit =
        is_plain && paid > HPF_DENSE_LIMIT ? (size_t)(paid < most ? paid : most) : HPF_DENSE_LIMIT;
}

static bool try_to_cover(hpf_partial_array *partial, const hpf_root *root, hpf_range range, double updates) {
    const hpf_range old = hpf_dense_addresses(&partial->dense);
    const size_t size = (size_t)hpf_range_size(hpf_range_hull(old, range));
    const bool pays = size - (size_t)hpf_range_size(old) <= 2 * (size_t)MARGIN ||
                      (double)size <= FREE_BYTES + BYTES_FOR_UPDATE * updates;
    if (partial->form != HPF_PARTIAL_COPIED || hpf_range_is_empty(range) || size > partial->limit || !pays ||
        !hpf_dense_reserve(&partial->dense, partial->limit))
        return false;
    hpf_dense_cover(&partial->dense, root, range);
    return true;
}

static bool try_to_take_in(hpf_partial_array *partial, const hpf_root *root, hpf_index address) {
    const hpf_range wide = {address - WIDE_MARGIN, address + WIDE_MARGIN},
                    narrow = {address - MARGIN, address + MARGIN};
    return (partial->dense.way.hpf_size >= LARGE_COPY &&
            try_to_cover(partial, root, wide, partial->updates)) ||
           try_to_cover(partial, root, narrow, partial->updates);
}

void *hpf_partial_find(hpf_partial_array *partial, const hpf_root *root, uintptr_t address, hpf_dense *way) {
    if (partial->form == HPF_PARTIAL_IN_PLACE) {
        *way = in_place;
        return (void *)address;
    }
    /* Both sides of `a[k] = a[k] + 1` must get one cell, so a repeated miss stays a miss. */
    const bool is_dense =
        address - partial->dense.way.hpf_begin < partial->dense.way.hpf_size ||
        (address != partial->last_miss && try_to_take_in(partial, root, (hpf_index)address));
    *way = partial->dense.way;
    if (is_dense)
        return hpf_dense_cell(&partial->dense, address);
    partial->last_miss = address;
    partial->updates += UPDATES_FOR_MISS;
    return hpf_cells_find(&partial->cells, root, (hpf_index)(address - (uintptr_t)root->hpf_pointer));
}

bool hpf_partial_open(hpf_partial_array *partial, const hpf_root *root, hpf_range range, double width,
                      hpf_dense *way) {
    if (partial->form == HPF_PARTIAL_IN_PLACE) {
        *way = in_place;
        return true;
    }
    const bool is_covered = try_to_cover(partial, root, range, partial->updates * width);
    *way = partial->dense.way;
    return is_covered;
}

bool hpf_partial_pack(hpf_partial_array *partial, const hpf_root *root, hpf_log *log, size_t quota) {
    return hpf_dense_pack(&partial->dense, root, (uintptr_t)root->hpf_pointer, log, quota) ||
           hpf_cells_pack(&partial->cells, root, log, quota);
}

void hpf_partial_clear(hpf_partial_array *partial) {
    hpf_cells_destroy(&partial->cells);
    hpf_dense_clear(&partial->dense);
    *partial = (hpf_partial_array){.dense = partial->dense};
}
