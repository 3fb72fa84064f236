/* Finding two iterations that touch the same byte, although their claim forbids it. */
#ifndef HPF_OVERLAP_H
#define HPF_OVERLAP_H

#include "check/trace.h"

/* Walks, and the process that made them. Their addresses are this process's. */
typedef struct {
    const char *bytes;
    size_t size;
    int process;
} hpf_walk_list;

/* Access number `k` of a walk. */
typedef struct {
    const hpf_walk *walk;
    uint32_t k;
    int process;
} hpf_touch;

typedef struct {
    hpf_touch sides[2]; /* the one with the lower index first */
    uintptr_t address;
    int level; /* the outermost at which the iterations differ */
} hpf_overlap;

/* Local. Looks for the lowest address at which an access of this process is in conflict. Takes time in the
 * number of accesses, and memory in the number of walks. */
bool hpf_overlap_find(const hpf_claim *claim, const hpf_walk_list lists[], int count, hpf_overlap *result);

#endif
