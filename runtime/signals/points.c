/* How often the processes compare their notes of signals: every few milliseconds, where points are that
 * dense.
 *
 * They count the passes of each point, and agree on the next count whenever they compare. */
#include "array/acquire.h"
#include "process/parallel.h"
#include "signals/handlers.h"
#include <fcntl.h>
#include <hpf/chain.h>
#include <hpf/outside.h>
#include <hpf/region.h>
#include <poll.h>

enum {
    PERIOD = 5,       /* milliseconds between comparisons */
    INPUT_PERIOD = 20 /* and while process 0 waits for input */
};

/* A point may turn slow at any time, which delays a handler by at most so many passes. */
enum { MOST_CALLS = 16, MOST_STEPS = 64, MOST_TRIPS = 1024 };

typedef struct {
    int passes, interval;
    long last; /* when the processes last compared here, by this one's clock */
} pace;

static int own_threads;

void hpf_note_own_threads(int more) { own_threads += more; }
bool hpf_has_own_threads(void) { return own_threads != 0; }

static bool is_due(pace *p) { return ++p->passes >= p->interval; }

static void set_pace(pace *p, bool is_slow, int most) {
    p->interval = is_slow ? p->interval / 4 : p->interval < most ? 2 * p->interval + 1 : most;
    p->passes = 0;
    p->last = hpf_milliseconds();
}

static bool is_slow_here(const pace *p) { return hpf_milliseconds() - p->last > PERIOD; }

static void compare(pace *p, int most) { set_pace(p, hpf_handlers_run(is_slow_here(p)).is_flagged, most); }

#if HPF_THREADS
static bool is_in_team(void) { return omp_in_parallel(); }

/* Collective, for the leader. */
static bool has_any_signal(pace *p) {
    unsigned long words[] = {hpf_handlers_waiting(), is_slow_here(p)};
    hpf_all_or(words, sizeof words);
    set_pace(p, words[1], MOST_STEPS);
    return words[0];
}

/* The leader leaves the team for the handlers, whose parallel loops start threads of their own. */
static void run_beside_team(void) {
    const int threads = omp_get_num_threads(), levels = omp_get_max_active_levels();
    hpf_team_leave(threads);
    hpf_thread_lead_team(true);
    omp_set_max_active_levels(omp_get_active_level() + 1);
    hpf_handlers_run(false);
    omp_set_max_active_levels(levels);
    hpf_team_enter(threads);
}

static void pass_in_team(pace *p) {
    const bool leads = hpf_team_leads();
    if (leads && !hpf_handlers_may_run())
        return;
    bool has_signal = leads && is_due(p) && has_any_signal(p);
    hpf_team_share(&has_signal, sizeof has_signal);
    if (!has_signal)
        return;
    hpf_acquire_memory(HPF_ELEMENTS);
    if (leads)
        run_beside_team();
#pragma omp barrier
}
#else
static bool is_in_team(void) { return false; }
static void pass_in_team(pace *p) { (void)p; }
#endif

void hpf_signals_pass(int line, int kind) {
    static pace paces[256];
    pace *p = &paces[(unsigned)line % (sizeof paces / sizeof *paces)];
    if (kind == HPF_POINT_IN_TEAM && is_in_team())
        pass_in_team(p);
    else if (!(kind == HPF_POINT_GUESSED && hpf_has_own_threads()) && hpf_handlers_may_run() &&
             !is_in_team() && is_due(p))
        compare(p, kind == HPF_POINT_AMID_WORK || kind == HPF_POINT_IN_TEAM ? MOST_STEPS : MOST_TRIPS);
}

void hpf_signals_pass_call(bool has_arrived_at_zero) {
    static pace calls;
    if (has_arrived_at_zero || is_due(&calls))
        compare(&calls, MOST_CALLS);
}

static bool would_block(int descriptor) {
    const int flags = fcntl(descriptor, F_GETFL);
    return flags >= 0 && !(flags & O_NONBLOCK) && (flags & O_ACCMODE) != O_WRONLY &&
           poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, INPUT_PERIOD) <= 0;
}

bool hpf_signals_await_input(int descriptor) {
    const int kept_errno = errno;
    hpf_agreement agreed;
    do
        agreed = hpf_handlers_run(hpf_process_rank() == 0 && !would_block(descriptor));
    while (!agreed.is_flagged && !agreed.interrupts);
    errno = agreed.is_flagged ? kept_errno : EINTR;
    return agreed.is_flagged;
}
