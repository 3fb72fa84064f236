/* Moving bytes between processes: mpi.c with processes on, single.c with them off.
 *
 * One thread calls at a time. Sizes may exceed 2^31. Errors stop the run. Nothing here changes errno. */
#ifndef HPF_TRANSPORT_H
#define HPF_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void hpf_transport_start(void);
/* Waits until every process has called it, whatever messages and collectives are under way. Returns false if
 * that takes longer than `seconds`; only hpf_transport_abort may follow then. */
bool hpf_transport_meet(double seconds);
void hpf_transport_finish(void);
/* Local. Ends every process. */
_Noreturn void hpf_transport_abort(int status);

int hpf_process_rank(void);
int hpf_process_count(void);

/* The processes that share this one's machine, itself included. */
int hpf_node_process_count(void);
bool hpf_node_has_process_zero(void);
/* Collective among them. Bitwise or, in place, of a small buffer. */
void hpf_node_or(void *data, int size);

/* Messages between two processes on one channel arrive in order. */
typedef enum {
    HPF_CHANNEL_SCHEDULE,
    HPF_CHANNEL_WRITE_BACK,
    HPF_CHANNEL_MERGE,
    HPF_CHANNEL_REQUEST,
    HPF_CHANNEL_REPLY
} hpf_channel;

/* A set of sends and receives on fixed buffers, which can be started again and again (persistent requests).
 */
typedef struct hpf_messages hpf_messages;
hpf_messages *hpf_messages_create(hpf_channel channel);
void hpf_messages_add_send(hpf_messages *messages, int to, const void *data, size_t size);
void hpf_messages_add_receive(hpf_messages *messages, int from, void *data, size_t size);
void hpf_messages_start(hpf_messages *messages);
/* Makes progress, and returns whether all are complete. */
bool hpf_messages_test(hpf_messages *messages);
void hpf_messages_wait(hpf_messages *messages);
/* Accepts NULL. The set must not be in flight. */
void hpf_messages_destroy(hpf_messages *messages);

/* Blocking. A partner of -1 skips that half. */
void hpf_send_receive(hpf_channel channel, int to, const void *out, size_t out_size, int from, void *in,
                      size_t in_size);

/* Copies the data and returns at once. */
void hpf_post(hpf_channel channel, int to, const void *data, size_t size);
/* Whether a posted message waits; if so, take it with hpf_send_receive. */
bool hpf_probe(hpf_channel channel, int *from, size_t *size);

/* Notes are small positive numbers that process 0 sends to all others, without waiting, and that they need
 * not take. Starting and finishing are collective. Taking gives 0 if there is none. */
void hpf_notes_start(void);
void hpf_notes_finish(void);
void hpf_note_send(int note);
int hpf_note_take(void);

/* Collective. */
void hpf_barrier(void);
void hpf_broadcast(void *data, size_t size, int root);
int hpf_all_min(int value);
/* In place, of a few values. */
void hpf_all_max(int64_t values[], int count);
/* Bitwise or, in place. */
void hpf_all_or(void *data, size_t size);
/* The same, without blocking; one at a time. */
void hpf_all_or_start(void *data, size_t size);
bool hpf_all_or_test(void);
/* Process p contributes sizes[p] bytes, which it has put at all + offsets[p]. */
void hpf_all_gather(void *all, const size_t sizes[], const size_t offsets[]);
/* Every process sends out[p] to process p and receives in[p]. */
void hpf_all_to_all_sizes(const size_t out[], size_t in[]);

#endif
