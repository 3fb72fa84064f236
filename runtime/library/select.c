/* Choosing elements by a mask: merge, pack and unpack. */
#include "library/arguments.h"

typedef struct {
    hpf_field result, if_true, if_false, mask;
} merge;

static void merge_part(void *context, int thread, hpf_range positions) {
    (void)thread;
    const merge *job = context;
    const int type = job->result.type;
    hpf_chunk if_true, if_false, mask;
    HPF_EACH_CHUNK(at, count, positions, hpf_chunk_length(job->result.element)) {
        void *results = hpf_field_target(&job->result, at, count, type, &if_true);
        hpf_select(job->result.element, results, hpf_field_read(&job->mask, at, count, HPF_BOOL, &mask),
                   hpf_field_read(&job->if_true, at, count, type, &if_true),
                   hpf_field_read(&job->if_false, at, count, type, &if_false), 1, count);
        hpf_field_write(&job->result, at, count, type, results);
    }
}

void hpf_library_merge(const hpf_request *request) {
    HPF_OPEN_CALL(request, true);
    hpf_require_shape(&call, &call.result, &call.source);
    merge job = {.result = call.result};
    job.if_true = hpf_call_fetch(&call, &call.source, &call.result);
    job.if_false = hpf_call_fetch(&call, &call.other, &call.result);
    job.mask = hpf_call_fetch(&call, &call.mask, &call.result);
    hpf_run_parts(hpf_work_threads(work, job.result.held), job.result.held, merge_part, &job);
}

/* An array and its mask in line, and the stretch of the vector that goes with this process's selected
 * elements. */
typedef struct {
    hpf_field array, mask, vector;
    int threads;
    hpf_index *starts; /* of each thread in the vector */
    bool packs;
} packing;

static void count_part(void *context, int thread, hpf_range positions) {
    const packing *job = context;
    hpf_chunk buffer;
    hpf_index total = 0;
    HPF_EACH_CHUNK(at, count, positions, sizeof buffer) {
        const unsigned char *selected = hpf_field_read(&job->mask, at, count, HPF_BOOL, &buffer);
        for (hpf_index i = 0; i < count; i++)
            total += selected[i];
    }
    job->starts[thread + 1] = total;
}

static void move_part(void *context, int thread, hpf_range positions) {
    const packing *job = context;
    const size_t size = job->vector.element;
    const int type = job->vector.type;
    char *next = job->vector.origin + job->starts[thread] * size;
    hpf_chunk buffer, mask;
    HPF_EACH_CHUNK(at, count, positions, hpf_chunk_length(size)) {
        const bool *selected = hpf_field_read(&job->mask, at, count, HPF_BOOL, &mask);
        char *values = (char *)hpf_field_read(&job->array, at, count, type, &buffer);
        next += (job->packs ? hpf_compress(size, next, values, selected, count)
                            : hpf_expand(size, values, next, selected, count)) *
                size;
    }
}

/* Counts the selected elements, and gives the vector's part a temporary of the result's type. */
static packing plan_packing(hpf_call *call, const hpf_field *array, const hpf_field *vector) {
    hpf_work *work = &call->work;
    hpf_require_rank(call, vector, 1);
    hpf_require_shape(call, &call->mask, array);
    packing job = {.array = hpf_field_line_up(work, array), .packs = array == &call->source};
    job.mask = hpf_field_fetch(work, &call->mask, &job.array);
    job.threads = hpf_work_threads(work, job.array.held);
    job.starts = hpf_work_new(work, job.threads + 1, sizeof *job.starts);
    hpf_run_parts(job.threads, job.array.held, count_part, &job);
    for (int thread = 0; thread < job.threads; thread++)
        job.starts[thread + 1] += job.starts[thread];
    const hpf_index *cuts = hpf_work_cuts(work, job.starts[job.threads]), total = cuts[work->processes];
    if (total > vector->dims[0].extent)
        hpf_fail(&work->site, "'%s' selects %td elements, but '%s' has only %td", work->routine, total,
                 vector->name, vector->dims[0].extent);
    const hpf_field model =
        hpf_field_in_line(work, &(hpf_field){.rank = 1, .dims = {{.extent = total}}}, cuts, 1);
    job.vector = hpf_field_create(work, &model, call->result.type);
    return job;
}

long hpf_library_pack(const hpf_request *request) {
    HPF_OPEN_CALL(request, true);
    packing job = plan_packing(&call, &call.source, &call.result);
    hpf_run_parts(job.threads, job.array.held, move_part, &job);
    hpf_field_assign(work, &call.result, &job.vector);
    return job.vector.dims[0].extent;
}

void hpf_library_unpack(const hpf_request *request) {
    HPF_OPEN_CALL(request, true);
    packing job = plan_packing(&call, &call.result, &call.source);
    hpf_field_assign(work, &job.vector, &call.source);
    hpf_run_parts(job.threads, job.array.held, move_part, &job);
    hpf_field_deliver(work, &call.result, &job.array);
}
