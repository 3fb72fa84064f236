/* One test for collisions: its passes over the iterations, their rounds, and the verdict that is kept. Only
 * one is under way at a time. */
#include "access/access.h"
#include "array/acquire.h"
#include "collision/marks.h"
#include "inspect/inspection.h"
#include "loop/cost.h"
#include "process/flags.h"
#include "process/parallel.h"
#include <hpf/profile.h>
#include <hpf/watch.h>

enum {
    NOTES_PER_ROUND = 1 << 22,
    LONGEST_LIST = 16 << 20, /* bytes for one thread's scattered loads from one input */
    BYTES_PER_NOTE = 128,    /* comparing so many takes as long as probing one reference */
    LONG_STREAK = 3,         /* two arrays that take turns need two tests */
    SMALL_SNAPSHOT = 64 << 10,
    SHORT_LOOP = 256 /* does not pay for threads */
};

typedef struct {
    hpf_prober shared; /* first, so that a pointer to it leads here */
    hpf_marks marks;
    hpf_index holder;   /* the iteration whose marks are held */
    uint64_t collision; /* the lowest grain */
    size_t notes, work; /* in this round, and in all */
    bool stores_plain;
    hpf_witnesses witnesses;
    char padding[128]; /* keeps threads off each other's cache lines */
} prober;

static struct {
    const hpf_collision_test *test;
    hpf_nest nest;
    hpf_subject subject;
    hpf_inspection *inspection;
    prober *probers;
    hpf_marks directory;
    int threads, span;
    enum { OVER, READY, RUNNING } state;
    /* Plain memory has other addresses in each process. So the pass that is divided among several leaves it
     * out, and if it is stored to, each process makes a whole pass for it alone. */
    enum { ALL_MEMORY, MAPPED_MEMORY, PLAIN_MEMORY } scope;
    /* Most loops touch no place twice, which a pass can confirm without telling iterations apart. If it
     * fails, an exact pass follows. If that fails, one more looks for the iterations that collide at the
     * watched grain. */
    enum { QUICK, EXACT, WATCHING } purpose;
    uint64_t watched;
} now;

static void pause_if_due(prober *self) {
    if (self->collision != HPF_NO_GRAIN || self->notes >= NOTES_PER_ROUND || hpf_marks_are_full(&self->marks))
        self->shared.hpf_pauses = true;
}

static void release_marks(prober *self) {
    hpf_marks_add_all(&self->marks, self->marks.held.items, self->marks.held.count, &self->collision);
    self->marks.held.count = 0;
    self->holder = self->shared.hpf_iteration;
}

/* An input is added at once, as if another iteration had read it. */
static void mark(prober *self, int kind, uint64_t word, uint64_t bits) {
    const hpf_mark made = {2 * word + (kind == HPF_PROBED_STORE), bits};
    if (now.purpose == QUICK || kind == HPF_PROBED_INPUT)
        hpf_marks_add(&self->marks, made, &self->collision);
    else
        hpf_marks_hold(&self->marks, made);
}

__attribute__((noinline)) static void note_grains(prober *self, int number, uint64_t first, uint64_t last) {
    if (now.purpose == WATCHING) {
        const hpf_witness seen = {true, number, self->shared.hpf_iteration};
        if (first <= now.watched && now.watched <= last &&
            hpf_witnesses_add(&self->witnesses, now.test, seen))
            self->shared.hpf_left = 0;
        return;
    }
    if (self->holder != self->shared.hpf_iteration)
        release_marks(self);
    const int kind = now.test->hpf_references[number].hpf_kind;
    uint64_t word = first / 64, bits = UINT64_MAX << first % 64;
    for (; word < last / 64; word++, bits = UINT64_MAX, self->notes++)
        mark(self, kind, word, bits);
    mark(self, kind, word, bits & UINT64_MAX >> (63 - last % 64));
}

void hpf_prober_note(hpf_prober *mine, int number, hpf_bytes begin, hpf_bytes end) {
    prober *self = (prober *)mine;
    if (begin >= end)
        return;
    const bool stores = now.test->hpf_references[number].hpf_kind == HPF_PROBED_STORE;
    const uint64_t first = begin >> now.test->hpf_grain_bits, last = (end - 1) >> now.test->hpf_grain_bits;
    if (HPF_PROCESSES && now.scope != ALL_MEMORY && HPF_IN_ARENA(begin) != (now.scope == MAPPED_MEMORY))
        self->stores_plain |= stores;
    else if (now.purpose == QUICK && first == last)
        hpf_marks_add(&self->marks, (hpf_mark){first / 64 * 2 + stores, (uint64_t)1 << first % 64},
                      &self->collision);
    else
        note_grains(self, number, first, last);
    self->notes++;
    pause_if_due(self);
}

hpf_prober *hpf_prober_enter(void) {
    const int thread = hpf_thread_in_team(now.threads, &now.nest.hpf_site->hpf_at);
    hpf_parallel_enter();
    hpf_access_enter(thread);
    return &now.probers[thread].shared;
}

