/* What the rest of the runtime asks of the accessors. */
#ifndef HPF_RUNTIME_ACCESS_H
#define HPF_RUNTIME_ACCESS_H

#include "base/base.h"
#include <hpf/loop.h>

/* Copy between plain memory and any address range, in bounded memory. In step they are collective, and every
 * process gets, or must hold, all the bytes; a write sends nothing. They also work in a loop. */
void hpf_range_read(void *to, const void *address, size_t size);
void hpf_range_write(void *address, const void *from, size_t size);
/* In step. As hpf_range_read, but only process 0 gets the bytes. */
void hpf_range_collect(void *to, const void *address, size_t size);

/* The accessors' part in one parallel loop. All three are called by the main thread, on all processes, for
 * every loop that is divided among the processors, and cost next to nothing if `serves` is false and the nest
 * has no roots and does not defer.
 *
 * If `serves` (the same on all processes), accessors may reach other processes' elements, which their owners
 * send on demand. A process answers while it is in an accessor and during hpf_access_finish, so between
 * begin and finish it must neither wait for another process nor call the transport. */
void hpf_access_begin(const hpf_nest *nest, bool serves);
/* Every thread of the team, the main one too, brackets its iterations with these. It is HPF_IN_LOOP in
 * between. */
void hpf_access_enter(int thread);
void hpf_access_leave(void);
/* After all threads' iterations: applies deferred stores, delivers stores to their owners, advances the
 * versions of arrays that accessors wrote, and shares the stores to plain memory. */
void hpf_access_finish(void);
/* The nanoseconds spent on sharing the roots' results in plain memory, as all processes estimate them. */
double hpf_access_combining(void);
/* After the last hpf_access_scatter. */
void hpf_access_end(void);

/* Local. The same three for a nest that is not divided: the calling thread runs all of it, either alone or in
 * step. They nest, in each other and in the above. A thread that runs a nest in step stays HPF_IN_STEP. */
void hpf_access_begin_undivided(const hpf_nest *nest);
void hpf_access_finish_undivided(void);
void hpf_access_end_undivided(void);

/* Implements hpf_loop_scatter for the calling thread's innermost nest, divided or not, after its finish. */
hpf_index hpf_access_scatter(int root, void **into, void **from);

/* The hook that drops shortcuts. Cached lines are keyed by an array's id and version, so they need no more.
 */
void hpf_access_drop_shortcuts(void);

/* The iterations of a nest with these levels. */
static inline double hpf_levels_volume(const hpf_level levels[], int depth) {
    double volume = 1;
    for (int level = 0; level < depth; level++)
        volume *= (double)levels[level].hpf_trips;
    return volume;
}

#endif
