/* What each thread of the process is doing. */
#include "process/parallel.h"
#include "process/process.h"

/* With threads off, this is present if the program uses OpenMP itself. */
extern int omp_in_parallel(void) __attribute__((weak)); /* NOLINT(readability-redundant-declaration) */

static int thread_count = 1;

static _Thread_local struct {
    bool is_main, leads_team, stands_apart;
    int loops; /* that it is in: a function called from a loop may hold another */
    int number;
} self;

static bool in_team(void) { return omp_in_parallel && omp_in_parallel(); }

void hpf_threads_start(int count) {
    self.is_main = true;
    thread_count = count;
    hpf_stacks_widen(false);
    hpf_parallel_start();
}

int hpf_thread_count(void) { return thread_count; }

hpf_state hpf_thread_state(void) {
    if (self.loops > 0)
        return HPF_IN_LOOP;
    return self.is_main && !self.stands_apart && (self.leads_team || !in_team()) ? HPF_IN_STEP
                                                                                 : HPF_OWN_THREAD;
}

void hpf_thread_enter_loop(int thread) {
    if (self.loops++ == 0)
        self.number = thread;
}

void hpf_thread_leave_loop(void) {
    if (--self.loops == 0)
        self.number = 0;
}

void hpf_thread_lead_team(bool leads) { self.leads_team = leads; }

void hpf_thread_stand_apart(bool apart) { self.stands_apart = apart; }

bool hpf_thread_stands_apart(void) { return self.stands_apart && self.loops == 0 && !in_team(); }

int hpf_thread_number(void) { return self.number; }

int hpf_thread_in_team(int threads, const hpf_site *at) {
    if (threads > 1 && hpf_omp_threads() != threads)
        hpf_fail_alone(at, "OpenMP started %d threads for the loop instead of %d", hpf_omp_threads(),
                       threads);
    return threads > 1 ? hpf_omp_thread() : 0;
}
