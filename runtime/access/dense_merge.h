/* Combining the dense copies that all threads of a divided nest have of one array in plain memory. */
#ifndef HPF_ACCESS_DENSE_MERGE_H
#define HPF_ACCESS_DENSE_MERGE_H

#include "access/scope.h"
#include "transport/all_reduce.h"

typedef struct {
    enum { HPF_MERGE_THREADS, HPF_MERGE_PROCESSES, HPF_MERGE_DONE } stage;
    const hpf_nest *nest;
    int root;
    hpf_scope *scopes, *next, *end; /* the threads', and those left to yield */

    /* With several processes, thread 0's copy grows to the hull of all, and takes in the others. */
    hpf_addresses hull;
    hpf_all_reduce all;
    void *memory; /* for the all-reduce to receive in */
} hpf_dense_merge;

/* Collective. Returns whether any process has results that will not be yielded: sparse cells, or copies that
 * have so little in common that gathering them moves fewer bytes. */
bool hpf_dense_merge_begin(hpf_dense_merge *merge, const hpf_nest *nest, int root, hpf_scope scopes[],
                           int scope_count);

/* Collective. As hpf_loop_scatter, but counts bytes. After 0, the copies that it has yielded are empty. */
size_t hpf_dense_merge_next(hpf_dense_merge *merge, void **into, void **from);

#endif
