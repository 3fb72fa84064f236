/* The steps of one run of a nest with an inspector, in order. Those that take a thread's number are for every
 * thread of the team. The others are collective, and for the main thread while the rest wait. */
#ifndef HPF_INSPECT_INSPECT_H
#define HPF_INSPECT_INSPECT_H

#include "loop/plan.h"

/* Before the nest is planned: moves the displaced arrays of its lookups back to the layouts that it was made
 * for. */
void hpf_inspect_restore_layouts(const hpf_nest *nest);
/* Returns false if the executor cannot run with this plan. The plan's shadows must have their widths.
 * `effort` is the nanoseconds that an inspection is expected to take, or 0. */
bool hpf_inspect_begin(const hpf_nest *nest, const hpf_plan *plan, const hpf_target targets[], double effort);

/* These two find an earlier inspection that still holds. The second returns false if there is none; */
void hpf_inspect_compare(int thread);
bool hpf_inspect_choose(void);
/* then the inspector runs, and these two follow. If the second returns false, all that is done once more. */
void hpf_inspect_keep_inputs(int thread);
bool hpf_inspect_build(void);

/* Fills the halos; sections may move. Returns false if the executor cannot run after all. */
bool hpf_inspect_gather(void);
/* What the thread's tiles carry: for the inspector until hpf_inspect_build, and then for the executor. */
hpf_indirection *hpf_inspect_enter(int thread);

/* After the executor: delivers its stores, and advances versions. */
void hpf_inspect_finish(void);
/* Implements hpf_loop_scatter. */
hpf_index hpf_inspect_scatter(int root, void **into, void **from);

/* The nanoseconds that the last executor's lookups add to its work; the same on all processes. */
double hpf_inspect_effort(void);

void hpf_inspections_unload(hpf_module library);

#endif
