/* Memory, threads and collectives for the library's algorithms. */
#include "library/work.h"
#include "array/acquire.h"
#include "meter/slow.h"
#include "process/parallel.h"

typedef struct hpf_held {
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
        work.has_sections = true;
        hpf_acquire_all();
        work.process = hpf_process_rank();
        work.processes = hpf_process_count();
    }
    return work;
}

static void release(const held *item) {
    hpf_storage_destroy(item->memory, item->size);
    hpf_layout_release(item->layout);
}

void hpf_work_close(hpf_work *work) {
    while (work->held.count > 0)
        release(&work->held.items[--work->held.count]);
    HPF_FREE(&work->held);
    if (work->has_sections)
        hpf_commit_all();
    if (work->processes > 1)
        hpf_flags_unite();
    errno = work->kept_errno;
}

void *hpf_work_new(hpf_work *work, hpf_index count, size_t size) {
    held item = {0};
    if (__builtin_mul_overflow(count, size, &item.size) || !(item.memory = hpf_storage_create(item.size)))
        hpf_fail_alone(&work->site, "out of memory: '%s' needs %td times %zu bytes more", work->routine,
                       count, size);
    return HPF_PUSH(&work->held, item)->memory;
}

void hpf_work_free(hpf_work *work, const void *memory) {
    if (!memory)
        return;
    size_t k = work->held.count - 1;
    while (work->held.items[k].memory != memory)
        k--;
    release(&work->held.items[k]);
    HPF_SPLICE(&work->held, k, 1, 0);
}

const hpf_layout *hpf_work_keep(hpf_work *work, const hpf_layout *layout) {
    return HPF_PUSH(&work->held, (held){.layout = layout})->layout;
}

int hpf_work_threads(const hpf_work *work, hpf_index elements) {
    enum { WORTH_THREADS = 1 << 14 };
    return elements < WORTH_THREADS ? 1 : work->threads;
}

#if HPF_THREADS
/* Both OpenMP libraries have GCC's entry point, while a pragma would call that of the compiler at hand. */
void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);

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
        all->task(all->context, part, hpf_range_part((hpf_range){0, all->count}, part, all->parts));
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
        task(context, part, hpf_range_part((hpf_range){0, count}, part, threads));
}

void *hpf_work_gather(hpf_work *work, const void *own, size_t size, const hpf_index counts[]) {
    HPF_AUTO size_t *sizes = hpf_new((size_t)work->processes, sizeof *sizes);
    size_t total = 0;
    for (int p = 0; p < work->processes; p++)
        total += sizes[p] = counts ? (size_t)counts[p] * size : size;
    char *all = hpf_work_new(work, 1, total);
    if (work->processes > 1)
        hpf_all_gather_in_order(all, own, sizes);
    else
        memcpy(all, own, total);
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

hpf_buckets hpf_buckets_fill(hpf_work *work, const void *items, size_t size, hpf_index count,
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
    return (hpf_buckets){sorted, size, cuts};
}

hpf_buckets hpf_buckets_send(hpf_work *work, hpf_buckets filled) {
    const size_t size = filled.size;
    hpf_all_to_all all = {0};
    for (int p = 0; p < work->processes; p++)
        hpf_all_to_all_add(&all, filled.items + filled.cuts[p] * size,
                           (size_t)(filled.cuts[p + 1] - filled.cuts[p]) * size);
    hpf_all_to_all_start(&all);
    hpf_index *cuts = hpf_work_new(work, work->processes + 1, sizeof *cuts);
    for (int p = 0; p < work->processes; p++)
        cuts[p + 1] = cuts[p] + (hpf_index)(all.in.items[p] / size);
    char *arrived = hpf_work_new(work, cuts[work->processes], size);
    /* Each starts with another sender, so that none has to serve all at once. */
    for (int k = 0; k < work->processes; k++) {
        const int from = (work->process + k) % work->processes;
        hpf_all_to_all_take(&all, from, arrived + cuts[from] * size);
    }
    hpf_all_to_all_end(&all);
    hpf_work_free(work, filled.items);
    hpf_work_free(work, filled.cuts);
    return (hpf_buckets){arrived, size, cuts};
}
