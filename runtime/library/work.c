/* Memory, threads and collectives for the library's algorithms. */
#include "library/work.h"
#include "array/record.h"
#include "copy/hold.h"
#include "diagnostics/slow.h"
#include "process/flags.h"
#include "process/parallel.h"
#include "transport/transport.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct hpf_held {
    struct hpf_held *next;
    void *memory;
    size_t size;
    const hpf_layout *layout;
} held;

hpf_work hpf_work_open(const char *routine, hpf_site site, bool is_shared) {
    hpf_work work = {.routine = routine, .site = site, .processes = 1, .threads = 1, .kept_errno = errno};
    if (!hpf_in_step())
        return work;
    work.threads = hpf_thread_count();
    if (is_shared) {
        hpf_require_in_step(routine);
        hpf_slow_note_division(0);
        work.has_sections = HPF_PROCESSES;
        if (work.has_sections)
            hpf_sections_take();
        work.process = hpf_process_rank();
        work.processes = hpf_process_count();
    }
    return work;
}

static void hold(hpf_work *work, held item) {
    item.next = work->held;
    work->held = memcpy(hpf_new(1, sizeof item), &item, sizeof item);
}

static void release(held **link) {
    held *item = *link;
    *link = item->next;
    hpf_storage_destroy(item->memory, item->size);
    if (item->layout)
        hpf_layout_release(item->layout);
    free(item);
}

void hpf_work_close(hpf_work *work) {
    while (work->held)
        release(&work->held);
    if (work->has_sections)
        hpf_sections_leave();
    if (work->processes > 1)
        hpf_flags_unite();
    errno = work->kept_errno;
}

void *hpf_work_new(hpf_work *work, hpf_index count, size_t size) {
    held item = {0};
    if (__builtin_mul_overflow(count, size, &item.size) || !(item.memory = hpf_storage_create(item.size)))
        hpf_fail_alone(&work->site, "out of memory: '%s' needs %td times %zu bytes more", work->routine,
                       count, size);
    hold(work, item);
    return item.memory;
}

void hpf_work_free(hpf_work *work, const void *memory) {
    if (!memory)
        return;
    held **link = &work->held;
    while ((*link)->memory != memory)
        link = &(*link)->next;
    release(link);
}

const hpf_layout *hpf_work_keep(hpf_work *work, const hpf_layout *layout) {
    hold(work, (held){.layout = layout});
    return layout;
}

int hpf_work_threads(const hpf_work *work, hpf_index elements) {
    enum { WORTH_THREADS = 1 << 14 };
    return elements < WORTH_THREADS ? 1 : work->threads;
}

#if HPF_THREADS
/* Both OpenMP libraries have GCC's entry point, while a pragma would call that of the compiler at hand. */
void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
int omp_get_thread_num(void);
int omp_get_num_threads(void);

typedef struct {
    int parts;
    hpf_index count;
    hpf_task *task;
    void *context;
} team;

static void run_own_parts(void *data) {
    const team *all = data;
    hpf_parallel_enter();
    for (int part = omp_get_thread_num(); part < all->parts; part += omp_get_num_threads())
        all->task(all->context, part, hpf_part_of(all->count, part, all->parts));
    hpf_parallel_report();
}
#endif

void hpf_run_parts(int threads, hpf_index count, hpf_task *task, void *context) {
#if HPF_THREADS
    if (threads > 1) {
        hpf_parallel_begin();
        GOMP_parallel(run_own_parts, &(team){threads, count, task, context}, (unsigned)threads, 0);
        hpf_parallel_collect();
        hpf_parallel_end();
        return;
    }
#endif
    for (int part = 0; part < threads; part++)
        task(context, part, hpf_part_of(count, part, threads));
}

void *hpf_work_gather(hpf_work *work, const void *own, size_t size, const hpf_index counts[]) {
    size_t *sizes = hpf_new(2 * (size_t)work->processes, sizeof *sizes), *offsets = sizes + work->processes;
    size_t total = 0;
    for (int p = 0; p < work->processes; total += sizes[p++]) {
        offsets[p] = total;
        sizes[p] = counts ? (size_t)counts[p] * size : size;
    }
    char *all = hpf_work_new(work, 1, total);
    memcpy(all + offsets[work->process], own, sizes[work->process]);
    if (work->processes > 1)
        hpf_all_gather(all, sizes, offsets);
    free(sizes);
    return all;
}

const hpf_index *hpf_work_cuts(hpf_work *work, hpf_index count) {
    const hpf_index *counts = hpf_work_gather(work, &count, sizeof count, NULL);
    hpf_index *cuts = hpf_work_new(work, work->processes + 1, sizeof *cuts);
    for (int p = 0; p < work->processes; p++)
        cuts[p + 1] = cuts[p] + counts[p];
    hpf_work_free(work, counts);
    return cuts;
}

hpf_parcels hpf_parcels_wrap(hpf_work *work, const void *items, size_t size, hpf_index count,
                             const int owners[]) {
    /* Each owner's count starts two places on, so that dealing leaves the cuts behind. */
    hpf_index *cuts = hpf_work_new(work, work->processes + 2, sizeof *cuts);
    for (hpf_index i = 0; i < count; i++)
        cuts[owners[i] + 2] += owners[i] >= 0;
    for (int p = 2; p <= work->processes + 1; p++)
        cuts[p] += cuts[p - 1];
    char *sorted = hpf_work_new(work, cuts[work->processes + 1], size);
    for (hpf_index i = 0; i < count; i++) {
        if (owners[i] < 0)
            continue;
        char *to = sorted + cuts[owners[i] + 1]++ * size;
        if (size == sizeof(uint64_t))
            memcpy(to, (const uint64_t *)items + i, sizeof(uint64_t));
        else
            memcpy(to, (const char *)items + i * size, size);
    }
    return (hpf_parcels){sorted, size, cuts};
}

hpf_parcels hpf_parcels_send(hpf_work *work, hpf_parcels wrapped) {
    const size_t size = wrapped.size;
    size_t *out = hpf_new(2 * (size_t)work->processes, sizeof *out), *in = out + work->processes;
    for (int p = 0; p < work->processes; p++)
        out[p] = (size_t)(wrapped.cuts[p + 1] - wrapped.cuts[p]) * size;
    hpf_all_to_all_sizes(out, in);
    hpf_index *cuts = hpf_work_new(work, work->processes + 1, sizeof *cuts);
    for (int p = 0; p < work->processes; p++)
        cuts[p + 1] = cuts[p] + (hpf_index)(in[p] / size);
    char *arrived = hpf_work_new(work, cuts[work->processes], size);

    hpf_messages *messages = hpf_messages_create(HPF_CHANNEL_MERGE);
    for (int p = 0; p < work->processes; p++) {
        if (p != work->process && in[p] > 0)
            hpf_messages_add_receive(messages, p, arrived + cuts[p] * size, in[p]);
        if (p != work->process && out[p] > 0)
            hpf_messages_add_send(messages, p, wrapped.items + wrapped.cuts[p] * size, out[p]);
    }
    hpf_messages_start(messages);
    memcpy(arrived + cuts[work->process] * size, wrapped.items + wrapped.cuts[work->process] * size,
           in[work->process]);
    hpf_messages_wait(messages);
    hpf_messages_destroy(messages);
    free(out);
    hpf_work_free(work, wrapped.items);
    hpf_work_free(work, wrapped.cuts);
    return (hpf_parcels){arrived, size, cuts};
}
