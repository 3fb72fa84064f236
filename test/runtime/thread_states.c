/* The runtime tells the main thread in step from loops, and from threads that the program starts. */
// LAYOUTS: serial openmp:3 mpi:2 hybrid:2x2
#include "check.h"
#include <pthread.h>
#include <stdlib.h>

static void *run_own_thread(void *unused) {
    CHECK(hpf_thread_state() == HPF_OWN_THREAD);
    return unused;
}

static void run_iterations(int thread) {
    hpf_thread_enter_loop(thread);
    hpf_thread_enter_loop(0);
    hpf_thread_leave_loop();
    CHECK(hpf_thread_state() == HPF_IN_LOOP && hpf_thread_number() == thread);
    hpf_thread_leave_loop();
    CHECK(hpf_thread_number() == 0);
}

int main(void) {
    test_start();
    const char *setting = getenv("OMP_NUM_THREADS");
    CHECK(!setting || hpf_thread_count() == (HPF_THREADS ? atoi(setting) : 1));
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run_own_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
    run_iterations(2);
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
    {
        CHECK(hpf_thread_state() == HPF_OWN_THREAD);
        run_iterations(1);
    }
#pragma omp parallel num_threads(1)
    CHECK(hpf_thread_state() == HPF_IN_STEP);
#endif
    CHECK(hpf_thread_state() == HPF_IN_STEP);
    return 0;
}
