/* Threads merge in order, and processes by recursive doubling, with the lower ranks on the left.
 *
 * If the number of processes is not a power of two, the first few pair up beforehand: the odd one of a pair
 * hands in its result, sits out the doubling, and is told the outcome. */
#include "loop/merge.h"
#include "loop/copies.h"
#include "transport/transport.h"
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
    *merge = (hpf_merge){.slots = merge->slots,
                         .capacity = merge->capacity,
                         .size = size,
                         .spacing = spacing,
                         .threads = threads,
                         .process = process,
                         .processes = processes,
                         .next_thread = 1,
                         .result = merge->slots,
                         .spare = merge->slots + spacing * (size_t)threads};
}

static void trade(const hpf_merge *merge, int to, int from, char *in) {
    hpf_send_receive(HPF_CHANNEL_MERGE, to, merge->result, merge->size, from, in, merge->size);
}

/* Returns true when `spare` holds the right operand for `result`, and false when `result` is final. */
static bool next_among_processes(hpf_merge *merge) {
    int self = merge->process, doubling = 1 << (31 - __builtin_clz((unsigned)merge->processes));
    int pairs = merge->processes - doubling;
    bool paired = self < 2 * pairs;
    if (merge->distance == 0) {
        merge->distance = 1;
        if (paired && self % 2 == 1) {
            trade(merge, self - 1, -1, NULL);
            trade(merge, -1, self - 1, merge->result);
            return false;
        }
        if (paired) {
            trade(merge, -1, self + 1, merge->spare);
            return true;
        }
    }
    if (merge->distance == doubling) {
        if (paired)
            trade(merge, self + 1, -1, NULL);
        return false;
    }
    int number = (paired ? self / 2 : self - pairs) ^ merge->distance;
    int partner = number < pairs ? 2 * number : number + pairs;
    merge->distance *= 2;
    trade(merge, partner, partner, merge->spare);
    if (partner < self) {
        char *left = merge->spare;
        merge->spare = merge->result;
        merge->result = left;
    }
    return true;
}

bool hpf_merge_next(hpf_merge *merge, void **into, void **from) {
    bool more = merge->next_thread < merge->threads;
    if (more) {
        *from = merge->slots + (size_t)merge->next_thread++ * merge->spacing;
    } else {
        more = next_among_processes(merge);
        *from = merge->spare;
    }
    *into = merge->result;
    return more;
}