void hpf_prober_leave(hpf_prober *mine) {
    release_marks((prober *)mine);
    mine->hpf_pauses = false;
    hpf_access_leave();
}

/* Deals the iterations in blocks. */
static void start_pass(void) {
    const hpf_level *level = now.test->hpf_iterations;
    const bool is_divided = now.scope == MAPPED_MEMORY;
    hpf_marks_destroy(&now.directory);
    const hpf_index blocks = (hpf_index)now.threads * (is_divided ? hpf_process_count() : 1);
    for (int t = 0; t < now.threads; t++) {
        const hpf_index block = (is_divided ? (hpf_index)hpf_process_rank() * now.threads : 0) + t;
        const hpf_range trips = hpf_range_part((hpf_range){0, level->hpf_trips}, block, blocks);
        prober *self = &now.probers[t];
        self->shared =
            (hpf_prober){.hpf_iteration = (hpf_index)((size_t)level->hpf_first +
                                                      (size_t)(trips.begin - 1) * (size_t)level->hpf_step),
                         .hpf_step = level->hpf_step,
                         .hpf_left = hpf_range_size(trips),
                         .hpf_way = &now.inspection->states[t]->shared};
        self->work += (size_t)self->shared.hpf_left;
    }
    now.state = READY;
}

static void take_snapshots(const hpf_subject *subject, int thread) {
    hpf_snapshots_take(now.inspection, subject, thread);
}

/* Does each thread's part of some work on so many bytes. */
static void share_out(void (*part)(const hpf_subject *subject, int thread), size_t bytes) {
    const int threads = hpf_thread_count();
#if HPF_THREADS
#pragma omp parallel for schedule(static, 1) num_threads(threads) if (bytes > SMALL_SNAPSHOT)
#endif
    for (int t = 0; t < threads; t++)
        part(&now.subject, t);
    (void)bytes;
}

static void start_test(const hpf_collision_test *test) {
    static const hpf_inspector nothing;
    hpf_loop_site *site = &test->hpf_site->hpf_loop;
    now.test = test;
    now.nest = (hpf_nest){.hpf_site = site,
                          .hpf_depth = 1,
                          .hpf_levels = test->hpf_iterations,
                          .hpf_inspection = test->hpf_reading ? test->hpf_reading : &nothing};
    hpf_acquire_all();
    const bool can_follow = hpf_subject_bind_probe(&now.subject, &now.nest) && test->hpf_reading;
    share_out(hpf_inspections_judge, hpf_inspections_weight(&now.subject));
    bool is_new;
    now.inspection = hpf_inspections_choose(&now.subject, &is_new);
    test->hpf_site->hpf_streak = is_new ? test->hpf_site->hpf_streak + 1 : 0;
    if (!is_new)
        return;
    now.span = hpf_profile_begin(site->hpf_at.hpf_file, site->hpf_at.hpf_line, "collision test");
    now.inspection->expires = !can_follow;
    now.threads = test->hpf_iterations->hpf_trips < SHORT_LOOP ? 1 : hpf_thread_count();
    now.probers = hpf_new((size_t)now.threads, sizeof *now.probers);
    for (int t = 0; t < now.threads; t++)
        now.probers[t].collision = HPF_NO_GRAIN;
    now.scope = hpf_process_count() > 1 ? MAPPED_MEMORY : ALL_MEMORY;
    now.purpose = test->hpf_site->hpf_repeats ? EXACT : QUICK;
    start_pass();
}

static bool needs_test(const hpf_collision_test *test) {
    return hpf_in_step() && test->hpf_iterations->hpf_trips > 1;
}

/* A probe may compute what the loop's conditions leave out, so its exceptions do not count. */
static hpf_bytes held_for_probe;

void hpf_collisions_begin(const hpf_collision_test *test) {
    if (!needs_test(test))
        return;
    HPF_KEEP_ERRNO;
    held_for_probe = hpf_flags_hold();
    hpf_parallel_begin();
    start_test(test);
}

/* The bytes that a thread's snapshots of plain memory would take. */
static size_t size_of_loads(int thread) {
    const hpf_inspector_state *state = now.inspection->states[thread];
    size_t size = state->scattered_bytes;
    for (int n = 0; n < now.inspection->input_count; n++)
        if (!hpf_extent_is_empty(state->shared.hpf_reads[n]))
            size += state->shared.hpf_reads[n].hpf_greatest - state->shared.hpf_reads[n].hpf_least;
    return size;
}

/* Collective. `work` counts this process's iterations and notes. */
static void note_cost(size_t work) {
    const double start = hpf_process_count() > 1 ? 10000 : 2000, per_step = 3.5; /* in nanoseconds */
    hpf_probe_site *site = now.test->hpf_site;
    if (site->hpf_streak < LONG_STREAK)
        return;
    site->hpf_streak = 0;
    hpf_broadcast(&work, sizeof work, 0);
    if (now.test->hpf_text && !now.inspection->failed)
        hpf_region_note_tests(now.test->hpf_text, start + per_step * (double)work / now.threads);
}

