/* Stable sorts and grades: a sample sort among the processes, and a radix sort among the threads of each.
 *
 * Splitters are drawn from the unsorted keys. Equal keys are told apart by their offsets, so that they too
 * spread evenly. Items keep their order on the way to their processes, which sort once. */
#include "base/hash.h"
#include "library/arguments.h"
#include "numeric/keys.h"

enum { SAMPLES = 512, STRETCH = 512 };

typedef struct {
    hpf_items form;
    bool grades;
    hpf_field field; /* that is being read or written */
    hpf_index first; /* the offset of its position 0 */
    uint64_t *items, *spare;
    hpf_index count;

    /* By thread: whether its keys stand for their values, and the bits in which they differ from the first.
     */
    struct {
        bool is_inexact;
        uint64_t varying[HPF_MOST_KEY_WORDS];
    } *found;
    /* While the items are dealt to the processes. */
    const struct sample *splitters;
    int processes, *owners;
    /* While they are sorted. */
    hpf_digit digit;
    hpf_index (*counts)[HPF_DIGITS];
} sort;

/* The load is an offset for a grade, and else the value, if the key does not stand for it. */
static size_t load_size(const sort *job) {
    return (size_t)(job->form.words - job->form.key_words) * sizeof(uint64_t);
}

static void encode_part(void *context, int thread, hpf_range positions) {
    const sort *job = context;
    const int words = job->form.words;
    hpf_chunk buffer;
    HPF_EACH_CHUNK(at, count, positions, STRETCH) {
        const char *values = hpf_field_read(&job->field, at, count, job->form.type, &buffer);
        if (!hpf_keys_encode(&job->form, job->items + at * words, values, count))
            job->found[thread].is_inexact = true;
        for (hpf_index i = 0; load_size(job) > 0 && i < count; i++) {
            uint64_t *load = job->items + (at + i) * words + job->form.key_words;
            if (job->grades)
                *load = (uint64_t)(job->first + at + i);
            else
                memcpy(load, values + i * load_size(job), load_size(job));
        }
    }
}

static void decode_part(void *context, int thread, hpf_range positions) {
    (void)thread;
    const sort *job = context;
    const int words = job->form.words;
    hpf_chunk buffer;
    HPF_EACH_CHUNK(at, count, positions, STRETCH) {
        if (load_size(job) == 0)
            hpf_keys_decode(&job->form, &buffer, job->items + at * words, count);
        for (hpf_index i = 0; load_size(job) > 0 && i < count; i++)
            memcpy(buffer.bytes + i * load_size(job), job->items + (at + i) * words + job->form.key_words,
                   load_size(job));
        hpf_field_write(&job->field, at, count, job->grades ? HPF_INT64 : job->form.type, &buffer);
    }
}

/* Returns whether the keys of all processes stand for their values. */
static bool encode(hpf_work *work, sort *job) {
    job->items = hpf_work_new(work, job->count, (size_t)job->form.words * sizeof(uint64_t));
    hpf_run_parts(hpf_work_threads(work, job->count), job->count, encode_part, job);
    hpf_index inexact = 0;
    for (int thread = 0; thread < work->threads; thread++)
        inexact += job->found[thread].is_inexact;
    return hpf_work_cuts(work, inexact)[work->processes] == 0;
}

/* A key with its offset behind it, which makes it unique. */
typedef struct sample {
    uint64_t words[HPF_MOST_KEY_WORDS + 1];
} sample;

static int compare_samples(const void *one, const void *other) {
    const sample *a = one, *b = other;
    for (int k = 0; k <= HPF_MOST_KEY_WORDS; k++)
        if (a->words[k] != b->words[k])
            return a->words[k] < b->words[k] ? -1 : 1;
    return 0;
}

static sample sample_at(const sort *job, hpf_index position) {
    sample made = {{0}};
    for (int k = 0; k < job->form.key_words; k++)
        made.words[k] = job->items[position * job->form.words + k];
    made.words[HPF_MOST_KEY_WORDS] = (uint64_t)(job->first + position);
    return made;
}

/* Process p takes the keys from splitter p on. Each gives samples in proportion to what it holds: one from
 * each of its strata, at a scrambled place, so that a period in the data does not show in them. */
static const sample *choose_splitters(hpf_work *work, const sort *job, const hpf_index cuts[]) {
    const hpf_index stratum = hpf_max(cuts[work->processes] / work->processes / SAMPLES, 1);
    hpf_index *counts = hpf_work_new(work, work->processes, sizeof *counts), total = 0;
    for (int p = 0; p < work->processes; total += counts[p++])
        counts[p] = (cuts[p + 1] - cuts[p]) / stratum;
    sample *own = hpf_work_new(work, counts[work->process], sizeof *own);
    for (hpf_index k = 0; k < counts[work->process]; k++) {
        const uint64_t noise = hpf_mix(0, (uint64_t)(job->first + k + 1));
        own[k] = sample_at(job, k * stratum + (hpf_index)(noise % (uint64_t)stratum));
    }
    sample *all = hpf_work_gather(work, own, sizeof *own, counts);
    qsort(all, (size_t)total, sizeof *all, compare_samples);
    sample *splitters = hpf_work_new(work, work->processes, sizeof *splitters);
    for (int p = 1; p < work->processes; p++)
        splitters[p] = all[total * p / work->processes];
    hpf_work_free(work, all);
    return splitters;
}

