/* Bringing the threads' partial results for one reduction array to the elements that they belong to. */
#ifndef HPF_ACCESS_SCATTER_H
#define HPF_ACCESS_SCATTER_H

#include "access/scope.h"

typedef struct hpf_scatter hpf_scatter;

/* Borrows the scopes of this process's threads. If the nest was `divided`, these calls are collective. */
hpf_scatter *hpf_scatter_create(const hpf_nest *nest, int root, hpf_scope scopes[], int scope_count,
                                bool divided);
/* As hpf_loop_scatter. */
hpf_index hpf_scatter_next(hpf_scatter *scatter, void **into, void **from);
/* The nanoseconds spent so far on sharing results in plain memory, as all processes estimate them. */
double hpf_scatter_effort(const hpf_scatter *scatter);
/* After hpf_scatter_next has returned 0. */
void hpf_scatter_destroy(hpf_scatter *scatter);

#endif
