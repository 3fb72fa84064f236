/* Start-up. */
#include "diagnostics/profile.h"
#include "diagnostics/slow.h"
#include "io/io.h"
#include "process/life.h"
#include "transport/transport.h"
#include <errno.h>
#include <fenv.h>

/* The environment is taken before MPI adds to it. */
static void start_processes(void) {
    hpf_environment environment = hpf_environment_take();
    hpf_transport_start();
    hpf_environment_share(environment);
    hpf_files_start();
    hpf_ending_start();
}

static void start(void) {
    static bool started;
    if (started)
        return;
    started = true;
    const int kept_errno = errno;
    fenv_t kept_flags;
    feholdexcept(&kept_flags);
    if (HPF_PROCESSES)
        start_processes();
    hpf_threads_start();
    hpf_profile_start();
    hpf_slow_start();
    fesetenv(&kept_flags);
    errno = kept_errno;
}

#if HPF_PROCESSES && HPF_THREADS
void hpf_this_object_must_be_linked_with_mode_hybrid(void) { start(); }
#elif HPF_PROCESSES
void hpf_this_object_must_be_linked_with_mode_mpi(void) { start(); }
#elif HPF_THREADS
void hpf_this_object_must_be_linked_with_mode_openmp(void) { start(); }
#else
void hpf_this_object_must_be_linked_with_mode_serial(void) { start(); }
#endif
