/* Reductions to a scalar or along a dimension, and locations. Every process reduces what it holds, and only
 * partial results travel. They are combined in a fixed order: threads first, then processes. */
#include "library/arguments.h"
#include "numeric/operators.h"

/* A partial result is a value of the terms' type, or for a reproducible sum, its bins. */
typedef struct {
    hpf_terms terms;
    int bins;
    size_t size;
} reducer;

static reducer reducer_for(hpf_call *call, int result_type) {
    reducer how = {.terms = hpf_terms_for(call, result_type)};
    how.terms.source = hpf_field_divide(&call->work, &call->source);
    how.terms.mask = hpf_call_fetch(call, &call->mask, &how.terms.source);
    how.terms.factor = hpf_call_fetch(call, &call->other, &how.terms.source);
    if (hpf_terms_are_reproducible(call, &how.terms))
        how.bins = 1 + hpf_type_is_complex(how.terms.type);
    how.size = how.bins ? how.bins * sizeof(hpf_bins) : how.terms.size;
    return how;
}

static void start(const reducer *how, char *partials, hpf_index count) {
    if (how->bins)
        memset(partials, 0, count * how->size);
    else
        hpf_copy_strided(how->size, partials, 1, &how->terms.identity, 0, count);
}

/* The terms at these positions go into one partial result, or each into its own. */
static void take(const reducer *how, char *partials, bool each_own, hpf_range positions) {
    const hpf_terms *terms = &how->terms;
    const hpf_index length = hpf_terms_are_in_memory(terms) ? HPF_INDEX_MAX : hpf_terms_length(terms);
    hpf_chunk buffer;
    HPF_EACH_CHUNK(at, count, positions, length) {
        const char *values = hpf_terms_read(terms, at, count, &buffer);
        char *into = each_own ? partials + (at - positions.begin) * how->size : partials;
        if (!how->bins)
            (each_own ? hpf_combine : hpf_fold)(terms->op, terms->type, into, values, count);
        else if (!each_own)
            hpf_bins_add((hpf_bins *)into, terms->type, values, count);
        else
            for (hpf_index i = 0; i < count; i++)
                hpf_bins_add((hpf_bins *)into + i * how->bins, terms->type, values + i * terms->size, 1);
    }
}

/* Merges layers[1], layers[2], ... of `count` partial results each into layers[0]. */
static void merge_layers(const reducer *how, char *layers, hpf_index layer_count, hpf_index count) {
    for (hpf_index layer = 1; layer < layer_count; layer++) {
        const char *from = layers + layer * count * how->size;
        if (how->bins)
            hpf_bins_merge((hpf_bins *)layers, (const hpf_bins *)from, count * how->bins);
        else
            hpf_combine(how->terms.op, how->terms.type, layers, from, count);
    }
}

/* Turns partial results into values, in place. */
static void finish(const reducer *how, char *partials, hpf_index count) {
    for (hpf_index i = 0; how->bins && i < count; i++) {
        hpf_number value = {0};
        hpf_bins_finish((const hpf_bins *)partials + i * how->bins, how->terms.type, &value);
        memcpy(partials + i * how->terms.size, &value, how->terms.size);
    }
}

/* The local positions form [outer][length][inner], and the middle is reduced. Threads divide the results if
 * there are many, and otherwise the middle, each with a layer of results of its own. */
typedef struct {
    const reducer *how;
    hpf_index outer, length, inner;
    char *partials;
} lines;

static void reduce_box(const lines *job, char *partials, hpf_range results, hpf_range along) {
    for (hpf_index at = results.begin, count; at < results.end; at += count) {
        const hpf_index line = at / job->inner * job->length, column = at % job->inner;
        char *into = partials + at * job->how->size;
        count = hpf_min(job->inner - column, results.end - at);
        start(job->how, into, count);
        if (job->inner == 1)
            take(job->how, into, false, (hpf_range){line + along.begin, line + along.end});
        for (hpf_index k = along.begin; job->inner > 1 && k < along.end; k++) {
            const hpf_index first = (line + k) * job->inner + column;
            take(job->how, into, true, (hpf_range){first, first + count});
        }
    }
}

static void reduce_some_results(void *context, int thread, hpf_range results) {
    (void)thread;
    const lines *job = context;
    reduce_box(job, job->partials, results, (hpf_range){0, job->length});
}

/* Works in memory of its own, since the layers share cache lines. */
static void reduce_layer(void *context, int thread, hpf_range along) {
    const lines *job = context;
    const hpf_index count = job->outer * job->inner;
    char *layer = job->partials + thread * count * job->how->size;
    hpf_chunk own;
    const bool is_small = count <= hpf_chunk_length(job->how->size);
    reduce_box(job, is_small ? own.bytes : layer, (hpf_range){0, count}, along);
    if (is_small)
        memcpy(layer, &own, count * job->how->size);
}

static char *reduce_locally(hpf_work *work, lines job) {
    const hpf_index count = job.outer * job.inner;
    const int threads = hpf_work_threads(work, count * job.length);
    const bool in_layers = job.outer < 8L * threads && job.length >= 8L * threads;
    job.partials = hpf_work_new(work, in_layers ? count * threads : count, job.how->size);
    if (in_layers) {
        hpf_run_parts(threads, job.length, reduce_layer, &job);
        merge_layers(job.how, job.partials, threads, count);
    } else {
        hpf_run_parts(threads, count, reduce_some_results, &job);
    }
    return job.partials;
}

static const void *reduce_all(hpf_work *work, const reducer *how) {
    const char *own = reduce_locally(work, (lines){how, 1, how->terms.source.held, 1, NULL});
    char *all = hpf_work_gather(work, own, how->size, NULL);
    merge_layers(how, all, work->processes, 1);
    finish(how, all, 1);
    return all;
}

