/* This process: its part in the job, its environment, and what its threads may do. */
#ifndef HPF_PROCESS_H
#define HPF_PROCESS_H

#include "base/vector.h"

/* Start-up and the ending of the job write this. */
typedef struct {
    pid_t id;       /* of this process, once it has started */
    int status;     /* with which it is exiting, as the others may not be */
    bool is_shared; /* it has started as one of several */
    bool has_ended; /* the processes have parted: the program has exited, and MPI is gone */
} hpf_job_state;
extern hpf_job_state hpf_job;

/* False before the start, and in the child of a fork. */
bool hpf_job_is_ours(void);
/* Whether this is one of several processes that have started and not parted. */
static inline bool hpf_job_is_shared(void) {
    return hpf_job.is_shared && !hpf_job.has_ended && hpf_job_is_ours();
}

/* The variables, one after another, each with its terminating null. */
typedef hpf_buffer hpf_environment;

hpf_environment hpf_environment_take(void);
/* Makes it this process's, and takes ownership. */
void hpf_environment_install(hpf_environment environment);
/* The value of a variable, or -1 if it is not set. Stops the run unless that is `kind`, as "a number". */
int hpf_environment_number(const char *name, const char *kind);
bool hpf_warnings_are_on(void);

/* Makes the calling thread the main one. */
void hpf_threads_start(int count);

/* Threads in each process that run parallel loops; fixed at start-up, and the same on all processes. */
int hpf_thread_count(void);

/* The caller's number in the parallel region that was started for a loop with so many threads. Stops the run
 * if OpenMP gave it another number of them. */
int hpf_thread_in_team(int threads, const hpf_site *at);

typedef enum {
    HPF_IN_STEP,   /* the main thread in sequential code: all processes do the same */
    HPF_IN_LOOP,   /* running iterations of a parallel loop */
    HPF_OWN_THREAD /* in a thread, or a parallel region of several threads, that the program started */
} hpf_state;

hpf_state hpf_thread_state(void);
static inline bool hpf_in_step(void) { return hpf_thread_state() == HPF_IN_STEP; }

/* Brackets a thread's iterations. `thread` is its number in the team. */
void hpf_thread_enter_loop(int thread);
void hpf_thread_leave_loop(void);
/* While set, the main thread stays in step although it is in a parallel region: the region is a team of ours.
 */
void hpf_thread_lead_team(bool leads);
/* While set, the main thread counts as one of the program's own: it runs an extrinsic function. The second
 * function is false in that function's loops and threads. */
void hpf_thread_stand_apart(bool apart);
bool hpf_thread_stands_apart(void);
/* The number given to hpf_thread_enter_loop, or 0 outside loops. */
int hpf_thread_number(void);

/* Gives threads that start from now on as much stack as the main thread has, or as it can give itself.
 * Does nothing with threads off, or if the user has chosen a size. */
void hpf_stacks_widen(bool to_hard_limit);

#endif
