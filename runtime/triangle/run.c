/* The beginning and the end of a triangular nest, and the tiles of each thread. */
#include "array/acquire.h"
#include "meter/meter.h"
#include "process/parallel.h"
#include "process/team.h"
#include "triangle/triangle.h"
#include <hpf/chain.h>
#include <hpf/profile.h>
#include <hpf/watch.h>
#include <limits.h>

typedef struct {
    _Alignas(128) hpf_agenda agenda;
    bool has_begun;
    size_t next_task, finished; /* all bands before the second are */
    const hpf_band_task *task;
    hpf_index row, position; /* where the task's next tile starts */
    hpf_band_tile tile;
} worker;

/* There is at most one at a time. */
static hpf_triangle_run run;
static worker *workers;
static int span, outer_holds, ticket;

static bool has_news(void) { return hpf_process_count() > 1 && run.dealing != HPF_MIXED; }

int hpf_triangle_fits(const hpf_triangle *nest, hpf_region *region) {
    if (hpf_watches(HPF_WATCH_FLAGS | (nest->hpf_flags & HPF_MAY_SET_ERRNO ? HPF_WATCH_ERRNO : 0)))
        return false;
    HPF_KEEP_ERRNO;
    ticket = 0;
    run.nest = nest;
    run.trips = nest->hpf_outer->hpf_trips;
    if (run.trips < 2 || !hpf_segments_are_in_order(&run) ||
        (nest->hpf_plain_count > 0 && !hpf_all_min(hpf_plain_uses_are_apart(nest))))
        return false;
    hpf_bands_measure(&run);
    if (HPF_PROCESSES)
        return hpf_triangle_choose(&run, region);
    hpf_bands_deal(&run);
    return true;
}

int hpf_triangle_declines(hpf_region *region) {
    HPF_KEEP_ERRNO;
    const bool declines = hpf_region_declines(region, &run.cost);
    ticket = region->hpf_ticket;
    return declines;
}

static void acquire_arrays(void) {
    for (int r = 0; r < run.resident_count; r++)
        hpf_acquire(run.residents[r].array, HPF_ALL_BYTES, HPF_IN_SECTIONS, false);
    hpf_holds_renew();
    outer_holds = hpf_hold_count();
    hpf_holds_open(run.copies.items, run.copies.count);
    hpf_revoke_bytes();
    run.notes = hpf_new((size_t)run.trips * run.stored.count, sizeof *run.notes);
}

int hpf_triangle_begin(void) {
    HPF_KEEP_ERRNO;
    hpf_acquire_memory(HPF_ELEMENTS);
    span = hpf_profile_begin(run.nest->hpf_at->hpf_file, run.nest->hpf_at->hpf_line, "triangle");
    hpf_slow_note_division(ticket);
    if (HPF_PROCESSES)
        acquire_arrays();
    if (has_news())
        hpf_news_begin(&run);
    if (!workers)
        workers = hpf_new_aligned((size_t)hpf_thread_count(), sizeof *workers);
    hpf_parallel_begin();
    return run.threads;
}

void hpf_triangle_end(void) {
    HPF_KEEP_ERRNO;
    hpf_parallel_end();
    hpf_news_end();
    if (HPF_PROCESSES)
        hpf_holds_close(outer_holds);
    free(run.notes);
    run.notes = NULL;
    hpf_profile_end(&span);
}

static hpf_index progress_of(size_t band) {
    return atomic_load_explicit(&run.bands.items[band].progress, memory_order_acquire);
}

/* The main thread keeps the messages going while it waits. */
static void pause_for_news(long spins) {
    enum { SPINS_BEFORE_YIELDING = 200 };
    if (spins >= SPINS_BEFORE_YIELDING)
        sched_yield();
}

static void await_bands(worker *self, bool talks) {
    const hpf_index needed = self->task->positions.end;
    for (size_t band = self->finished; band < self->task->after; band++) {
        if (progress_of(band) < needed) {
            HPF_PROFILE_WAIT();
            for (long spins = 0; talks && progress_of(band) < needed; spins++) {
                pause_for_news(spins);
                hpf_news_exchange(&run);
            }
            hpf_await(&run.bands.items[band].progress, needed);
        }
        self->finished += band == self->finished && progress_of(band) == HPF_FAR;
    }
}

