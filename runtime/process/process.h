/* The life of a process, and what its threads may do.
 *
 * The build defines HPF_PROCESSES and HPF_THREADS as 0 or 1: the mode's two switches. */
#ifndef HPF_PROCESS_H
#define HPF_PROCESS_H

#include <hpf/base.h>
#include <stdbool.h>
#include <stddef.h>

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

/* The gate before a collective: with processes on, stops the run unless the thread is in step. `what` names
 * the program's action, as "reading input". */
void hpf_require_in_step(const char *what);

/* Prints "file:line: error: ..." (`site` may be NULL) and ends the job with status 1, keeping the output so
 * far. hpf_fail is for an error that all processes find together, and prints once; it also serves a thread
 * that is alone. hpf_fail_alone is for one that this process may be the only one to find. */
_Noreturn void hpf_fail(const hpf_site *site, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void hpf_fail_alone(const hpf_site *site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* In step. Prints "file:line: warning: ..." once for each site. */
void hpf_warn(const hpf_site *site, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For the runtime's own memory: zeroed, or resized; they stop the run when there is none. */
void *hpf_new(size_t count, size_t size);
void *hpf_resize(void *old, size_t count, size_t size);

#endif
