/* What the threads of a region inherit from the main thread, and what they give back. */
#include "process/parallel.h"
#include "process/process.h"
#include <fenv.h>
#include <hpf/watch.h>
#include <pthread.h>
#include <stdatomic.h>

/* The other threads read this line in every region, so it changes only when it must. */
static struct {
    _Alignas(128) femode_t modes; /* rounding, traps, flush-to-zero */
    unsigned long generation;     /* advances when they have to drop their flags */
} inherited;

static _Thread_local struct {
    bool leads;
    unsigned long generation;
} self;
static atomic_int reported;

#if HPF_THREADS
static int depth; /* a test of a claim may have to run waiting nests first */
static bool was_dynamic, was_inactive;

/* GCC's OpenMP library would wait in the child for threads that only the parent has. */
static void dismiss_threads(void) { omp_pause_resource_all(omp_pause_soft); }

void hpf_parallel_start(void) {
    if (hpf_thread_count() > 1)
        pthread_atfork(dismiss_threads, NULL, NULL);
}

static void publish_modes(void) {
    femode_t modes;
    memset(&modes, 0, sizeof modes);
    fegetmode(&modes);
    if (self.leads && !hpf_watches(HPF_WATCH_FLAGS) && memcmp(&modes, &inherited.modes, sizeof modes) == 0)
        return;
    inherited.modes = modes;
    inherited.generation++;
    self.leads = true;
}

void hpf_parallel_begin(void) {
    if (hpf_thread_count() == 1)
        return;
    publish_modes();
    if (depth++ > 0)
        return;
    was_dynamic = omp_get_dynamic();
    was_inactive = omp_get_max_active_levels() == 0;
    if (was_dynamic)
        omp_set_dynamic(false);
    if (was_inactive)
        omp_set_max_active_levels(1);
}

void hpf_parallel_end(void) {
    if (hpf_thread_count() == 1 || --depth > 0)
        return;
    if (was_dynamic)
        omp_set_dynamic(true);
    if (was_inactive)
        omp_set_max_active_levels(0);
}

bool hpf_parallel_has_caller(void) { return omp_in_parallel() && depth > 0; }
#else
bool hpf_parallel_has_caller(void) { return false; }
void hpf_parallel_start(void) {}
void hpf_parallel_begin(void) {}
void hpf_parallel_end(void) {}
#endif

void hpf_parallel_enter(void) {
    if (self.leads || inherited.generation == 0)
        return;
    if (self.generation != inherited.generation && fetestexcept(FE_ALL_EXCEPT))
        feclearexcept(FE_ALL_EXCEPT);
    self.generation = inherited.generation;
    fesetmode(&inherited.modes);
}

bool hpf_parallel_has_news(void) {
    static unsigned long told;
    const bool is_new = told != inherited.generation || hpf_watches(HPF_WATCH_THREADS);
    told = inherited.generation;
    return is_new;
}

void hpf_parallel_report(void) {
    if (HPF_THREADS && hpf_watches(HPF_WATCH_FLAGS))
        reported |= fetestexcept(FE_ALL_EXCEPT);
}

void hpf_parallel_collect(void) {
    if (reported)
        fesetexcept(atomic_exchange(&reported, 0));
}
