/* Groups of accumulator cells, found by the offset of their first element. */
#include "access/reduction.h"

enum { GROUP_SIZE = 32 };

struct hpf_cell_group {
    hpf_index offset;
    uint64_t used; /* a bit for each cell: the others' elements may not exist */
    _Alignas(max_align_t) char cells[];
};

static hpf_cell_group *add_group(hpf_cells *cells, const hpf_root *root, hpf_index offset) {
    hpf_cell_group *group = hpf_new(1, sizeof *group + GROUP_SIZE * root->hpf_element);
    group->offset = offset;
    hpf_fill(group->cells, GROUP_SIZE * root->hpf_element, root->hpf_identity, root->hpf_element);
    hpf_hash_set(&cells->index, (uint64_t)offset, group);
    return *HPF_PUSH(&cells->groups, group);
}

void *hpf_cells_find(hpf_cells *cells, const hpf_root *root, hpf_index offset) {
    const size_t element = root->hpf_element;
    const size_t number = (element & (element - 1)) == 0 ? (size_t)offset >> __builtin_ctzll(element)
                                                         : (size_t)hpf_floor_div(offset, (hpf_index)element);
    const size_t cell = number % GROUP_SIZE;
    const hpf_index first = offset - (hpf_index)(cell * element);
    hpf_cell_group *group = hpf_hash_find(&cells->index, (uint64_t)first);
    if (!group)
        group = add_group(cells, root, first);
    group->used |= (uint64_t)1 << cell;
    return group->cells + cell * element;
}

static void pack_group(const hpf_cell_group *group, size_t element, hpf_log *log) {
    for (uint64_t left = group->used; left;) {
        const size_t first = (size_t)__builtin_ctzll(left), count = (size_t)__builtin_ctzll(~(left >> first));
        hpf_log_append(log, 0, (uint64_t)group->offset + first * element, group->cells + first * element,
                       count * element);
        left &= UINT64_MAX << (first + count);
    }
}

bool hpf_cells_pack(hpf_cells *cells, const hpf_root *root, hpf_log *log, size_t quota) {
    while (cells->packed < cells->groups.count && log->buffer.count < quota)
        pack_group(cells->groups.items[cells->packed++], root->hpf_element, log);
    return cells->packed < cells->groups.count;
}

void hpf_cells_destroy(hpf_cells *cells) {
    HPF_EACH(group, &cells->groups)
        free(*group);
    HPF_FREE(&cells->groups);
    hpf_hash_clear(&cells->index);
    *cells = (hpf_cells){0};
}
