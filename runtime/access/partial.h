/* One thread's partial results for one HPF_SCATTER root, and the choice of where each is kept: in the array
 * itself, in a dense copy, or in sparse cells. The choice depends only on the nest and on the thread's own
 * updates, so it is the same in every run. */
#ifndef HPF_ACCESS_PARTIAL_H
#define HPF_ACCESS_PARTIAL_H

#include "access/cells.h"
#include "access/dense.h"

/* All zeros is no results. */
typedef struct {
    enum { HPF_PARTIAL_UNUSED, HPF_PARTIAL_IN_PLACE, HPF_PARTIAL_COPIED, HPF_PARTIAL_SPARSE } form;
    hpf_dense_copy dense;
    hpf_cells cells;     /* an element may have one of these, and a later one in `dense` */
    size_t limit;        /* on the bytes of `dense` */
    double updates;      /* the iterations, and what sparse cells have cost so far in the same terms */
    uintptr_t last_miss; /* the element that was last given a sparse cell */
    char padding[64];    /* keeps threads off each other's cache lines */
} hpf_partial_array;

/* Takes the form HPF_PARTIAL_COPIED, for a thread with about this many iterations. */
void hpf_partial_start_copy(hpf_partial_array *partial, double iterations, bool is_plain);

/* As hpf_accumulator and hpf_dense_open, once the form is chosen. */
void *hpf_partial_find(hpf_partial_array *partial, const hpf_root *root, uintptr_t address, hpf_dense *way);
bool hpf_partial_open(hpf_partial_array *partial, const hpf_root *root, hpf_addresses range, double width,
                      hpf_dense *way);

/* As hpf_cells_pack, for results of both kinds. */
bool hpf_partial_pack(hpf_partial_array *partial, const hpf_root *root, hpf_log *log, size_t quota);

/* Forgets the results; see hpf_dense_clear. */
void hpf_partial_clear(hpf_partial_array *partial);

#endif