void *hpf_library_reduce(const hpf_request *request) {
    HPF_OPEN_CALL(request, false);
    const reducer how = reducer_for(&call, request->hpf_scalar_type);
    hpf_convert(request->hpf_scalar_type, request->hpf_scalar, how.terms.type, reduce_all(work, &how), 1);
    return request->hpf_scalar;
}

/* The partial results of a distributed dimension go to the holders of the result, who merge them. Returns
 * those in the model's places. */
static char *merge_across(hpf_work *work, const reducer *how, char *partials, int dim,
                          const hpf_field *model) {
    hpf_field slots = how->terms.source;
    hpf_field_dim *along = &slots.dims[dim];
    along->is_slots = true;
    along->extent = slots.layout->grid[slots.layout->dims[along->follows].axis];
    slots.element = how->size;
    hpf_field_complete(work, &slots);
    slots = hpf_field_over(&slots, HPF_BYTES, partials);

    /* The slots become the outermost dimension in memory. */
    hpf_field layer = *model;
    layer.element = how->size;
    layer = hpf_field_over(&layer, HPF_BYTES, hpf_work_new(work, model->held * along->extent, how->size));
    hpf_field layers = hpf_field_with(work, &layer, dim, along->extent);
    layers.dims[dim].stride = model->held;
    hpf_field_move(work, &layers, &slots, 0, 0);
    hpf_work_free(work, partials);
    merge_layers(how, layer.origin, along->extent, model->held);
    return layer.origin;
}

void hpf_library_reduce_dim(const hpf_request *request) {
    HPF_OPEN_CALL(request, false);
    const int dim = hpf_require_dim(&call, &call.source);
    const reducer how = reducer_for(&call, call.result.type);
    const hpf_field *source = &how.terms.source;
    hpf_require_rank(&call, source, call.result.rank + 1);
    hpf_field model = hpf_field_without(work, source, dim);
    hpf_require_shape(&call, &call.result, &model);

    char *partials =
        reduce_locally(work, (lines){&how, hpf_field_count(source, 0, dim), source->dims[dim].count,
                                     hpf_field_count(source, dim + 1, source->rank), NULL});
    if (source->dims[dim].follows >= 0) {
        model = call.result.kind == HPF_EVERYWHERE ? hpf_field_in_blocks(work, &call.result) : call.result;
        partials = merge_across(work, &how, partials, dim, &model);
    }
    finish(&how, partials, model.held);
    const hpf_field values = hpf_field_over(&model, how.terms.type, partials);
    hpf_field_assign(work, &call.result, &values);
}

/* Each thread finds its first selected position, and the first of those that holds `best`. */
typedef struct {
    const hpf_terms *terms;
    const void *best;
    hpf_index (*found)[2];
} search;

enum { EQUAL, SELECTED };

static void search_part(void *context, int thread, hpf_range positions) {
    const search *job = context;
    const hpf_terms *terms = job->terms;
    const hpf_index length = hpf_terms_length(terms);
    hpf_chunk buffer, bests, mask, differs;
    hpf_copy_strided(terms->size, &bests, 1, job->best, 0, hpf_min(length, positions.end - positions.begin));
    hpf_index *found = job->found[thread];
    found[EQUAL] = found[SELECTED] = HPF_INDEX_MAX;
    for (hpf_index at = positions.begin; at < positions.end && found[EQUAL] == HPF_INDEX_MAX; at += length) {
        const hpf_index count = hpf_min(length, positions.end - at);
        const bool *selected =
            terms->mask.name ? hpf_field_read(&terms->mask, at, count, HPF_BOOL, &mask) : NULL;
        const char *first = selected ? memchr(selected, true, (size_t)count) : NULL;
        if (!selected || first)
            found[SELECTED] = hpf_min(found[SELECTED], first ? at + (first - (const char *)selected) : at);
        hpf_compare(terms->type, (bool *)&differs,
                    hpf_field_read(&terms->source, at, count, terms->type, &buffer), &bests, count);
        for (hpf_index i = 0; selected && i < count; i++)
            differs.bytes[i] |= !selected[i];
        const char *equal = memchr(&differs, false, (size_t)count);
        if (equal)
            found[EQUAL] = at + (equal - differs.bytes);
    }
}

/* No element equals the extreme if all are NaNs; then the first one counts. */
long hpf_library_locate(const hpf_request *request) {
    HPF_OPEN_CALL(request, false);
    const reducer how = reducer_for(&call, call.source.type);
    const hpf_field *source = &how.terms.source;
    const int threads = hpf_work_threads(work, source->held);
    search job = {&how.terms, reduce_all(work, &how), hpf_work_new(work, threads, sizeof *job.found)};
    hpf_run_parts(threads, source->held, search_part, &job);

    hpf_index own[2] = {HPF_INDEX_MAX, HPF_INDEX_MAX}, first = HPF_INDEX_MAX;
    for (int kind = EQUAL; kind <= SELECTED; kind++)
        for (int thread = 0; thread < threads && own[kind] == HPF_INDEX_MAX; thread++)
            if (job.found[thread][kind] != HPF_INDEX_MAX)
                own[kind] = hpf_field_offset(work, source, job.found[thread][kind]);
    const hpf_index *all = hpf_work_gather(work, own, sizeof own, NULL);
    for (int kind = EQUAL; kind <= SELECTED && first == HPF_INDEX_MAX; kind++)
        for (int p = 0; p < work->processes; p++)
            first = hpf_min(first, all[2 * p + kind]);
    return first == HPF_INDEX_MAX ? -1 : first;
}