/* Ends the thread's task, and waits until it can run the next. */
static bool take_task(worker *self, int thread) {
    const bool talks = thread == 0 && has_news();
    if (self->task && self->task->advances)
        atomic_store_explicit(&self->task->advances->progress, self->task->progress, memory_order_release);
    if (talks)
        hpf_news_exchange(&run);
    if (self->next_task == self->agenda.tasks.count) {
        self->next_task = 0;
        if (!hpf_agenda_renew(&run, &self->agenda, thread))
            return false;
    }
    self->task = &self->agenda.tasks.items[self->next_task++];
    self->row = self->task->rows.begin;
    self->position = self->task->positions.begin;
    await_bands(self, talks);
    return true;
}

/* The positions at which all rows from one index to the other are in this segment, and in no other. */
static hpf_range common_positions(int number, const hpf_index ends[2]) {
    hpf_range common = HPF_ALL_POSITIONS;
    for (int last = 0; last < 2; last++)
        for (int s = 0; s < run.nest->hpf_segment_count; s++) {
            const hpf_range own = hpf_segment_positions(&run.nest->hpf_segments[s], ends[last]);
            common = hpf_range_meet(common, s < number   ? (hpf_range){own.end, HPF_FAR}
                                            : s > number ? (hpf_range){-HPF_FAR, own.begin}
                                                         : own);
        }
    return common;
}

/* The next few rows go through all of the task's positions, jammed wherever they can be. */
static void cut_tile(worker *self) {
    const hpf_band_task *task = self->task;
    const int together = run.nest->hpf_jammed_rows;
    const int count = (int)hpf_min(task->rows.end - self->row, together > 0 ? together : INT_MAX);
    const hpf_band_row *rows = self->agenda.rows.items + self->row;
    hpf_band_tile *tile = &self->tile;
    *tile = (hpf_band_tile){-1, count, rows, self->position, task->positions.end};
    for (int s = 0; count == together && s < run.nest->hpf_segment_count; s++) {
        const int columns = run.nest->hpf_segments[s].hpf_columns;
        if (columns == 0)
            continue;
        const hpf_range common =
            hpf_range_meet(common_positions(s, (const hpf_index[]){rows[0].hpf_at, rows[count - 1].hpf_at}),
                           (hpf_range){tile->hpf_begin, tile->hpf_end});
        const hpf_index size = hpf_range_size(common) / columns * columns;
        if (size == 0)
            continue;
        tile->hpf_jammed = common.begin == tile->hpf_begin ? s : -1;
        tile->hpf_end = common.begin + (tile->hpf_jammed < 0 ? 0 : size);
        break;
    }
    const bool is_through = tile->hpf_end == task->positions.end;
    self->position = is_through ? task->positions.begin : tile->hpf_end;
    self->row += is_through ? count : 0;
}

static void enter(worker *self, int thread) {
    hpf_parallel_enter();
    hpf_thread_enter_loop(thread);
    HPF_IF_PROFILING(hpf_profile_enter(thread));
    self->has_begun = true;
    self->task = NULL;
    self->next_task = self->finished = self->agenda.next_band = self->agenda.tasks.count = 0;
}

static void leave(worker *self, int thread) {
    if (thread == 0 && has_news()) {
        HPF_PROFILE_WAIT();
        for (long spins = 0; !hpf_news_exchange(&run); spins++)
            pause_for_news(spins);
    }
    self->has_begun = false;
    HPF_IF_PROFILING(hpf_profile_leave(thread));
    hpf_thread_leave_loop();
}

const hpf_band_tile *hpf_triangle_next(void) {
    HPF_KEEP_ERRNO;
    const int thread = hpf_thread_in_team(run.threads, run.nest->hpf_at);
    worker *self = &workers[thread];
    if (!self->has_begun)
        enter(self, thread);
    while (!self->task || self->row == self->task->rows.end || hpf_range_is_empty(self->task->positions))
        if (!take_task(self, thread)) {
            leave(self, thread);
            return NULL;
        }
    cut_tile(self);
    return &self->tile;
}
