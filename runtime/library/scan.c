/* Prefix and suffix scans.
 *
 * The array is lined up in row-major order, with the scan's dimension last, so that every scan is one
 * segmented scan of a vector. That is cut into blocks. The blocks' totals are exchanged once, and give each
 * block the value to start from. A reproducible sum has blocks of a fixed length; otherwise each thread has a
 * few. */
#include "library/arguments.h"
#include "numeric/operators.h"

enum { REPRODUCIBLE_BLOCK = 1 << 13 };

/* What a stretch of the scan hands on. */
typedef struct {
    hpf_number value;
    bool has_term; /* for HPF_COPY, whose first term stays */
    bool has_head; /* a segment starts within, so nothing before counts */
} carry;

typedef struct {
    hpf_terms terms;
    hpf_field result;
    hpf_field labels,
        labels_before; /* of each position's segment, and of its predecessor's; perhaps absent */
    hpf_index line;    /* positions in one scan along a dimension; 0 if there is one scan */
    hpf_index first;   /* the offset of position 0 */
    bool backwards, exclusive, is_reproducible;
    bool stores; /* in this pass; the one before finds the blocks' totals */
    hpf_index block, blocks;
    carry *carries; /* of this process's blocks, in the scan's direction */
} scan;

/* Marks the positions at which a segment starts, in the scan's direction. Returns false if there can be none.
 */
static bool find_heads(const scan *job, hpf_index at, hpf_index count, bool heads[]) {
    if (job->labels.name) {
        const int type = hpf_type_widen(job->labels.type);
        const hpf_index length = hpf_chunk_length(hpf_type_size(type));
        hpf_chunk own, before;
        HPF_EACH_CHUNK(done, part, ((hpf_range){0, count}), length)
            hpf_compare(type, heads + done, hpf_field_read(&job->labels, at + done, part, type, &own),
                        hpf_field_read(&job->labels_before, at + done, part, type, &before), part);
    } else if (job->line > 0) {
        memset(heads, false, (size_t)count);
    }
    if (job->line > 0)
        for (hpf_index i = job->line - 1 - (job->first + at + job->line - !job->backwards) % job->line;
             i < count; i += job->line)
            heads[i] = true;
    return job->labels.name || job->line > 0;
}

/* A stretch without heads but for its start. Null results ask for the total alone. */
static void copy_on(const scan *job, carry *state, char *results, const char *values, const bool selected[],
                    hpf_range range) {
    const size_t size = job->terms.size;
    for (hpf_index k = range.begin; k < range.end && (results || !state->has_term); k++) {
        const hpf_index i = job->backwards ? range.begin + range.end - 1 - k : k;
        const hpf_number before = state->value;
        if (!state->has_term && (!selected || selected[i])) {
            memcpy(&state->value, values + i * size, size);
            state->has_term = true;
        }
        if (results)
            memcpy(results + i * size, job->exclusive ? &before : &state->value, size);
    }
}

static void combine_on(const scan *job, carry *state, char *results, const char *values, hpf_range range) {
    const hpf_terms *terms = &job->terms;
    const hpf_index count = range.end - range.begin, start = job->backwards ? range.end - 1 : range.begin;
    if (results)
        hpf_run_on(terms->op, terms->type, &state->value, results + start * terms->size,
                   values + start * terms->size, job->backwards ? -1 : 1, count, job->exclusive);
    else
        hpf_fold(terms->op, terms->type, &state->value, values + range.begin * terms->size, count);
}

/* How many of the `left` positions that remain of a chunk belong to the segment of the next one. */
static hpf_index segment_length(const scan *job, const bool heads[], hpf_index count, hpf_index left) {
    const bool *next = heads + (job->backwards ? left - 1 : count - left);
    const bool *head =
        job->backwards ? memrchr(heads, true, (size_t)left - 1) : memchr(next + 1, true, (size_t)left - 1);
    return !head ? left : job->backwards ? next - head : head - next;
}

static void scan_chunk(const scan *job, carry *state, hpf_index at, hpf_index count) {
    const hpf_terms *terms = &job->terms;
    hpf_chunk buffer, head_buffer, mask;
    bool *heads = (bool *)&head_buffer;
    const bool has_heads = find_heads(job, at, count, heads);
    const char *values = hpf_terms_read(terms, at, count, &buffer);
    const bool *selected = terms->op == HPF_COPY && terms->mask.name
                               ? hpf_field_read(&terms->mask, at, count, HPF_BOOL, &mask)
                               : NULL;
    char *results = job->stores ? hpf_field_target(&job->result, at, count, terms->type, &buffer) : NULL;
    for (hpf_index left = count, length; left > 0; left -= length) {
        length = has_heads ? segment_length(job, heads, count, left) : left;
        const hpf_index begin = job->backwards ? left - length : count - left;
        if (has_heads && heads[job->backwards ? left - 1 : begin])
            *state = (carry){terms->identity, false, true};
        if (terms->op == HPF_COPY)
            copy_on(job, state, results, values, selected, (hpf_range){begin, begin + length});
        else
            combine_on(job, state, results, values, (hpf_range){begin, begin + length});
    }
    if (job->stores)
        hpf_field_write(&job->result, at, count, terms->type, results);
}

/* Blocks are numbered in the scan's direction, and cut from position 0 on. So are their chunks. */
static void scan_block(const scan *job, carry *state, hpf_index number) {
    const hpf_index begin = (job->backwards ? job->blocks - 1 - number : number) * job->block;
    const hpf_index end = hpf_min(begin + job->block, job->terms.source.held),
                    length = hpf_terms_length(&job->terms);
    const hpf_index chunks = hpf_ceil_div(end - begin, length);
    for (hpf_index k = 0; k < chunks; k++) {
        const hpf_index at = begin + (job->backwards ? chunks - 1 - k : k) * length;
        scan_chunk(job, state, at, hpf_min(length, end - at));
    }
}

