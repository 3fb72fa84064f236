/* Start-up, and the hooks that join the layers. */
#include "access/access.h"
#include "base/hooks.h"
#include "check/trace.h"
#include "io/io.h"
#include "library/extrinsic.h"
#include "meter/slow.h"
#include "process/launcher.h"
#include "process/stopping.h"
#include "profile/profile.h"
#include "startup/life.h"
#include <fenv.h>
#include <hpf/chain.h>
#include <unistd.h>

static void release_block(void *block, bool frees) {
    hpf_trace_release(block);
    hpf_globals_release(block, frees);
}

static const hpf_hook_table hooks = {.end_job = hpf_job_fail,
                                     .rescue_output = hpf_files_rescue,
                                     .flush_deferred_loops = hpf_chain_flush,
                                     .drop_shortcuts = hpf_access_drop_shortcuts,
                                     .release_block = release_block};

/* The environment is taken before MPI adds to it. */
static void start_processes(void) {
    hpf_environment environment = hpf_environment_take();
    hpf_slurm_start();
    hpf_world_start();
    hpf_environment_share(environment);
    hpf_files_start();
    hpf_ending_start();
    hpf_arena_start();
}

/* Present if the program uses MPI itself. */
extern int MPI_Init(int *, char ***) __attribute__((weak));

/* Without processes a program is like a plain one, which a user may well want to run many times over. */
static void warn_of_separate_jobs(void) {
    const char *task = getenv("SLURM_PROCID");
    if (task && strcmp(task, "0") == 0 && !MPI_Init && hpf_warnings_are_on() && hpf_launcher_is_srun() &&
        hpf_launcher_job_size() > 1)
        hpf_warn(NULL, "each of the %d tasks runs the whole program; to divide it, build with -mode=%s",
                 hpf_launcher_job_size(), HPF_THREADS ? "hybrid" : "mpi");
}

static void start(void) {
    static bool started;
    if (started)
        return;
    started = true;
    hpf_hooks = hooks;
    HPF_KEEP_ERRNO;
    fenv_t kept_flags;
    feholdexcept(&kept_flags);
    if (HPF_PROCESSES)
        start_processes();
    else
        warn_of_separate_jobs();
    hpf_job.id = getpid();
    hpf_threads_start(hpf_threads_choose());
    hpf_profile_start();
    hpf_slow_start(hpf_process_rank(), hpf_process_count());
    fesetenv(&kept_flags);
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
