/* The transport with processes off. There is one process, so comm/ has no use for most of it. */
#include "base/base.h"
#include "transport/transport.h"
#include <unistd.h>

hpf_group hpf_transport_start(void) { return (hpf_group){.size = 1}; }
void hpf_transport_abort(int status) { _exit(status); }

static _Noreturn void refuse(void) { hpf_fail_alone(NULL, "internal error: a message, with processes off"); }

#pragma GCC diagnostic ignored "-Wunused-parameter"
void hpf_transport_finish(hpf_group *all) { refuse(); }
int hpf_transport_thread_level(void) { refuse(); }
int hpf_transport_program_handle(bool is_alone) { refuse(); }
hpf_messages *hpf_messages_create(const hpf_group *group, int tag) { refuse(); }
void hpf_messages_add(hpf_messages *messages, bool sends, int partner, const void *data, size_t size) {
    refuse();
}
void hpf_messages_start(hpf_messages *messages) { refuse(); }
bool hpf_messages_test(hpf_messages *messages) { refuse(); }
void hpf_messages_wait(hpf_messages *messages) { refuse(); }
void hpf_messages_destroy(hpf_messages *messages) {}
void hpf_group_send_receive(const hpf_group *group, int tag, int to, const void *out, size_t out_size,
                            int from, void *in, size_t in_size) {
    refuse();
}
void hpf_group_post(const hpf_group *group, int tag, int to, const void *data, size_t size) { refuse(); }
int hpf_group_probe(const hpf_group *group, int tag, size_t *size) { refuse(); }
void hpf_group_notify(const hpf_group *group, int note) { refuse(); }
int hpf_group_take_note(const hpf_group *group) { refuse(); }
hpf_group hpf_group_create(const hpf_group *parent, bool is_for_node) { refuse(); }
void hpf_group_destroy(hpf_group *group) { refuse(); }
void hpf_group_barrier(const hpf_group *group) { refuse(); }
bool hpf_group_barrier_within(const hpf_group *group, double seconds) { refuse(); }
void hpf_group_broadcast(const hpf_group *group, void *data, size_t size, int root) { refuse(); }
void hpf_group_combine(const hpf_group *group, hpf_combination how, void *values, size_t count) { refuse(); }
void hpf_group_or_start(const hpf_group *group, uint64_t *word) { refuse(); }
bool hpf_group_or_test(void) { refuse(); }
void hpf_group_gather(const hpf_group *group, void *all, const size_t sizes[], const size_t offsets[]) {
    refuse();
}
void hpf_group_transpose(const hpf_group *group, const size_t out[], size_t in[]) { refuse(); }
