/* The transport with processes off: there is one process, and it has no partners. */
#include "process/process.h"
#include "transport/transport.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void hpf_transport_start(void) {}
bool hpf_transport_meet(double seconds) { return (void)seconds, true; }
void hpf_transport_finish(void) {}
void hpf_transport_abort(int status) { _exit(status); }

int hpf_process_rank(void) { return 0; }
int hpf_process_count(void) { return 1; }
int hpf_node_process_count(void) { return 1; }
bool hpf_node_has_process_zero(void) { return true; }
void hpf_node_or(void *data, int size) { (void)data, (void)size; }

static _Noreturn void refuse(int partner) {
    hpf_fail_alone(NULL, "internal error: a message for process %d, with processes off", partner);
}

/* Always empty. */
struct hpf_messages {
    hpf_channel channel;
};

hpf_messages *hpf_messages_create(hpf_channel channel) {
    hpf_messages *messages = hpf_new(1, sizeof *messages);
    messages->channel = channel;
    return messages;
}

void hpf_messages_add_send(hpf_messages *messages, int to, const void *data, size_t size) {
    (void)messages, (void)data, (void)size;
    refuse(to);
}

void hpf_messages_add_receive(hpf_messages *messages, int from, void *data, size_t size) {
    hpf_messages_add_send(messages, from, data, size);
}

void hpf_messages_start(hpf_messages *messages) { (void)messages; }
bool hpf_messages_test(hpf_messages *messages) { return (void)messages, true; }
void hpf_messages_wait(hpf_messages *messages) { (void)messages; }
void hpf_messages_destroy(hpf_messages *messages) { free(messages); }

void hpf_send_receive(hpf_channel channel, int to, const void *out, size_t out_size, int from, void *in,
                      size_t in_size) {
    (void)channel;
    if (to != from || to > 0)
        refuse(to > from ? to : from);
    if (to == 0 && out_size > 0)
        memcpy(in, out, out_size < in_size ? out_size : in_size);
}

void hpf_post(hpf_channel channel, int to, const void *data, size_t size) {
    (void)channel, (void)data, (void)size;
    refuse(to);
}

bool hpf_probe(hpf_channel channel, int *from, size_t *size) {
    (void)channel;
    *from = -1;
    *size = 0;
    return false;
}

void hpf_notes_start(void) {}
void hpf_notes_finish(void) {}
void hpf_note_send(int note) { (void)note; }
int hpf_note_take(void) { return 0; }

void hpf_barrier(void) {}
void hpf_broadcast(void *data, size_t size, int root) { (void)data, (void)size, (void)root; }
int hpf_all_min(int value) { return value; }
void hpf_all_max(int64_t values[], int count) { (void)values, (void)count; }
void hpf_all_or(void *data, size_t size) { (void)data, (void)size; }
void hpf_all_or_start(void *data, size_t size) { (void)data, (void)size; }
bool hpf_all_or_test(void) { return true; }
void hpf_all_gather(void *all, const size_t sizes[], const size_t offsets[]) {
    (void)all, (void)sizes, (void)offsets;
}
void hpf_all_to_all_sizes(const size_t out[], size_t in[]) { in[0] = out[0]; }
