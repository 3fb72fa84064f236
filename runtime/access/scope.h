/* What a thread holds back until the end of the nest that it is running. */
#ifndef HPF_ACCESS_SCOPE_H
#define HPF_ACCESS_SCOPE_H

#include "access/cells.h"
#include "access/log.h"
#include <hpf/loop.h>

typedef struct {
    hpf_log deferred; /* places are addresses, and tags say how to store */
    hpf_cells *cells; /* for each root, once the thread has used an accumulator */
    char padding[64]; /* keeps threads off each other's cache lines */
} hpf_scope;

/* Keeps a store for the end of the calling thread's innermost nest. */
void hpf_scope_defer(int how, uintptr_t address, const void *value, size_t size);

#endif
