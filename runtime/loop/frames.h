/* From plans to addresses: the base and the strides with which the counted body reaches a view. */
#ifndef HPF_LOOP_FRAMES_H
#define HPF_LOOP_FRAMES_H

#include "loop/plan.h"

/* Sets the frames of all uses for one run, or one round. Buffers and shadows must be in place. */
void hpf_plan_frames(const hpf_plan *plan, const hpf_target targets[]);

/* Whether the body, in the form that it has, can take several of these trips of a level in one tile. */
bool hpf_use_can_stride(const hpf_use *use, int level, hpf_run trips);

/* The window for a tile, which has a run of trips at each level. */
void hpf_use_window(const hpf_use *use, const hpf_frame *frame, const hpf_run tile[], hpf_window *window);

#endif
