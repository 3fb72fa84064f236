/* Combining scatters. Values travel to the holders of their places in rounds of bounded size, and are
 * combined there in a fixed order, without atomics. Where the base is small, each thread first combines its
 * own. */
#include "library/arguments.h"
#include "numeric/operators.h"

enum { LEAST_ROUND = 1 << 16, LOCAL_ROUND = 1 << 18, STRETCH = 512 };

typedef struct {
    hpf_call *call;
    hpf_terms terms; /* without the mask */
    hpf_field mask, indices[HPF_MAX_RANK];
    hpf_field base; /* in line, once it is fetched */
    /* By thread: the first index that is out of range, if `dim` is not -1. */
    struct {
        int dim;
        int64_t index;
    } *faults;
    hpf_tally *tally;
    char *copies; /* of the base, one for each thread */

    /* One round: the values from position `first` on, and their offsets in the base, or negative numbers. */
    hpf_index first, count;
    int64_t *places;
    char *values;
} scatter;

/* At most STRETCH positions. The values get the base's type. */
static void read_stretch(const scatter *job, int thread, hpf_index at, hpf_index count, int64_t places[],
                         void *values) {
    hpf_chunk buffer, mask;
    const bool *selected = job->mask.name ? hpf_field_read(&job->mask, at, count, HPF_BOOL, &mask) : NULL;
    memset(places, 0, (size_t)count * sizeof *places);
    if (selected)
        hpf_select(sizeof *places, places, selected, places, &(int64_t){-1}, 0, count);
    for (int dim = 0; dim < job->base.rank; dim++) {
        const int64_t *indices = hpf_field_read(&job->indices[dim], at, count, HPF_INT64, &buffer);
        if (hpf_places_extend(places, job->base.dims[dim].extent, indices, count) ||
            job->faults[thread].dim >= 0)
            continue;
        hpf_index stray = 0;
        while (places[stray] != HPF_STRAY)
            stray++;
        job->faults[thread].dim = dim;
        job->faults[thread].index = indices[stray];
    }
    hpf_convert(job->base.type, values, job->terms.type, hpf_terms_read(&job->terms, at, count, &buffer),
                count);
}

/* Collective, so that the first fault in the order of processes is reported, and only once. */
static void check_faults(const scatter *job) {
    hpf_work *work = &job->call->work;
    int thread = 0;
    while (thread + 1 < work->threads && job->faults[thread].dim < 0)
        thread++;
    __typeof__(job->faults) all = hpf_work_gather(work, &job->faults[thread], sizeof *job->faults, NULL);
    for (int p = 0; p < work->processes; p++)
        if (all[p].dim >= 0)
            hpf_fail(&work->site, "'%s' got index %lld in '%s', but dimension %d of '%s' has extent %td",
                     work->routine, (long long)all[p].index, job->call->indices[all[p].dim].name, all[p].dim,
                     job->call->result.name, job->base.dims[all[p].dim].extent);
}

static void read_round(void *context, int thread, hpf_range range) {
    const scatter *job = context;
    HPF_EACH_CHUNK(i, count, range, STRETCH)
        read_stretch(job, thread, job->first + i, count, job->places + i,
                     job->values + i * job->base.element);
}

/* Each thread looks at all values, and takes those for its part of the base. */
static void apply_round(void *context, int thread, hpf_range part) {
    (void)thread;
    const scatter *job = context;
    const hpf_index first = job->base.cuts[job->call->work.process];
    hpf_combine_at(job->terms.op, job->base.type, job->base.origin + part.begin * job->base.element,
                   first + part.begin, first + part.end, job->places, job->values, job->count);
}

/* `writers` has, for each local element, the last process to have copied to it. A later round of an earlier
 * process must not overwrite that. */
static void deliver_round(const scatter *job, int writers[]) {
    hpf_work *work = &job->call->work;
    scatter arrived = *job;
    hpf_buckets places = {0}, values = {0};
    if (work->processes > 1) {
        int *owners = hpf_work_new(work, job->count, sizeof *owners);
        for (hpf_index i = 0; i < job->count; i++)
            owners[i] =
                job->places[i] < 0 ? -1 : hpf_cuts_holder(job->base.cuts, work->processes, job->places[i]);
        places = hpf_buckets_send(
            work, hpf_buckets_fill(work, job->places, sizeof *job->places, job->count, owners));
        values = hpf_buckets_send(work,
                                  hpf_buckets_fill(work, job->values, job->base.element, job->count, owners));
        hpf_work_free(work, owners);
        arrived.places = (int64_t *)places.items;
        arrived.values = values.items;
        arrived.count = places.cuts[work->processes];
        for (int p = 0; writers && p < work->processes; p++)
            for (int64_t *place = arrived.places + places.cuts[p];
                 place < arrived.places + places.cuts[p + 1]; place++) {
                int *writer = &writers[*place - job->base.cuts[work->process]];
                *place = *writer > p ? -1 : *place;
                *writer = *writer > p ? *writer : p;
            }
    }
    hpf_run_parts(hpf_work_threads(work, arrived.count), job->base.held, apply_round, &arrived);
    const void *const used[] = {places.items, places.cuts, values.items, values.cuts};
    for (size_t k = 0; k < sizeof used / sizeof *used; k++)
        hpf_work_free(work, used[k]);
}

