/* How a job ends: together, or because one process cannot go on.
 *
 * A process that fails in step cannot know whether the others fail too. It stays quiet and waits for a while:
 * if process 0 has failed as well, that one reports and ends the job. If nothing happens, the process is on
 * its own, shows the message that it had withheld, and ends the job itself. */
#include "comm/comm.h"
#include "io/io.h"
#include "meter/slow.h"
#include "process/parallel.h"
#include "process/stopping.h"
#include "profile/profile.h"
#include "startup/life.h"
#include <hpf/watch.h>
#include <math.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

/* In milliseconds. */
enum {
    WAIT_FOR_OTHERS = 5000,
    WAIT_FOR_NEWS_OF_LAG = 2000,
    LET_ZERO_CATCH_UP = 200, /* it may still be printing what precedes the loop */
    LET_OUTPUT_DRAIN = 50,
    LET_EARLIER_ONES_SPEAK = 800
};

/* Process 0. Together, the two tell this job from all others. */
static struct {
    pid_t id;
    int64_t start;
} zero;

/* Not in the child of a library that forks, and not before the start or after the end. */
static bool is_in_job(void) { return HPF_PROCESSES && !hpf_job.has_ended && hpf_job_is_ours(); }

/* The launcher may kill the others without warning, so process 0 is told first where a signal can reach it.
 */
static void rescue_output(void) {
    hpf_files_rescue();
    if (hpf_process_rank() != 0) {
        hpf_pause(LET_ZERO_CATCH_UP);
        if (hpf_node_has_process_zero())
            hpf_signal_rescue(zero.id);
        else
            hpf_slurm_rescue();
    }
    if (hpf_process_count() > 1)
        hpf_pause(LET_OUTPUT_DRAIN);
}

/* Once any process is gone, Open MPI kills the rest, so the others give process 0 time to write. */
void hpf_job_prepare_termination(void) {
    hpf_files_rescue();
    if (is_in_job() && hpf_process_rank() != 0)
        hpf_pause(LET_ZERO_CATCH_UP);
}

/* MPI may be stuck, if a thread was inside it. */
static void limit_time_in_mpi(void) {
    signal(SIGALRM, SIG_DFL);
    alarm(WAIT_FOR_OTHERS / 1000);
}

static _Noreturn void abort_job(int status) {
    hpf_job_claim_ending();
    if (!is_in_job()) {
        fflush(NULL);
        _exit(status);
    }
    rescue_output();
    hpf_mpirun_release();
    limit_time_in_mpi();
    hpf_world_abort(status);
}

/* Leaves it to process 0 to end the job, if that one can be expected to fail in the same way. */
static void wait_for_zero(void) {
    if (hpf_process_rank() == 0)
        return;
    if (hpf_thread_state() == HPF_IN_LOOP) {
        if (hpf_files_may_lag())
            hpf_lag_await_zero(WAIT_FOR_NEWS_OF_LAG, limit_time_in_mpi);
        return;
    }
    if (hpf_in_step())
        hpf_lag_await_zero(WAIT_FOR_OTHERS, limit_time_in_mpi);
    else
        hpf_pause(WAIT_FOR_OTHERS);
    hpf_files_show_withheld();
}

static bool reaches_others(int status) {
    if (status == 0)
        return hpf_world_barrier_within(INFINITY);
    /* Process 0 says nothing if its own status is 0. */
    return hpf_world_barrier_within(
        (hpf_lag_await_zero(WAIT_FOR_OTHERS, NULL) ? WAIT_FOR_OTHERS : LET_ZERO_CATCH_UP) / 1000.0);
}

/* No process may end before process 0 has written everything, since the launcher may then kill the rest. */
void hpf_job_leave(int status) {
    if (!is_in_job())
        return;
    if (status == 0)
        hpf_steps_compare("exiting", 0);
    if (!reaches_others(status)) {
        hpf_files_show_withheld();
        abort_job(status);
    }
    hpf_slow_finish();
    hpf_profile_finish();
    hpf_job.has_ended = true;
    hpf_mpirun_release();
    hpf_world_finish();
}

static _Noreturn void end_job(int status, bool is_common) {
    if (is_common && is_in_job())
        wait_for_zero();
    abort_job(status);
}

void hpf_job_fail(bool is_common) { end_job(EXIT_FAILURE, is_common); }

void hpf_job_exit_alone(int status) {
    hpf_job_claim_ending();
    if (status % 256 == 0)
        hpf_fail(NULL,
                 "the program exits while other processors are at work, so its output may be incomplete");
    end_job(status, true);
}

/* The other processes may be computing, so they cannot be asked. But only one process of a machine can hold a
 * name in the abstract namespace, and it goes with that process. Nothing listens there. */
static bool is_first_of_machine(void) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "hpf-last-words-%d-%lld", (int)zero.id,
             (long long)zero.start);
    const int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return holder < 0 || bind(holder, (struct sockaddr *)&name, sizeof name) == 0 || errno != EADDRINUSE;
}

void hpf_last_words(void) {
    static _Thread_local bool speaks;
    if (speaks || hpf_in_step() || (hpf_thread_state() != HPF_IN_LOOP && !hpf_parallel_has_caller()))
        return;
    HPF_KEEP_ERRNO;
    speaks = true;
    /* Lower numbers usually have the earlier iterations, whose message the plain program gives. */
    const long threads = hpf_thread_count(), before = hpf_process_rank() * threads + hpf_omp_thread();
    hpf_pause(LET_EARLIER_ONES_SPEAK * before / (hpf_process_count() * threads));
    hpf_job_claim_ending();
    if (!hpf_job_is_shared())
        return;
    /* The first ends the job meanwhile, unless it needs an element of this process. */
    if (!is_first_of_machine())
        hpf_pause(2L * WAIT_FOR_OTHERS);
    if (hpf_process_rank() == 0)
        return;
    wait_for_zero();
    rescue_output();
    hpf_files_take_over_output();
}

void hpf_job_prepare_crash(void) {
    if (!is_in_job())
        return;
    hpf_job_claim_ending();
    wait_for_zero();
    rescue_output();
}

static void on_exit_call(int status, void *unused) {
    (void)unused;
    hpf_job.status = status;
}

static void on_quick_exit(void) { hpf_job_leave(hpf_job.status); }

void hpf_ending_start(void) {
    zero.id = hpf_job.id = getpid();
    zero.start = hpf_nanoseconds_on(CLOCK_REALTIME);
    hpf_broadcast(&zero, sizeof zero, 0);
    on_exit(on_exit_call, NULL);
    at_quick_exit(on_quick_exit);
    hpf_signals_start();
    hpf_stopping_start(hpf_process_rank() == 0);
    hpf_lag_start();
    hpf_job.is_shared = hpf_process_count() > 1;
}

/* The program depends on this library, and this library on MPI. So this runs after the program's exit
 * handlers and destructors, and while MPI still works. */
__attribute__((destructor)) static void finish(void) {
    if (!HPF_PROCESSES && hpf_in_step()) {
        hpf_slow_finish();
        hpf_profile_finish();
    }
    if (!is_in_job())
        return;
    if (!hpf_in_step())
        hpf_job_exit_alone(hpf_job.status);
    fflush(NULL);
    hpf_job_leave(hpf_job.status);
}
