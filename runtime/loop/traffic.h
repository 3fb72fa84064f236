/* The messages of a plan: filling shadows and buffers, unless they are still valid, and sending stores back.
 * All functions but the last two are collective, and called by the main thread. */
#ifndef HPF_LOOP_TRAFFIC_H
#define HPF_LOOP_TRAFFIC_H

#include "loop/plan.h"

/* Why a use travels, unless its window is still valid. */
hpf_intent hpf_use_intent(const hpf_use *use, const hpf_plan *plan);

/* Local; see handover.c. For a plan that reaches arrays only through its views. */
void hpf_acquire_views(const hpf_plan *plan, const hpf_target targets[]);
/* For any plan. Returns whether it has called hpf_acquire_all, so that hpf_commit_all must follow. */
bool hpf_acquire_nest(const hpf_nest *nest, const hpf_plan *plan, const hpf_target targets[]);

/* Local. Gives the arrays the shadows that the plan needs. */
void hpf_traffic_widen(const hpf_plan *plan, const hpf_target targets[]);
/* Widens shadows and starts to fill the windows. Returns whether hpf_traffic_wait must follow; that is the
 * same on all processes. Borrows the targets until hpf_traffic_return. */
bool hpf_traffic_fetch(hpf_plan *plan, const hpf_target targets[]);
void hpf_traffic_wait(hpf_plan *plan);
/* Delivers the stores that the plan's windows hold for other owners. */
void hpf_traffic_return(hpf_plan *plan);

/* Drops the schedules, after the process's share has changed or to free their buffers. */
void hpf_traffic_forget(hpf_plan *plan);
void hpf_traffic_destroy(hpf_plan *plan);

#endif
