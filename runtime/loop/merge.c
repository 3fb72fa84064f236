/* Threads merge in order, and then processes by an all-reduce. */
#include "loop/merge.h"
#include "loop/copies.h"
#include <stdlib.h>

/* Processors fetch cache lines in pairs. */
enum { SPACING = 128 };

void hpf_merge_trim(hpf_merge *merge, size_t kept) {
    if (merge->capacity <= kept)
        return;
    free(merge->slots);
    *merge = (hpf_merge){0};
}

void hpf_merge_start(hpf_merge *merge, size_t size, int threads, int process, int processes) {
    size_t spacing = (size / SPACING + 1) * SPACING, needed = spacing * (size_t)(threads + (processes > 1));
    if (needed > merge->capacity) {
        free(merge->slots);
        merge->slots = hpf_aligned_memory(needed);
        merge->capacity = needed;
    }
    merge->spacing = spacing;
    merge->threads = threads;
    merge->next_thread = 1;
    merge->all = (hpf_all_reduce){.result = merge->slots,
                                  .spare = merge->slots + spacing * (size_t)threads,
                                  .size = size,
                                  .process = process,
                                  .processes = processes,
                                  .end = size};
}

bool hpf_merge_next(hpf_merge *merge, void **into, void **from) {
    bool more = merge->next_thread < merge->threads;
    if (more) {
        *from = merge->slots + (size_t)merge->next_thread++ * merge->spacing;
    } else {
        more = hpf_all_reduce_next(&merge->all);
        *from = merge->all.spare;
    }
    *into = merge->all.result;
    return more;
}
