/* One thread's partial results for a reduction array whose extent may be unknown. Cells exist in small groups
 * around the elements that the thread has updated, and never move. */
#ifndef HPF_ACCESS_CELLS_H
#define HPF_ACCESS_CELLS_H

#include "access/hash.h"
#include "access/log.h"
#include <hpf/loop.h>

typedef struct hpf_cell_group hpf_cell_group;

/* All zeros is no cells. */
typedef struct {
    hpf_hash index;
    hpf_cell_group *first, *last; /* in order of creation */
    hpf_cell_group *unpacked;     /* the first that hpf_cells_pack has not passed */
} hpf_cells;

/* The cell for the element `offset` bytes from the root. A new one holds the identity. */
void *hpf_cells_find(hpf_cells *cells, const hpf_root *root, hpf_index offset);

/* Appends further cells that were asked for, with their offsets as places, until the log has `quota` bytes.
 * Returns whether any are left. */
bool hpf_cells_pack(hpf_cells *cells, const hpf_root *root, hpf_log *log, size_t quota);

void hpf_cells_destroy(hpf_cells *cells);

#endif