/* Even if all values of a round go to one process, they are less than its share. */
static void scatter_in_rounds(scatter *job) {
    hpf_work *work = &job->call->work;
    const hpf_index held = job->terms.source.held, *cuts = hpf_work_cuts(work, held);
    hpf_index most = 0;
    for (int p = 0; p < work->processes; p++)
        most = hpf_max(most, cuts[p + 1] - cuts[p]);
    const hpf_index round =
        work->processes > 1 ? hpf_max(LEAST_ROUND, most / work->processes / 4) : LOCAL_ROUND;
    job->places = hpf_work_new(work, hpf_min(round, held), sizeof *job->places);
    job->values = hpf_work_new(work, hpf_min(round, held), job->base.element);
    const bool keeps_order = job->terms.op == HPF_COPY && work->processes > 1 && most > round;
    int *writers = keeps_order ? hpf_work_new(work, job->base.held, sizeof *writers) : NULL;
    for (job->first = 0; job->first < most; job->first += round) {
        job->count = hpf_max(hpf_min(round, held - job->first), 0);
        hpf_run_parts(hpf_work_threads(work, job->count), job->count, read_round, job);
        deliver_round(job, writers);
    }
}

static size_t copy_size(const scatter *job) {
    return (hpf_field_size(&job->base) * job->base.element / 128 + 1) * 128;
}

/* Into the tally, or the thread's copy. */
static void collect_part(void *context, int thread, hpf_range positions) {
    const scatter *job = context;
    const hpf_index size = hpf_field_size(&job->base);
    const hpf_number identity = hpf_identity(job->terms.op, job->base.type);
    char *copy = job->tally ? NULL : job->copies + thread * copy_size(job);
    if (copy)
        hpf_copy_strided(job->base.element, copy, 1, &identity, 0, size);
    int64_t places[STRETCH];
    hpf_chunk values;
    HPF_EACH_CHUNK(at, count, positions, STRETCH) {
        read_stretch(job, thread, at, count, places, &values);
        if (copy)
            hpf_combine_at(job->terms.op, job->base.type, copy, 0, size, places, &values, count);
        for (hpf_index i = 0; !copy && i < count; i++)
            if (places[i] >= 0)
                hpf_tally_add_at(job->tally, thread, places[i], values.bytes + i * job->base.element);
    }
}

static void scatter_through_copies(scatter *job) {
    hpf_work *work = &job->call->work;
    const int threads = hpf_work_threads(work, job->terms.source.held);
    job->values = job->copies = hpf_work_new(work, threads, copy_size(job));
    hpf_run_parts(threads, job->terms.source.held, collect_part, job);
    job->count = hpf_field_size(&job->base);
    job->places = hpf_work_new(work, job->count, sizeof *job->places);
    for (hpf_index i = 0; i < job->count; i++)
        job->places[i] = i;
    for (int thread = 1; thread < threads; thread++)
        hpf_combine_at(job->terms.op, job->base.type, job->copies, 0, job->count, job->places,
                       job->copies + thread * copy_size(job), job->count);
    deliver_round(job, NULL);
}

static void scatter_reproducibly(scatter *job) {
    hpf_work *work = &job->call->work;
    job->tally = hpf_tally_create(job->base.type, NULL);
    hpf_run_parts(hpf_work_threads(work, job->terms.source.held), job->terms.source.held, collect_part, job);
    hpf_tally_flush_into(job->tally, work, &job->base);
}

void hpf_library_scatter(const hpf_request *request) {
    HPF_OPEN_CALL(request, false);
    hpf_require_rank(&call, &call.result, request->hpf_index_count);
    scatter job = {.call = &call, .terms = hpf_terms_for(&call, call.source.type)};
    const bool copies = job.terms.op == HPF_COPY;
    job.terms.source = (copies ? hpf_field_line_up : hpf_field_divide)(work, &call.source);
    job.mask = hpf_call_fetch(&call, &call.mask, &job.terms.source);
    for (int dim = 0; dim < call.result.rank; dim++)
        job.indices[dim] = hpf_call_fetch(&call, &call.indices[dim], &job.terms.source);
    job.faults = hpf_work_new(work, work->threads, sizeof *job.faults);
    for (int thread = 0; thread < work->threads; thread++)
        job.faults[thread].dim = -1;

    const hpf_field base = hpf_field_line_up(work, &call.result);
    const bool is_logical = job.terms.on_truth && job.terms.op != HPF_SUM;
    job.base = hpf_field_as(work, &base, is_logical ? HPF_BOOL : base.type);
    if (hpf_call_has(&call, HPF_REPRODUCIBLE) && job.terms.op == HPF_SUM && hpf_type_is_floating(base.type))
        scatter_reproducibly(&job);
    else if (!copies &&
             hpf_field_size(&base) * work->processes * work->threads * 2 <= hpf_field_size(&call.source))
        scatter_through_copies(&job);
    else
        scatter_in_rounds(&job);
    check_faults(&job);
    if (job.base.is_temporary)
        hpf_field_copy(work, &base, &job.base);
    hpf_field_deliver(work, &call.result, &base);
}
