/* A barrier in two halves, for a team. */
#include "process/team.h"
#include "process/parallel.h"
#include "process/process.h"
#include <hpf/region.h>
#include <hpf/watch.h>

/* How many barriers a follower has come to, or the leader has ended. Each is on cache lines of its own. */
typedef struct {
    _Alignas(128) atomic_long barriers;
} counter;

static counter *counters;
static int size;

static _Thread_local struct {
    bool is_member, has_gathered;
    int number;
} self;

int hpf_team_begin(void) {
    if (!hpf_in_step())
        return 1;
    if (!counters) {
        size = hpf_thread_count();
        counters = hpf_new_aligned((size_t)size, sizeof *counters);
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
    self.number = hpf_thread_in_team(threads, NULL);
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

static long barriers_of(int thread) {
    return atomic_load_explicit(&counters[thread].barriers, memory_order_acquire);
}

static long advance(void) {
    const long next = barriers_of(self.number) + 1;
    atomic_store_explicit(&counters[self.number].barriers, next, memory_order_release);
    return next;
}

void hpf_team_wait(void) { hpf_await(&counters[0].barriers, advance()); }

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
    for (int barrier = 0; barrier < (bytes > 0 ? 2 : 1); barrier++) {
        hpf_team_gather();
        leaders = variables;
        hpf_team_release();
    }
}

void hpf_team_gather(void) {
    if (!self.is_member)
        return;
    for (int thread = 1; thread < size; thread++)
        hpf_await(&counters[thread].barriers, barriers_of(0) + 1);
    self.has_gathered = true;
}

void hpf_team_release(void) {
    if (self.has_gathered)
        advance();
    self.has_gathered = false;
}
