/* What a thread holds back until the end of the nest that it is running. */
#ifndef HPF_ACCESS_SCOPE_H
#define HPF_ACCESS_SCOPE_H

#include "access/log.h"
#include "access/partial.h"
#include <hpf/loop.h>

typedef struct {
    hpf_log deferred;            /* places are addresses, and tags say how to store */
    hpf_partial_array *partials; /* for each root, once the thread has used an accumulator */
    int partial_count;
    char padding[64]; /* keeps threads off each other's cache lines */
} hpf_scope;

/* The scope's partial results for a root of the nest. */
hpf_partial_array *hpf_scope_partial(hpf_scope *scope, const hpf_nest *nest, int root);

/* Keeps a store for the end of the calling thread's innermost nest. */
void hpf_scope_defer(int how, uintptr_t address, const void *value, size_t size);

#endif