static void find_owners(void *context, int thread, hpf_range positions) {
    (void)thread;
    const sort *job = context;
    for (hpf_index i = positions.begin; i < positions.end; i++) {
        const uint64_t leading = job->items[i * job->form.words];
        int low = 0;
        for (int span = job->processes; span > 1; span -= span / 2) {
            const sample *splitter = &job->splitters[low + span / 2];
            bool is_beyond = leading > splitter->words[0];
            if (leading == splitter->words[0]) {
                const sample own = sample_at(job, i);
                is_beyond = compare_samples(&own, splitter) >= 0;
            }
            low += is_beyond * (span / 2);
        }
        job->owners[i] = low;
    }
}

static void distribute(hpf_work *work, sort *job, const hpf_index cuts[]) {
    job->splitters = choose_splitters(work, job, cuts);
    job->processes = work->processes;
    job->owners = hpf_work_new(work, job->count, sizeof(int));
    hpf_run_parts(hpf_work_threads(work, job->count), job->count, find_owners, job);
    const hpf_buckets filled = hpf_buckets_fill(work, job->items, (size_t)job->form.words * sizeof(uint64_t),
                                                job->count, job->owners);
    hpf_work_free(work, job->owners);
    hpf_work_free(work, job->items);
    const hpf_buckets arrived = hpf_buckets_send(work, filled);
    job->items = (uint64_t *)arrived.items;
    job->count = arrived.cuts[work->processes];
}

static void find_varying(void *context, int thread, hpf_range part) {
    const sort *job = context;
    for (int word = 0; word < job->form.key_words; word++) {
        uint64_t varying = 0;
        for (hpf_index i = part.begin; i < part.end; i++)
            varying |= job->items[i * job->form.words + word] ^ job->items[word];
        job->found[thread].varying[word] = varying;
    }
}

static void count_part(void *context, int thread, hpf_range part) {
    const sort *job = context;
    hpf_digits_count(job->digit, job->counts[thread], job->items + part.begin * job->form.words,
                     part.end - part.begin);
}

static void deal_part(void *context, int thread, hpf_range part) {
    const sort *job = context;
    hpf_digits_deal(job->digit, job->counts[thread], job->spare, job->items + part.begin * job->form.words,
                    part.end - part.begin);
}

static void sort_by_digit(sort *job, int threads) {
    hpf_run_parts(threads, job->count, count_part, job);
    hpf_index next = 0;
    for (int digit = 0; digit < HPF_DIGITS; digit++)
        for (int thread = 0; thread < threads; thread++) {
            const hpf_index count = job->counts[thread][digit];
            job->counts[thread][digit] = next;
            next += count;
        }
    hpf_run_parts(threads, job->count, deal_part, job);
    uint64_t *const sorted = job->spare;
    job->spare = job->items;
    job->items = sorted;
}

/* From the least significant digit up, skipping the bits that all keys share. */
static void sort_locally(hpf_work *work, sort *job) {
    const int threads = hpf_work_threads(work, job->count);
    job->spare = hpf_work_new(work, job->count, (size_t)job->form.words * sizeof(uint64_t));
    job->counts = hpf_work_new(work, threads, sizeof *job->counts);
    hpf_run_parts(threads, job->count, find_varying, job);
    for (int word = job->form.key_words - 1; word >= 0; word--) {
        uint64_t varying = 0;
        for (int thread = 0; thread < threads; thread++)
            varying |= job->found[thread].varying[word];
        while (varying) {
            job->digit = (hpf_digit){job->form.words, word, __builtin_ctzll(varying)};
            sort_by_digit(job, threads);
            varying &= ~((uint64_t)(HPF_DIGITS - 1) << job->digit.shift);
        }
    }
    hpf_work_free(work, job->spare);
}

void hpf_library_sort(const hpf_request *request) {
    HPF_OPEN_CALL(request, true);
    hpf_require_shape(&call, &call.result, &call.source);
    const int type = call.source.type == HPF_FLOAT ? HPF_DOUBLE : hpf_type_widen(call.source.type);
    sort job = {.grades = hpf_call_has(&call, HPF_GRADE), .field = hpf_field_line_up(work, &call.source)};
    job.form = (hpf_items){type, hpf_call_has(&call, HPF_BACKWARDS), hpf_key_words(type),
                           hpf_key_words(type) + job.grades};
    job.first = job.field.cuts[work->process];
    job.count = job.field.held;
    job.found = hpf_work_new(work, work->threads, sizeof *job.found);
    if (!encode(work, &job) && !job.grades) {
        hpf_work_free(work, job.items);
        job.form.words += (int)(hpf_type_size(type) / sizeof(uint64_t));
        encode(work, &job);
    }
    hpf_field_discard(work, &job.field);
    if (work->processes > 1 && hpf_field_size(&call.source) > 0)
        distribute(work, &job, job.field.cuts);
    sort_locally(work, &job);

    const hpf_field model = hpf_field_in_line(work, &call.result, hpf_work_cuts(work, job.count), 1);
    job.field = hpf_field_stage(work, &call.result, &model);
    hpf_run_parts(hpf_work_threads(work, job.count), job.count, decode_part, &job);
    hpf_work_free(work, job.items);
    hpf_field_deliver(work, &call.result, &job.field);
}
