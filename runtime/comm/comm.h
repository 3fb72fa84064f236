/* The processes of the job, and the patterns in which they talk. Elements of arrays go by schedule.h.
 *
 * One thread calls at a time. Nothing here changes errno. In a job of one process, collectives do nothing. */
#ifndef HPF_COMM_H
#define HPF_COMM_H

#include "base/vector.h"
#include "process/unload.h"
#include "transport/transport.h"

/* world.c */

extern hpf_group hpf_world;
static inline int hpf_process_rank(void) { return hpf_world.rank; }
static inline int hpf_process_count(void) { return hpf_world.size; }

/* The processes that share this one's machine, itself included. */
int hpf_node_process_count(void);
bool hpf_node_has_process_zero(void);
/* Collective among them. Bitwise or, in place. */
void hpf_node_or(void *data, size_t size);

/* Collective. */
void hpf_world_start(void);
/* Waits until every process has called it, whatever messages and collectives are under way. Returns false if
 * that takes longer than `seconds`; only hpf_world_abort may follow then. */
bool hpf_world_barrier_within(double seconds);
void hpf_world_finish(void);
/* Local. Ends every process. */
_Noreturn void hpf_world_abort(int status);

/* For a program that calls MPI itself, with processes on. Both start MPI, which a job of one process does not
 * do by itself, and return what hpf_transport_thread_level and hpf_transport_program_handle do. */
int hpf_world_open_to_program(void);
int hpf_world_program_handle(bool is_alone);

/* patterns.c */

/* Messages between two processes on one channel arrive in order. */
typedef enum {
    HPF_CHANNEL_SCHEDULE,
    HPF_CHANNEL_WRITE_BACK,
    HPF_CHANNEL_MERGE,
    HPF_CHANNEL_REQUEST,
    HPF_CHANNEL_REPLY
} hpf_channel;

/* Blocking. Only the two processes need call it. Does nothing if they are the same, or if either is -1. */
void hpf_pass(int from, int to, void *data, size_t size);

/* For messages that the receiver does not expect. The first copies the data and returns at once. The second
 * returns whether one was waiting, which then replaces the buffer's contents. */
void hpf_post(hpf_channel channel, int to, const hpf_buffer *message);
bool hpf_take_post(hpf_channel channel, hpf_buffer *message);

/* The rest is collective. */

void hpf_barrier(void);
void hpf_broadcast(void *data, size_t size, int root);
int hpf_all_min(int value);
/* In place, of a few values. */
void hpf_all_max(int64_t values[], int count);
/* Bitwise or, in place. */
void hpf_all_or(void *data, size_t size);
/* The same without blocking, for several processes; one at a time. */
void hpf_all_or_start(uint64_t *word);
bool hpf_all_or_test(void);
/* Whether all have the same word. */
bool hpf_all_alike(uint64_t word);
/* The first process for which this holds, or their count if there is none. */
static inline int hpf_first_process(bool holds) {
    return hpf_all_min(holds ? hpf_world.rank : hpf_world.size);
}
/* If floating-point flags are watched, every process gets those that any has. */
void hpf_flags_unite(void);

/* Process p contributes sizes[p] bytes, which it has put at all + offsets[p]. */
void hpf_all_gather(void *all, const size_t sizes[], const size_t offsets[]);
/* The same for contributions that follow each other in `all`. `own` may lie anywhere, also in there. */
void hpf_all_gather_in_order(void *all, const void *own, const size_t sizes[]);
/* One item from each process, for the caller to free. */
void *hpf_all_gather_each(const void *own, size_t size);

/* Process 0 hands the bytes of each process to `take`, one process at a time. Frees the buffer. */
void hpf_collect(hpf_buffer own, void (*take)(const hpf_buffer *bytes, void *context), void *context);

/* A message of any size from each process to each. It starts as zeros, and gets the messages for process 0,
 * 1, ... in turn, which it borrows. Then it is started, and each process's message is taken once, in any
 * order. So nobody has to hold those of all. */
typedef struct {
    HPF_VECTOR(size_t) out, in; /* sizes, by process */
    const void *own;
    hpf_messages *sends;
    hpf_buffer arrived;
} hpf_all_to_all;

void hpf_all_to_all_add(hpf_all_to_all *all, const void *data, size_t size);
void hpf_all_to_all_start(hpf_all_to_all *all);
/* Returns `to`, with the message. If that is NULL, returns where the message lies until the next is taken. */
const void *hpf_all_to_all_take(hpf_all_to_all *all, int from, void *to);
void hpf_all_to_all_end(hpf_all_to_all *all);

/* steps.c. Making sure that the processes are in step, once a file that was built with -fhpf-check has
 * started.
 *
 * Before anything that needs all of them, they compare what it is. Every comparison is the same collective
 * operation, so they meet even if they have diverged, and stop the run with a message instead of hanging. */

/* Collective, and nothing in a thread that is alone. `what` reads as "reading input". */
void hpf_steps_compare(const char *what, uint64_t detail);

/* Local. Sequential code touches a mapped element, as all processes must; the next comparison covers it. */
void hpf_steps_note_access(const hpf_site *site, uintptr_t address);

/* The gate before a collective: with processes on, stops the run unless the thread is in step. `what` names
 * the program's action, as "reading input". */
void hpf_require_in_step(const char *what);

void hpf_steps_unload(hpf_module library);

/* lag.c. Waiting for process 0 at the end of a failed job.
 *
 * Output needs no messages, so a slow reader or disk puts process 0 behind the others by any amount. They
 * must not take that for a sign that they have failed alone. A thread of process 0 therefore tells them of
 * the time that it spends writing. */

/* Collective. */
void hpf_lag_start(void);
void hpf_lag_finish(void);

/* Around a write that needs no message. The caller must not use MPI in between. Safe in a signal handler. */
bool hpf_lag_begin_write(void);
void hpf_lag_end_write(bool began);

/* Process 0 says that it has arrived. The others wait for that, for so many milliseconds besides its time
 * spent writing, and return whether it has. `is_alive` is called at short intervals. */
bool hpf_lag_await_zero(long milliseconds, void (*is_alive)(void));

/* all_reduce.c. Combining a buffer of each process into one result that all get, with the same bits, and in
 * the same order in every run. The caller does the arithmetic. */

/* The caller sets the fields down to `processes`, and the others to zero. */
typedef struct {
    char *result, *spare; /* `size` bytes each; they may change places */
    size_t size;
    size_t grain; /* a long buffer is cut at multiples of this; 0: never */
    int process, processes;

    int distance;      /* progress */
    size_t begin, end; /* see below */
} hpf_all_reduce;

/* Collective. Returns true when the bytes [begin, end) of `spare` are to be combined into those of `result`,
 * and false when `result` is final. A process sends at most 1 + 2 log2(processes) messages, which for a long
 * buffer with a grain hold less than three times its size. */
bool hpf_all_reduce_next(hpf_all_reduce *all);

#endif
