/* Keeping plans from one run of a nest to the next. Main thread only.
 *
 * What is kept and what is dropped depends on nothing but what all processes know, since they must agree on
 * which buffers are still valid. */
#ifndef HPF_LOOP_CACHE_H
#define HPF_LOOP_CACHE_H

#include "loop/plan.h"

/* The plan for the nest as it is bound now, shared out for this process and with its buffers. It lasts until
 * the next call. */
hpf_plan *hpf_cache_find(const hpf_nest *nest, const hpf_target targets[], int home);

/* After the loop. Frees the buffers of the last plan found, if they are too large to keep on a guess. */
void hpf_cache_trim(void);

#endif
