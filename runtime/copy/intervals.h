/* Sets of offsets, as sorted ranges that do not touch. */
#ifndef HPF_COPY_INTERVALS_H
#define HPF_COPY_INTERVALS_H

#include "loop/term.h"

/* All zeros is the empty set. */
typedef struct {
    hpf_range *items;
    size_t count, capacity;
} hpf_intervals;

void hpf_intervals_add(hpf_intervals *set, hpf_range range);
void hpf_intervals_remove(hpf_intervals *set, hpf_range range);
void hpf_intervals_destroy(hpf_intervals *set);

/* The first part of `within` that the set has, or that it lacks. Empty if there is none. */
hpf_range hpf_intervals_part(const hpf_intervals *set, hpf_range within);
hpf_range hpf_intervals_gap(const hpf_intervals *set, hpf_range within);

/* How many offsets of `within` the set lacks. */
hpf_index hpf_intervals_missing(const hpf_intervals *set, hpf_range within);

/* The longest range around the offset that the set has, or that it lacks; returns which. */
bool hpf_intervals_around(const hpf_intervals *set, hpf_index offset, hpf_range *result);

#endif
