/* Moving a sweep's arrays into blocks, for the time of the sweep, if they lie so that no pipeline can run. */
#ifndef HPF_SWEEP_BLOCKS_H
#define HPF_SWEEP_BLOCKS_H

#include "loop/plan.h"

/* Collective. Divides level 0 in blocks, and gives every written element to the process that writes it.
 * Returns false, and moves nothing, if that is not possible or would take longer than the sweep.
 * hpf_sweep_restore moves the arrays back. */
bool hpf_sweep_remap(const hpf_plan *plan, const hpf_nest *nest, const hpf_target targets[]);

#endif
