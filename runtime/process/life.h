/* The steps of starting and ending a process, for the files of process/ and io/. */
#ifndef HPF_LIFE_H
#define HPF_LIFE_H

#include "process/process.h"
#include <signal.h>

/* Collective. Makes the calling thread the main one, and settles hpf_thread_count. */
void hpf_threads_start(void);

/* Collective, processes on. From here on, an exit, abort or crash of any process ends the job. */
void hpf_ending_start(void);

/* Whether the processes have parted: the program has exited, and MPI is gone. */
bool hpf_job_has_ended(void);
/* Whether this is one of several processes that have started and not parted; the child of a fork is not. */
bool hpf_job_is_shared(void);
/* Whether this process is exiting with a status other than 0, as the others may not be. */
bool hpf_job_is_failing(void);

/* This process's own monotonic clock, and a sleep that no signal cuts short. Safe in a signal handler. */
long hpf_milliseconds(void);
void hpf_pause(long milliseconds);

/* In step. Parts from the other processes, before this one exits with `status`. exit and quick_exit do so by
 * themselves after the program's handlers, but the latter must be told the status. */
void hpf_job_leave(int status);
void hpf_job_note_status(int status);

/* Ends a failed job, keeping its output, without running the program's exit handlers. Outside parallel loops,
 * it expects process 0 to do the same. */
_Noreturn void hpf_job_end(int status);
/* The same, without waiting for the others. */
_Noreturn void hpf_job_abort(int status);
/* For a thread that is alone and whose program asks to exit. */
_Noreturn void hpf_job_exit_alone(int status);

/* Of the threads of a process that fail at the same time, this lets one pass; it may call again. */
void hpf_job_claim_ending(void);

/* Safe in a signal handler. Returns when the output so far is written and this process should be the one to
 * die, which makes the launcher end the job. */
void hpf_job_prepare_crash(void);
/* The same for a request to stop, which the launcher sends to all processes at once. */
void hpf_job_prepare_termination(void);

/* Installs the handlers of fatal signals. */
void hpf_signals_start(void);
bool hpf_signal_is_crash(int number);
/* What stands for SIG_DFL, and whether an action is such a stand-in. */
struct sigaction hpf_signal_default_action(int number);
bool hpf_signal_has_own_action(const struct sigaction *action);
/* For the handler of a fault at a global address, which passes its own return address. Ends the job with an
 * error that names the array, and the function and line that made the access. */
_Noreturn void hpf_stray_fail(const void *address, const void *handler_return);
/* Asks a process of this machine to write out its streams' buffers, and nothing after that. */
void hpf_signal_rescue(int process_id);

#endif
