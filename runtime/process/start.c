/* Start-up. */
#include "array/array.h"
#include "diagnostics/profile.h"
#include "diagnostics/slow.h"
#include "io/io.h"
#include "process/launcher.h"
#include "process/life.h"
#include "process/slurm.h"
#include "transport/transport.h"
#include <errno.h>
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

/* The environment is taken before MPI adds to it. */
static void start_processes(void) {
    hpf_environment environment = hpf_environment_take();
    hpf_slurm_start();
    hpf_transport_start();
    hpf_environment_share(environment);
    hpf_files_start();
    hpf_ending_start();
    hpf_arena_start();
}

/* Present if the program uses MPI itself. */
extern int MPI_Init(int *, char ***) __attribute__((weak));

/* Without processes a program is like a plain one, which a user may well want to run many times over. */
static void warn_of_separate_jobs(void) {
    const char *task = getenv("SLURM_PROCID"), *wish = getenv("HPF_WARNINGS");
    if (task && strcmp(task, "0") == 0 && !MPI_Init && !(wish && strcmp(wish, "0") == 0) &&
        hpf_launcher_is_srun() && hpf_launcher_job_size() > 1)
        hpf_warn(NULL, "each of the %d tasks runs the whole program; to divide it, build with -mode=%s",
                 hpf_launcher_job_size(), HPF_THREADS ? "hybrid" : "mpi");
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
    else
        warn_of_separate_jobs();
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
