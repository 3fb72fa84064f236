/* The schedule that takes an array from one layout to another. */
#ifndef HPF_SCHEDULE_REMAP_H
#define HPF_SCHEDULE_REMAP_H

#include "layout/layout.h"
#include "schedule/schedule.h"

/* A processor's elements under a layout: the one at positions (p0, p1, ...) is p0 * strides[0] + ... elements
 * from the base of its window. */
typedef struct {
    const hpf_layout *layout;
    const hpf_index *strides;
    int window;
} hpf_placement;

/* Adds the processor's part in copying the elements that both layouts have, which are of one rank. */
void hpf_schedule_remap(hpf_schedule *schedule, hpf_placement to, hpf_placement from, size_t element,
                        int processor);

/* Adds part number `part` of `parts` of each piece of `whole`. Running all parts, one after another, does
 * what the whole does, with smaller buffers. Partners' pieces must have equal counts on each axis. */
void hpf_schedule_part(hpf_schedule *schedule, const hpf_schedule *whole, int part, int parts);

#endif
