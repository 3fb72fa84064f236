/* What the loops ask of regions. The main thread calls these in step. */
#ifndef HPF_COPY_REGION_H
#define HPF_COPY_REGION_H

#include "loop/cost.h"

/* What is known about the earlier runs of the region's parallel form. */
hpf_loop_past *hpf_region_past(hpf_region *region);

/* Collective. Returns whether the region has been opened to run as written, and not at this cost. */
bool hpf_region_declines(hpf_region *region, const hpf_loop_cost *cost);

/* Several runs in a row have each needed a test for collisions, of so many nanoseconds. */
void hpf_region_note_tests(hpf_region *region, double cost);

#endif
