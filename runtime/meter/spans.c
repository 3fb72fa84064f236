/* Measuring: a stack of open spans, of which the innermost is charged for all that happens. */
#include "base/hash.h"
#include "meter/meter.h"
#include "meter/rows.h"
#include "process/process.h"
#include <time.h>

enum { DEEPEST = 256 };

int hpf_profiling;
hpf_measurements hpf_measured;

typedef struct {
    hpf_row *row;
    hpf_nanoseconds begin;
} span;

/* What a thread has done since the last charge. Only it writes here while the threads run. */
typedef struct {
    bool has_iterated;
    hpf_nanoseconds first_entry, entry, exit;
    hpf_nanoseconds in_loop, waiting_in_loop;
    hpf_nanoseconds waiting; /* in step, so only the main thread's */
    char unused[128];        /* keeps threads off each other's cache lines */
} account;

static span spans[DEEPEST];
static int depth;
static account *accounts;
static hpf_nanoseconds origin, last_charge;
static hpf_hash rows_by_line;

static _Thread_local struct {
    int depth;
    hpf_nanoseconds begin;
} own_wait;

static hpf_nanoseconds now(void) { return hpf_nanoseconds_on(CLOCK_MONOTONIC) - origin; }

hpf_row *hpf_row_at(const char *file, int line, const char *what) {
    HPF_EACH_MATCH(match, &rows_by_line, (uint64_t)line) {
        hpf_row *known = match->value;
        if (strcmp(known->what, what) == 0 && strcmp(known->file, file) == 0)
            return known;
    }
    hpf_row *row = *HPF_PUSH(&hpf_measured.rows, hpf_new(1, sizeof *row));
    *row = (hpf_row){
        .file = hpf_duplicate(file, strlen(file)), .what = hpf_duplicate(what, strlen(what)), .line = line};
    hpf_hash_add(&rows_by_line, (uint64_t)line, row);
    return row;
}

/* For the main thread. There is room only if events are kept. */
static void add_event(const hpf_row *row, const char *name, int thread, hpf_nanoseconds begin,
                      hpf_nanoseconds end) {
    if (hpf_measured.events.count < hpf_measured.events.capacity)
        HPF_PUSH(&hpf_measured.events, (hpf_event){row, name, thread, begin, end});
}

static hpf_row *current(void) { return spans[depth - 1].row; }

/* A thread that has finished its iterations waits for the last one. */
static void charge_threads(hpf_row *row) {
    const int threads = hpf_thread_count();
    hpf_nanoseconds last_exit = 0, waiting = 0;
    if (!row->thread_work)
        row->thread_work = hpf_new((size_t)threads, sizeof *row->thread_work);
    for (const account *a = accounts; a < accounts + threads; a++)
        last_exit = a->exit > last_exit ? a->exit : last_exit;
    for (int t = 0; t < threads; t++) {
        account *a = &accounts[t];
        if (!a->has_iterated)
            continue;
        row->thread_work[t] += a->in_loop - a->waiting_in_loop;
        waiting += a->waiting_in_loop + last_exit - a->exit;
        add_event(row, "iterations", t, a->first_entry, a->exit);
        if (t > 0)
            *a = (account){0};
    }
    row->figures.waiting += waiting / threads;
}

static hpf_nanoseconds charge(void) {
    const hpf_nanoseconds time = now();
    hpf_row *row = current();
    row->figures.time += time - last_charge;
    row->figures.waiting += accounts->waiting;
    if (accounts->has_iterated)
        charge_threads(row);
    *accounts = (account){0};
    return last_charge = time;
}

int hpf_span_open(const char *file, int line, const char *what) {
    if (!hpf_in_step() || depth == DEEPEST || (!file && depth > 1))
        return 0;
    const hpf_nanoseconds time = charge();
    spans[depth] = (span){hpf_row_at(file ? file : "", line, what), time};
    spans[depth].row->figures.calls++;
    return depth++;
}

void hpf_span_close(int mark) {
    if (!hpf_profiling)
        return;
    for (const hpf_nanoseconds time = charge(); depth > mark; depth--)
        add_event(current(), NULL, 0, spans[depth - 1].begin, time);
}

void hpf_profile_message(size_t bytes) {
    current()->figures.messages++;
    current()->figures.bytes += (int64_t)bytes;
}

void hpf_profile_collective(size_t bytes) {
    current()->figures.collectives++;
    current()->figures.bytes += (int64_t)bytes;
}

void hpf_profile_enter(int thread) {
    account *a = &accounts[thread];
    a->entry = now();
    if (!a->has_iterated)
        a->first_entry = a->entry;
    a->has_iterated = true;
}

void hpf_profile_leave(int thread) {
    account *a = &accounts[thread];
    a->exit = now();
    a->in_loop += a->exit - a->entry;
}

void hpf_wait_open(void) {
    if (own_wait.depth++ == 0)
        own_wait.begin = now();
}

void hpf_wait_close(void) {
    const hpf_state state = hpf_thread_state();
    if (--own_wait.depth > 0 || state == HPF_OWN_THREAD)
        return;
    const hpf_nanoseconds end = now(), length = end - own_wait.begin;
    account *a = &accounts[hpf_thread_number()];
    *(state == HPF_IN_LOOP ? &a->waiting_in_loop : &a->waiting) += length;
    if (a == accounts)
        add_event(current(), "waiting", 0, own_wait.begin, end);
}

void hpf_meter_start(bool keeps_events) {
    HPF_RESERVE(&hpf_measured.events, keeps_events ? HPF_MOST_EVENTS : 0);
    accounts = hpf_new((size_t)hpf_thread_count(), sizeof *accounts);
    spans[depth++].row = hpf_row_at("", 0, "the rest of the program");
    origin = now();
    hpf_profiling = true;
}
