/* From what a region says that it may touch to pages of arrays. */
#ifndef HPF_COPY_NEEDS_H
#define HPF_COPY_NEEDS_H

#include "copy/hold.h"
#include <hpf/region.h>

typedef struct {
    hpf_hold *holds; /* at most two for each array: what is read, and what is written */
    int count, capacity;
    uint64_t newest; /* the greatest id of any array, if the region may also touch newer ones; else 0 */
} hpf_wanted;

/* Local; any thread. Whether a glance shows that nothing is mapped. */
bool hpf_needs_are_plain(const hpf_region *region);

/* Local, in step. The result is the same on all processes, and stands until the next call. */
const hpf_wanted *hpf_needs_resolve(const hpf_region *region);

#endif
