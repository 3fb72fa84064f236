/* Sends marks to the processes that keep their words. */
#include "collision/directory.h"
#include "process/process.h"
#include "transport/transport.h"
#include <stdlib.h>

static void exchange(hpf_marks *directory, const hpf_buffer lists[], uint64_t *lowest) {
    const int processes = hpf_process_count(), self = hpf_process_rank();
    size_t *out = hpf_new(2 * (size_t)processes, sizeof *out), *in = out + processes;
    hpf_messages *sends = hpf_messages_create(HPF_CHANNEL_MERGE);
    for (int p = 0; p < processes; p++) {
        out[p] = p == self ? 0 : lists[p].size;
        if (out[p] > 0)
            hpf_messages_add_send(sends, p, lists[p].bytes, out[p]);
    }
    hpf_all_to_all_sizes(out, in);
    hpf_messages_start(sends);
    hpf_buffer received = {0};
    for (int p = 0; p < processes; p++) {
        received.size = 0;
        if (in[p] > 0)
            hpf_send_receive(HPF_CHANNEL_MERGE, -1, NULL, 0, p, hpf_buffer_extend(&received, in[p]), in[p]);
        hpf_marks_add_all(directory, p == self ? &lists[p] : &received, lowest);
    }
    hpf_messages_wait(sends);
    hpf_messages_destroy(sends);
    hpf_buffer_destroy(&received);
    free(out);
}

void hpf_directory_merge(hpf_marks *directory, hpf_marks *const sets[], int count, bool is_divided,
                         uint64_t *lowest) {
    const int processes = is_divided ? hpf_process_count() : 1;
    hpf_buffer *lists = hpf_new((size_t)processes, sizeof *lists);
    for (int t = 0; t < count; t++) {
        hpf_marks_deal(sets[t], lists, processes);
        if (is_divided)
            exchange(directory, lists, lowest);
        else
            hpf_marks_add_all(directory, lists, lowest);
        for (int p = 0; p < processes; p++)
            lists[p].size = 0;
    }
    for (int p = 0; p < processes; p++)
        hpf_buffer_destroy(&lists[p]);
    free(lists);
}
