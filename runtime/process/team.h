/* The threads of a parallel region that spans a sequential loop and the nests in it. The leader, thread 0,
 * does what sequential code would; the others wait for it in between.
 *
 * OpenMP's own barrier enters the kernel each time, and has no halves between which one thread could work. */
#ifndef HPF_PROCESS_TEAM_H
#define HPF_PROCESS_TEAM_H

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Waits until another thread has counted so far. Yielding lets it run where there are more threads than
 * cores. */
static inline void hpf_await(const atomic_long *counter, long value) {
    enum { SPINS_BEFORE_YIELDING = 4000 };
    for (long spins = 0; atomic_load_explicit(counter, memory_order_acquire) < value; spins++)
        if (spins >= SPINS_BEFORE_YIELDING)
            sched_yield();
}

/* Whether this thread is in a team; and whether it is, but not as its leader. */
bool hpf_team_is_member(void);
bool hpf_team_follows(void);

/* A follower: waits until the leader has gathered the team and then released it. */
void hpf_team_wait(void);

/* The leader. Outside a team, both do nothing; a release does nothing unless the team is gathered. */
void hpf_team_gather(void);
void hpf_team_release(void);

#endif
