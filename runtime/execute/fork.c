/* Loops that OpenMP divides: their blocks, and the state that each of their threads has for itself. */
#include "execute/loop.h"
#include "layout/runs.h"
#include "loop/term.h"
#include "meter/meter.h"
#include "meter/slow.h"
#include "process/parallel.h"
#include "process/process.h"
#include <hpf/profile.h>
#include <hpf/threads.h>
#include <hpf/watch.h>

/* Of the one fork that has several threads. */
static struct {
    bool tracks_errno, has_timed_blocks;
    int errno_block, error; /* the last block that has left a value, and that value */
} running;

/* The block that this thread runs for that fork, if there is something to do at its end. */
static _Thread_local struct {
    const hpf_fork *forked;
    const hpf_tile *tile;
    int number, kept_errno;
} self;

static void on_each_thread(void (*action)(void)) {
#if HPF_THREADS
#pragma omp parallel num_threads(hpf_thread_count())
#endif
    action();
}

static void start_threads(const hpf_fork *forked) {
    HPF_KEEP_ERRNO;
    hpf_parallel_begin();
    if (hpf_parallel_has_news())
        on_each_thread(hpf_parallel_enter);
    const bool tracks_errno = forked->hpf_effects & HPF_SETS_ERRNO && hpf_watches(HPF_WATCH_ERRNO);
    if (tracks_errno || running.tracks_errno || hpf_profiling) /* the other threads read this cache line */
        running = (__typeof__(running)){.tracks_errno = tracks_errno, .errno_block = -1};
    for (int t = forked->hpf_whole != NULL; hpf_profiling && t < forked->hpf_threads; t++)
        hpf_profile_enter(t);
}

static int divide(hpf_fork *forked, bool has_threads) {
    /* A block's body may count in `int`, in which no loop spans more than four times this. */
    const hpf_index widest_span = (hpf_index)1 << 30, trips = forked->hpf_trips;
    const int threads = has_threads && trips > 1 ? hpf_thread_count() : 1;
    hpf_index span;
    const bool is_wide =
        __builtin_mul_overflow(trips, forked->hpf_step, &span) || span > widest_span || span < -widest_span;
    if (threads == 1 || trips < (hpf_index)HPF_DEALT_PIECES * threads)
        forked->hpf_effects &= ~HPF_UNEVEN;
    const int blocks = forked->hpf_effects & HPF_UNEVEN
                           ? HPF_DEALT_PIECES * threads
                           : (int)hpf_min(trips, is_wide ? 4 * threads : threads);
    forked->hpf_threads = threads;
    forked->hpf_blocks = blocks;
    forked->hpf_results = (size_t)blocks <= sizeof forked->hpf_few / sizeof(hpf_parts)
                              ? forked->hpf_few
                              : hpf_aligned_memory((size_t)blocks * sizeof(hpf_parts));
    if (threads > 1)
        start_threads(forked);
    return threads;
}

int hpf_fork_begin(hpf_fork *forked, const hpf_level *level, int effects, const hpf_site *at) {
    const bool is_in_step = hpf_in_step();
    forked->hpf_whole = NULL;
    forked->hpf_first = level->hpf_first;
    forked->hpf_step = level->hpf_step;
    forked->hpf_trips = level->hpf_trips;
    forked->hpf_effects = effects;
    forked->hpf_span = level->hpf_trips > 0 ? hpf_profile_begin(at->hpf_file, at->hpf_line, "loop") : 0;
    if (is_in_step)
        hpf_slow_note_division(0);
    return divide(forked, is_in_step);
}

int hpf_fork_in_tile(hpf_fork *forked, const hpf_tile *whole, int effects) {
    forked->hpf_whole = whole;
    forked->hpf_first = whole->hpf_first[0];
    forked->hpf_step = whole->hpf_step[0];
    forked->hpf_trips = whole->hpf_trips[0];
    forked->hpf_effects = effects;
    forked->hpf_span = 0;
    return divide(forked, hpf_tile_is_for_all_threads(whole));
}

void hpf_fork_end(hpf_fork *forked) {
    if (forked->hpf_threads > 1) {
        const int error = running.tracks_errno && running.errno_block >= 0 ? running.error : errno;
        /* A loop without blocks has iterations that all take the same time. */
        for (int t = forked->hpf_whole != NULL;
             hpf_profiling && !running.has_timed_blocks && t < forked->hpf_threads; t++)
            hpf_profile_leave(t);
        if (hpf_watches(HPF_WATCH_FLAGS))
            on_each_thread(hpf_parallel_report);
        hpf_parallel_collect();
        hpf_parallel_end();
        errno = error;
    }
    if (forked->hpf_results != forked->hpf_few)
        free(forked->hpf_results);
    hpf_profile_end(&forked->hpf_span);
}

const hpf_tile *hpf_block_enter(const hpf_fork *forked, int number, hpf_tile *own) {
    if (forked->hpf_effects & HPF_UNEVEN)
        number = hpf_dealt_piece(number / HPF_DEALT_PIECES, forked->hpf_threads, number % HPF_DEALT_PIECES);
    const hpf_range trips = hpf_range_part((hpf_range){0, forked->hpf_trips}, number, forked->hpf_blocks);
    if (forked->hpf_whole)
        *own = *forked->hpf_whole;
    own->hpf_first[0] =
        (hpf_index)((size_t)forked->hpf_first + (size_t)trips.begin * (size_t)forked->hpf_step);
    own->hpf_step[0] = forked->hpf_step;
    own->hpf_trips[0] = trips.end - trips.begin;
    if (forked->hpf_threads > 1 && (running.tracks_errno || hpf_profiling)) {
        self = (__typeof__(self)){forked, own, number, errno};
        errno = 0;
    }
    return own;
}

void hpf_block_leave(const hpf_tile *own) {
    if (self.tile != own)
        return;
    const int error = errno, thread = hpf_omp_thread();
    if (hpf_profiling && (thread > 0 || !self.forked->hpf_whole)) {
        hpf_profile_leave(thread);
        hpf_profile_enter(thread);
    }
#if HPF_THREADS
#pragma omp critical(hpf_blocks)
#endif
    {
        running.has_timed_blocks = true;
        const bool counts = error || (self.forked->hpf_effects & HPF_RESETS_ERRNO) == HPF_RESETS_ERRNO;
        if (counts && self.number > running.errno_block) {
            running.errno_block = self.number;
            running.error = error;
        }
    }
    errno = self.kept_errno;
    self.tile = NULL;
}
