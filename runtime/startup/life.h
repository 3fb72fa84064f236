/* The steps of starting and ending a process. */
#ifndef HPF_LIFE_H
#define HPF_LIFE_H

/* Collective. How many threads are to run loops. */
int hpf_threads_choose(void);

/* Collective, processes on. From here on, an exit, abort or crash of any process ends the job. */
void hpf_ending_start(void);

/* In step. Parts from the other processes, before this one exits with `status`. exit and quick_exit do so by
 * themselves after the program's handlers, but for the latter, hpf_job.status must be set. */
void hpf_job_leave(int status);

/* Ends a failed job, keeping its output, without running the program's exit handlers. With `is_common`, and
 * outside parallel loops, it expects process 0 to do the same. */
_Noreturn void hpf_job_fail(bool is_common);
/* For a thread that is alone and whose program asks to exit. */
_Noreturn void hpf_job_exit_alone(int status);

/* Safe in a signal handler. Returns when the output so far is written and this process should be the one to
 * die, which makes the launcher end the job. */
void hpf_job_prepare_crash(void);
/* The same for a request to stop, which the launcher sends to all processes at once. */
void hpf_job_prepare_termination(void);

/* Installs the handlers of fatal signals. */
void hpf_signals_start(void);
/* For the handler of a fault at a global address, which passes its own return address. Ends the job with an
 * error that names the array, and the function and line that made the access. */
_Noreturn void hpf_stray_fail(const void *address, const void *handler_return);
/* Asks a process of this machine to write out its streams' buffers, and nothing after that. */
void hpf_signal_rescue(int process_id);

#endif