/* A verdict is not kept if confirming it would cost more than another test. */
static void finish_test(void) {
    hpf_inspection *inspection = now.inspection;
    size_t loaded = 0, work = 0, news[2] = {0, 0};
    for (int t = 0; t < now.threads; t++) {
        loaded += size_of_loads(t);
        work += now.probers[t].work;
        hpf_marks_destroy(&now.probers[t].marks);
    }
    hpf_marks_destroy(&now.directory);
    free(now.probers);
    inspection->expires |= loaded > SMALL_SNAPSHOT + BYTES_PER_NOTE * work;
    if (!inspection->expires)
        share_out(take_snapshots, loaded);
    for (int t = 0; t < hpf_thread_count(); t++)
        for (int n = 0; n < inspection->input_count; n++)
            news[0] += inspection->states[t]->snapshots[n].bytes.count;
    news[1] = inspection->expires;
    hpf_all_or(news, sizeof news);
    inspection->weight = news[0];
    inspection->expires = news[1];
    note_cost(work);
    hpf_profile_end(&now.span);
    now.state = OVER;
}

static void limit_scattered_loads(int thread) {
    for (int n = 0; n < now.inspection->input_count; n++) {
        hpf_ranges *stretches = &now.inspection->states[thread]->snapshots[n].stretches;
        now.inspection->expires |= stretches->count * sizeof(hpf_range) > LONGEST_LIST;
        if (now.inspection->expires)
            HPF_FREE(stretches);
    }
}

static void report(void) {
    hpf_witnesses own = {0};
    for (int t = 0; t < now.threads; t++)
        hpf_witnesses_append(&own, now.test, &now.probers[t].witnesses);
    hpf_witnesses_report(&own, now.test, now.watched << now.test->hpf_grain_bits);
    now.test->hpf_site->hpf_is_silent = true;
}

/* Collective. Looks for the iterations that collide at the grain of the first process that has found one. An
 * address of plain memory means nothing to the others, so they watch the null pointer's. */
static void start_watching(uint64_t grain) {
    const int finder = hpf_first_process(grain != HPF_NO_GRAIN);
    hpf_broadcast(&grain, sizeof grain, finder);
    now.watched = now.scope == PLAIN_MEMORY && finder != hpf_process_rank() ? 0 : grain;
    now.purpose = WATCHING;
    start_pass();
}

static void start_plain_pass(void) {
    for (int t = 0; t < now.threads; t++) {
        hpf_inspector_state_destroy(now.inspection->states[t], now.inspection);
        now.inspection->states[t] = hpf_inspector_state_create(&now.subject, t, true);
    }
    now.scope = PLAIN_MEMORY;
    start_pass();
}

static void finish_round(void) {
    enum { HAS_MORE = 1, COLLIDES = 2, STORES_PLAIN = 4 };
    hpf_access_finish();
    hpf_access_end();
    const bool is_watching = now.purpose == WATCHING;
    uint64_t grain = HPF_NO_GRAIN;
    for (int t = 0; t < now.threads && !is_watching; t++)
        hpf_marks_merge(&now.directory, &now.probers[t].marks, now.scope == MAPPED_MEMORY, &grain);
    unsigned news = 0;
    for (int t = 0; t < now.threads; t++) {
        prober *each = &now.probers[t];
        grain = each->collision < grain ? each->collision : grain;
        news |= (each->shared.hpf_left > 0 ? HAS_MORE : 0) | (each->stores_plain ? STORES_PLAIN : 0);
        each->work += each->notes;
        each->notes = 0;
        each->collision = HPF_NO_GRAIN;
        limit_scattered_loads(t);
    }
    news |= grain != HPF_NO_GRAIN ? COLLIDES : 0;
    hpf_all_or(&news, sizeof news);
    now.inspection->failed |= news & COLLIDES && now.purpose == EXACT;
    if (news & COLLIDES && now.purpose == QUICK) {
        now.test->hpf_site->hpf_repeats = true;
        now.purpose = EXACT;
        start_pass();
    } else if (news & COLLIDES && !now.test->hpf_site->hpf_is_silent) {
        start_watching(grain);
    } else if (news & COLLIDES) {
        finish_test();
    } else if (news & HAS_MORE) {
        now.state = READY;
    } else if (!is_watching && news & STORES_PLAIN && now.scope == MAPPED_MEMORY) {
        start_plain_pass();
    } else {
        if (is_watching)
            report();
        finish_test();
    }
}

int hpf_collisions_round(const hpf_collision_test *test) {
    static const hpf_nest only_reads;
    if (!needs_test(test))
        return 0;
    HPF_KEEP_ERRNO;
    if (now.state == RUNNING)
        finish_round();
    if (now.state == READY) {
        hpf_access_begin(&only_reads, true);
        now.state = RUNNING;
    }
    return now.state == RUNNING ? now.threads : 0;
}

int hpf_collisions_found(const hpf_collision_test *test) {
    if (!needs_test(test))
        return false;
    HPF_KEEP_ERRNO;
    hpf_commit_all();
    hpf_parallel_end();
    hpf_flags_end_hiding(&held_for_probe);
    return now.inspection->failed;
}