/* A thread's blocks are one stretch, so only the first needs a carry, unless the sum is reproducible. */
static void scan_blocks(void *context, int thread, hpf_range blocks) {
    (void)thread;
    const scan *job = context;
    carry state = job->carries[blocks.begin];
    for (hpf_index number = blocks.begin; number < blocks.end; number++) {
        if (job->is_reproducible || !job->stores)
            state = job->carries[number];
        scan_block(job, &state, number);
        if (!job->stores)
            job->carries[number] = state;
    }
}

static void hand_on(const hpf_terms *terms, carry *running, const carry *next) {
    if (next->has_head || (terms->op == HPF_COPY && !running->has_term))
        *running = (carry){next->value, next->has_term, running->has_head || next->has_head};
    else if (terms->op != HPF_COPY)
        hpf_combine(terms->op, terms->type, &running->value, &next->value, 1);
}

/* Replaces the blocks' totals by what comes before each. */
static void exchange_carries(hpf_work *work, const scan *job) {
    const hpf_index *cuts = job->terms.source.cuts;
    hpf_index *counts = hpf_work_new(work, work->processes, sizeof *counts), total = 0;
    for (int p = 0; p < work->processes; total += counts[p++])
        counts[p] = job->is_reproducible ? hpf_ceil_div(cuts[p + 1] - cuts[p], job->block) : 1;
    carry running = {job->terms.identity, false, false}, own = running;
    for (hpf_index number = 0; number < job->blocks; number++)
        hand_on(&job->terms, &own, &job->carries[number]);
    const carry *all = hpf_work_gather(work, job->is_reproducible ? job->carries : &own, sizeof own, counts);

    const int step = job->backwards ? -1 : 1;
    hpf_index passed = 0;
    for (int p = job->backwards ? work->processes - 1 : 0; p != work->process; passed += counts[p], p += step)
        for (hpf_index k = 0; k < counts[p]; k++)
            hand_on(&job->terms, &running, &all[(job->backwards ? total - passed - counts[p] : passed) + k]);
    for (hpf_index number = 0; number < job->blocks; number++) {
        own = job->carries[number];
        job->carries[number] = running;
        hand_on(&job->terms, &running, &own);
    }
}

static void run_scan(hpf_work *work, scan *job) {
    const hpf_index held = job->terms.source.held;
    const int threads = hpf_work_threads(work, held);
    job->block = job->is_reproducible ? REPRODUCIBLE_BLOCK
                                      : hpf_max(hpf_ceil_div(held, (hpf_index)threads * threads), 1);
    job->blocks = hpf_ceil_div(held, job->block);
    job->carries = hpf_work_new(work, job->blocks + 1, sizeof *job->carries);
    for (hpf_index number = 0; number <= job->blocks; number++)
        job->carries[number].value = job->terms.identity;

    /* Nobody needs the totals of the last thread of all, or of one whose successor starts a line. */
    const hpf_index edge = job->terms.source.cuts[work->process + !job->backwards];
    const bool hands_on =
        job->line > 0 ? edge % job->line != 0 : work->process != (job->backwards ? 0 : work->processes - 1);
    const hpf_index needed = job->is_reproducible || hands_on
                                 ? job->blocks
                                 : hpf_range_part((hpf_range){0, job->blocks}, threads - 1, threads).begin;
    hpf_run_parts(threads, needed, scan_blocks, job);
    exchange_carries(work, job);
    job->stores = true;
    hpf_run_parts(threads, job->blocks, scan_blocks, job);
}

void hpf_library_scan(const hpf_request *request) {
    HPF_OPEN_CALL(request, true);
    scan job = {.terms = hpf_terms_for(&call, call.result.type),
                .backwards = hpf_call_has(&call, HPF_BACKWARDS),
                .exclusive = request->hpf_exclusive};
    const int dim =
        hpf_call_has(&call, HPF_ALONG_DIM) ? hpf_require_dim(&call, &call.source) : call.source.rank - 1;
    if (hpf_call_has(&call, HPF_ALONG_DIM) && call.source.rank > 1)
        job.line = call.source.dims[dim].extent;
    hpf_field *const fields[] = {&call.result, &call.mask, &call.other, &call.source};
    for (size_t k = 0; k < sizeof fields / sizeof *fields; k++) {
        hpf_require_shape(&call, fields[k], &call.source);
        if (fields[k]->name)
            *fields[k] = hpf_field_rotated(work, fields[k], dim);
    }

    job.is_reproducible = hpf_terms_are_reproducible(&call, &job.terms);
    const hpf_field model =
        hpf_field_in_line(work, &call.source, job.is_reproducible ? NULL : call.source.cuts,
                          job.is_reproducible ? REPRODUCIBLE_BLOCK : 1);
    job.first = model.cuts[work->process];
    job.terms.source = hpf_field_fetch(work, &call.source, &model);
    job.terms.mask = hpf_call_fetch(&call, &call.mask, &model);
    job.labels = hpf_call_fetch(&call, &call.other, &model);
    if (job.labels.name) {
        job.labels = hpf_field_flat(work, &job.labels);
        job.labels_before = hpf_field_create(work, &job.labels, job.labels.type);
        hpf_field_move(work, &job.labels_before, &job.labels, 0, job.backwards ? 1 : -1);
    }
    job.result = hpf_field_stage(work, &call.result, &model);
    run_scan(work, &job);
    hpf_field_discard(work, &job.terms.source);
    hpf_field_deliver(work, &call.result, &job.result);
}
