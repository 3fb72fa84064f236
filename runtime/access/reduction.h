/* What threads hold back until the end of a nest: deferred stores and the partial results of array
 * reductions; and how those are brought to their elements. */
#ifndef HPF_ACCESS_REDUCTION_H
#define HPF_ACCESS_REDUCTION_H

#include "base/hash.h"
#include "comm/log.h"
#include "layout/runs.h"
#include <hpf/loop.h>

/* cells.c. One thread's partial results for a reduction array whose extent may be unknown. Cells exist in
 * small groups around the elements that the thread has updated, and never move. */

typedef struct hpf_cell_group hpf_cell_group;

/* All zeros is no cells. */
typedef struct {
    hpf_hash index;
    HPF_VECTOR(hpf_cell_group *) groups; /* in order of creation */
    size_t packed;                       /* how many of them hpf_cells_pack has passed */
} hpf_cells;

/* The cell for the element `offset` bytes from the root. A new one holds the identity. */
void *hpf_cells_find(hpf_cells *cells, const hpf_root *root, hpf_index offset);

/* Appends further cells that were asked for, with their offsets as places, until the log has `quota` bytes.
 * Returns whether any are left. */
bool hpf_cells_pack(hpf_cells *cells, const hpf_root *root, hpf_log *log, size_t quota);

void hpf_cells_destroy(hpf_cells *cells);

/* dense.c. One thread's partial results for a stretch of a reduction array, in memory of their own that never
 * moves.
 *
 * The stretch may reach beyond the array. But a cell that differs from the identity was updated, so its
 * element exists, and so do all between two such. Ranges are of the elements' addresses. */

/* The most bytes that a copy has, unless its thread has so many iterations that sparse cells would take more.
 */
enum { HPF_DENSE_LIMIT = 64 << 20 };

/* All zeros is an empty copy. */
typedef struct {
    hpf_dense way;
    char *room;   /* reserved addresses, which outlast a loop */
    size_t limit; /* what they were reserved for */
    size_t peak;  /* the largest size since they were reserved */
} hpf_dense_copy;

static inline hpf_range hpf_dense_addresses(const hpf_dense_copy *copy) {
    return (hpf_range){(hpf_index)copy->way.hpf_begin, (hpf_index)(copy->way.hpf_begin + copy->way.hpf_size)};
}

static inline char *hpf_dense_cell(const hpf_dense_copy *copy, uintptr_t address) {
    return (char *)(address + copy->way.hpf_shift);
}

/* Returns false if the system has no room. Only an empty copy may get a greater limit. */
bool hpf_dense_reserve(hpf_dense_copy *copy, size_t limit);
/* After hpf_dense_reserve. Adds cells that hold the identity, until the copy covers `range`. It must have
 * stayed within its limit until it was last trimmed, and may then grow to that size again. */
void hpf_dense_cover(hpf_dense_copy *copy, const hpf_root *root, hpf_range range);
/* Drops the cells at both ends that hold the identity. */
void hpf_dense_trim(hpf_dense_copy *copy, const hpf_root *root);
/* Moves cells from the front of the copy to the log, with their offsets from `base` as places, until the log
 * has `quota` bytes. Long stretches of the identity are left out. Returns whether any cells are left. */
bool hpf_dense_pack(hpf_dense_copy *copy, const hpf_root *root, uintptr_t base, hpf_log *log, size_t quota);
/* Empties the copy. Unless it was large, it keeps its memory for the next loop. */
void hpf_dense_clear(hpf_dense_copy *copy);

/* partial.c. One thread's partial results for one HPF_SCATTER root, and the choice of where each is kept: in
 * the array itself, in a dense copy, or in sparse cells. The choice depends only on the nest and on the
 * thread's own updates, so it is the same in every run. */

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
bool hpf_partial_open(hpf_partial_array *partial, const hpf_root *root, hpf_range range, double width,
                      hpf_dense *way);

/* As hpf_cells_pack, for results of both kinds. */
bool hpf_partial_pack(hpf_partial_array *partial, const hpf_root *root, hpf_log *log, size_t quota);

/* Forgets the results; see hpf_dense_clear. */
void hpf_partial_clear(hpf_partial_array *partial);

/* scope.c. What a thread holds back until the end of the nest that it is running. */

typedef struct {
    hpf_log deferred;                       /* places are addresses, and tags say how to store */
    HPF_VECTOR(hpf_partial_array) partials; /* for each root, once the thread has used an accumulator */
    char padding[64];                       /* keeps threads off each other's cache lines */
} hpf_scope;

/* The scope's partial results for a root of the nest. */
static inline hpf_partial_array *hpf_scope_partial(hpf_scope *scope, const hpf_nest *nest, int root) {
    return HPF_COVER(&scope->partials, nest->hpf_root_count) + root;
}

/* Keeps a store for the end of the calling thread's innermost nest. */
void hpf_scope_defer(int how, uintptr_t address, const void *value, size_t size);

/* scatter.c. Bringing the threads' partial results for one reduction array to the elements that they belong
 * to. */

typedef struct hpf_scatter hpf_scatter;

/* Borrows the scopes of this process's threads. If the nest was `divided`, these calls are collective. */
hpf_scatter *hpf_scatter_create(const hpf_nest *nest, int root, hpf_scope scopes[], int scope_count,
                                bool divided);
/* As hpf_loop_scatter. */
hpf_index hpf_scatter_next(hpf_scatter *scatter, void **into, void **from);
/* After hpf_scatter_next has returned 0. Returns the nanoseconds spent on sharing results in plain memory, as
 * all processes estimate them. */
double hpf_scatter_destroy(hpf_scatter *scatter);

#endif
