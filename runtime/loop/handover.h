/* Keeping plain copies and sections in agreement around a divided nest. The main thread calls these in step.
 */
#ifndef HPF_LOOP_HANDOVER_H
#define HPF_LOOP_HANDOVER_H

#include "loop/plan.h"

/* Local, for a plan that reaches arrays only through its views. Brings their sections up to date, and drops
 * the parts of their copies that it stores to. */
void hpf_hand_over_views(const hpf_plan *plan, const hpf_target targets[]);

/* For any plan. Returns whether it has called hpf_sections_take, which the caller must then undo. */
bool hpf_hand_over(const hpf_nest *nest, const hpf_plan *plan, const hpf_target targets[]);

#endif
