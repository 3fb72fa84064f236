/* One call of the library: who takes part, and the memory that lasts until it ends. */
#ifndef HPF_LIBRARY_WORK_H
#define HPF_LIBRARY_WORK_H

#include "layout/layout.h"

typedef struct {
    const char *routine;
    hpf_site site;
    /* 0 of 1 where every process works for itself: when alone, or on small plain arrays. */
    int process, processes;
    int threads;
    bool has_sections; /* it has called hpf_acquire_all */
    int kept_errno;
    HPF_VECTOR(struct hpf_held) held; /* the latest last */
} hpf_work;

/* With `is_shared`, all processes take part if they are in step. */
hpf_work hpf_work_open(const char *routine, hpf_site site, bool is_shared);
/* Frees what the work still holds, and restores errno. */
void hpf_work_close(hpf_work *work);

/* Zeroed memory. hpf_work_free gives it back before the end, and accepts NULL. */
void *hpf_work_new(hpf_work *work, hpf_index count, size_t size);
void hpf_work_free(hpf_work *work, const void *memory);
/* Takes over a reference. */
const hpf_layout *hpf_work_keep(hpf_work *work, const hpf_layout *layout);

/* Threads work on stretches of elements that fit a buffer of this size on their stacks. */
typedef struct {
    _Alignas(64) char bytes[16 << 10];
} hpf_chunk;

static inline hpf_index hpf_chunk_length(size_t element) { return (hpf_index)(sizeof(hpf_chunk) / element); }

/* A loop over a range in stretches [at, at + count) of at most `length`. */
#define HPF_EACH_CHUNK(at, count, range, length)                                                             \
    for (hpf_index at = (range).begin, count; (count = hpf_min(length, (range).end - at)) > 0; at += count)

/* All threads if this many elements are worth starting them, else 1. */
int hpf_work_threads(const hpf_work *work, hpf_index elements);

/* Runs the task once for each of `threads` parts of [0, count), side by side. A task must not stop the run.
 */
typedef void hpf_task(void *context, int thread, hpf_range range);
void hpf_run_parts(int threads, hpf_index count, hpf_task *task, void *context);

/* Collective. Every process's `count` items in one array, in the order of the processes, who all know
 * `counts`; null stands for one item each. */
void *hpf_work_gather(hpf_work *work, const void *own, size_t size, const hpf_index counts[]);

/* Collective. Where each process's items start if all are laid end to end, and last their total. */
const hpf_index *hpf_work_cuts(hpf_work *work, hpf_index count);

static inline int hpf_cuts_holder(const hpf_index cuts[], int processes, hpf_index offset) {
    int low = 0;
    for (int span = processes; span > 1; span -= span / 2)
        low += cuts[low + span / 2] <= offset ? span / 2 : 0;
    return low;
}

/* Sending items to the processes that `owners` names; -1 drops an item. The first step is local, and returns
 * the items in the order of their owners, with a count for each. The second is collective, frees those items,
 * and returns what arrived, which comes from process p at [cuts[p], cuts[p + 1]). Both keep the items' order.
 */
typedef struct {
    char *items;
    size_t size;
    const hpf_index *cuts;
} hpf_buckets;

hpf_buckets hpf_buckets_fill(hpf_work *work, const void *items, size_t size, hpf_index count,
                             const int owners[]);
hpf_buckets hpf_buckets_send(hpf_work *work, hpf_buckets filled);

#endif
