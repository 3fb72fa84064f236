/* Moving bytes within a group of processes: mpi*.c with processes on, single.c with them off. Only comm/
 * calls this.
 *
 * One thread calls at a time. Sizes may exceed 2^31. Errors stop the run. Nothing here changes errno. */
#ifndef HPF_TRANSPORT_H
#define HPF_TRANSPORT_H

/* Nothing that is sent in one group can be received in another. */
typedef struct {
    int rank, size;   /* this process's number in it, and how many there are */
    uintptr_t handle; /* 0 for a process on its own, without MPI */
} hpf_group;

/* Collective. The first returns a group of all processes, and the second destroys it. */
hpf_group hpf_transport_start(void);
void hpf_transport_finish(hpf_group *all);
/* Local. Ends every process. */
_Noreturn void hpf_transport_abort(int status);

/* For a program that calls MPI itself: its level of thread support, and the Fortran handle of the
 * communicator of all processes, or of this one alone. */
int hpf_transport_thread_level(void);
int hpf_transport_program_handle(bool is_alone);

/* A set of sends and receives on fixed buffers, which can be started again and again (persistent requests).
 * Messages between two processes with one tag arrive in order. */
typedef struct hpf_messages hpf_messages;
hpf_messages *hpf_messages_create(const hpf_group *group, int tag);
void hpf_messages_add(hpf_messages *messages, bool sends, int partner, const void *data, size_t size);
void hpf_messages_start(hpf_messages *messages);
/* Makes progress, and returns whether all are complete. */
bool hpf_messages_test(hpf_messages *messages);
void hpf_messages_wait(hpf_messages *messages);
/* Accepts NULL. The set must not be in flight. */
void hpf_messages_destroy(hpf_messages *messages);

/* Blocking. A partner of -1 skips that half. */
void hpf_group_send_receive(const hpf_group *group, int tag, int to, const void *out, size_t out_size,
                            int from, void *in, size_t in_size);

/* Copies the data and returns at once. */
void hpf_group_post(const hpf_group *group, int tag, int to, const void *data, size_t size);
/* The sender of a posted message that waits, or -1. Take it with hpf_group_send_receive. */
int hpf_group_probe(const hpf_group *group, int tag, size_t *size);

/* Notes are small positive numbers that process 0 sends to all others, without waiting and without memory of
 * its own, and that they need not take. Taking gives 0 if there is none. */
void hpf_group_notify(const hpf_group *group, int note);
int hpf_group_take_note(const hpf_group *group);

/* The rest is collective in the group. */

/* A new group of the same processes, or of those that share this one's machine. */
hpf_group hpf_group_create(const hpf_group *parent, bool is_for_node);
void hpf_group_destroy(hpf_group *group);

void hpf_group_barrier(const hpf_group *group);
/* A barrier that gives up after so many seconds; only hpf_transport_abort may follow then. */
bool hpf_group_barrier_within(const hpf_group *group, double seconds);
void hpf_group_broadcast(const hpf_group *group, void *data, size_t size, int root);

/* In place, of `count` values. */
typedef enum { HPF_OR_OF_BYTES, HPF_MIN_OF_INTS, HPF_MAX_OF_INT64S } hpf_combination;
void hpf_group_combine(const hpf_group *group, hpf_combination how, void *values, size_t count);
/* The or of one word, without blocking; one at a time. */
void hpf_group_or_start(const hpf_group *group, uint64_t *word);
bool hpf_group_or_test(void);

/* Process p contributes sizes[p] bytes, which it has put at all + offsets[p]. */
void hpf_group_gather(const hpf_group *group, void *all, const size_t sizes[], const size_t offsets[]);
/* Every process sends out[p] to process p and receives in[p]. */
void hpf_group_transpose(const hpf_group *group, const size_t out[], size_t in[]);

#endif
