/* A barrier in two halves, for a team. */
#include "loop/team.h"
#include "loop/copies.h"
#include "process/parallel.h"
#include "process/process.h"
#include <errno.h>
#include <hpf/region.h>
#include <hpf/watch.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#if HPF_THREADS
#include <omp.h>
#endif

enum { SPINS_BEFORE_YIELDING = 4000 };

/* How many meetings a follower has come to, or the leader has ended. Each is on cache lines of its own. */
typedef struct {
    atomic_ulong meetings;
    char unused[128 - sizeof(atomic_ulong)];
} counter;

static counter *counters;
static int size;

static _Thread_local struct {
    bool is_member, has_gathered;
    int number;
} self;

int hpf_team_begin(void) {
    if (hpf_thread_state() != HPF_IN_STEP)
        return 1;
    if (!counters) {
        const int saved = errno;
        size = hpf_thread_count();
        counters =
            memset(hpf_aligned_memory((size_t)size * sizeof *counters), 0, (size_t)size * sizeof *counters);
        errno = saved;
    }
    hpf_parallel_begin();
    return size;
}

void hpf_team_end(int threads) {
    if (threads > 1)
        hpf_parallel_end();
}

void hpf_team_enter(int threads) {
    if (threads == 1)
        return;
#if HPF_THREADS
    if (omp_get_num_threads() != threads)
        hpf_fail_alone(NULL, "OpenMP started %d threads instead of %d", omp_get_num_threads(), threads);
    self.number = omp_get_thread_num();
#endif
    hpf_parallel_enter();
    self.is_member = true;
    hpf_thread_lead_team(self.number == 0);
}

int hpf_team_leave(int threads) {
    if (threads == 1)
        return true;
    self.is_member = false;
    hpf_thread_lead_team(false);
    return self.number == 0;
}

bool hpf_team_is_member(void) { return self.is_member; }

bool hpf_team_follows(void) { return self.is_member && self.number > 0 && hpf_thread_state() != HPF_IN_LOOP; }

static unsigned long meetings_of(int thread) {
    return atomic_load_explicit(&counters[thread].meetings, memory_order_acquire);
}

static unsigned long advance(void) {
    const unsigned long next = meetings_of(self.number) + 1;
    atomic_store_explicit(&counters[self.number].meetings, next, memory_order_release);
    return next;
}

/* Yielding lets the awaited thread run where there are more threads than cores. */
static void await(int thread, unsigned long meeting) {
    for (long spins = 0; meetings_of(thread) != meeting; spins++)
        if (spins >= SPINS_BEFORE_YIELDING)
            sched_yield();
}

void hpf_team_wait(void) { await(0, advance()); }

int hpf_team_leads(void) { return !hpf_team_follows(); }

void hpf_team_share(void *variables, hpf_bytes bytes) {
    static const void *leaders;
    if (hpf_team_follows()) {
        hpf_team_wait();
        if (bytes == 0)
            return;
        memcpy(variables, leaders, bytes);
        hpf_team_wait();
        return;
    }
    for (int meeting = 0; meeting < (bytes > 0 ? 2 : 1); meeting++) {
        hpf_team_gather();
        leaders = variables;
        hpf_team_release();
    }
}

void hpf_team_gather(void) {
    if (!self.is_member)
        return;
    for (int thread = 1; thread < size; thread++)
        await(thread, meetings_of(0) + 1);
    self.has_gathered = true;
}

void hpf_team_release(void) {
    if (self.has_gathered)
        advance();
    self.has_gathered = false;
}
