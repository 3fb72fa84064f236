/* Threads merge in order, and then processes by an all-reduce. */
#include "execute/merge.h"

/* Processors fetch cache lines in pairs. */
enum { SPACING = 128 };

void hpf_merge_trim(hpf_merge_tree *merge, size_t kept) {
    if (merge->slots.capacity > kept)
        HPF_FREE(&merge->slots);
}

void hpf_merge_start(hpf_merge_tree *merge, size_t size, int threads, int process, int processes) {
    size_t spacing = (size / SPACING + 1) * SPACING, needed = spacing * (size_t)(threads + (processes > 1));
    hpf_buffer_aligned(&merge->slots, needed);
    merge->spacing = spacing;
    merge->threads = threads;
    merge->next_thread = 1;
    merge->all = (hpf_all_reduce){.result = merge->slots.items,
                                  .spare = merge->slots.items + spacing * (size_t)threads,
                                  .size = size,
                                  .process = process,
                                  .processes = processes,
                                  .end = size};
}

bool hpf_merge_next(hpf_merge_tree *merge, void **into, void **from) {
    bool more = merge->next_thread < merge->threads;
    if (more) {
        *from = merge->slots.items + (size_t)merge->next_thread++ * merge->spacing;
    } else {
        more = hpf_all_reduce_next(&merge->all);
        *from = merge->all.spare;
    }
    *into = merge->all.result;
    return more;
}
