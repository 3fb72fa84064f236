/* The indices that one coordinate owns of a cyclic dimension, under any alignment. Private to layout/. */
#ifndef HPF_COMB_H
#define HPF_COMB_H

#include "layout/axis.h"

/* The i in [0, extent) with (scale * i + offset) % period < width. `scale` and `offset` are in [0, period).
 */
typedef struct {
    hpf_index extent, scale, offset, period, width;
} hpf_comb;

hpf_comb hpf_comb_of(const hpf_axis *axis, hpf_dimension dimension, int coordinate);
/* How many of its indices are below `end`. */
hpf_index hpf_comb_count(hpf_comb comb, hpf_index end);
hpf_range hpf_comb_hull(hpf_comb comb);
/* The consecutive indices around one of its own that lie in the same block. */
hpf_range hpf_comb_tooth(hpf_comb comb, hpf_index index);
/* Appends a run for each block or for each phase of the period, whichever are fewer. */
void hpf_comb_runs(hpf_comb comb, hpf_runs *result);

#endif
