/* One run of a sweep. loop/ plans the nest, fetches the values from before it and merges its results; this
 * file takes the place of its order of tiles. */
#include "access/access.h"
#include "copy/region.h"
#include "diagnostics/profile.h"
#include "loop/cache.h"
#include "loop/copies.h"
#include "loop/frames.h"
#include "loop/tile_state.h"
#include "loop/traffic.h"
#include "process/flags.h"
#include "process/process.h"
#include "sweep/blocks.h"
#include "sweep/faces.h"
#include "transport/transport.h"
#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { SPINS_BEFORE_YIELDING = 4000, CACHE_LINES = 128 };

typedef struct {
    _Alignas(CACHE_LINES) atomic_long finished; /* stages; the next thread reads this */
    _Alignas(CACHE_LINES) hpf_index stage;      /* -1 before the first */
    hpf_range own[HPF_MAX_RANK];
    hpf_range left[HPF_MAX_RANK]; /* of the stage */
    hpf_tile tile;
    hpf_window *windows;
} runner;

/* There is at most one at a time. */
static struct {
    const hpf_nest *nest;
    hpf_target *targets;
    int view_capacity;
    hpf_plan *plan;
    hpf_course course;
    hpf_range own[HPF_MAX_RANK];
    bool has_iterations;
    int threads, innermost;
    runner *runners;
    hpf_faces *faces;
    hpf_index sent; /* stages */
    /* While the values from before the sweep are under way, the main thread runs the trips of level 0 below
     * `early`. So the first process need not wait for the second to end the sweep before this one. */
    bool fetching;
    hpf_index early;
} sweep;

static void make_room(int views) {
    if (!sweep.runners) {
        size_t size = (size_t)hpf_thread_count() * sizeof(runner);
        sweep.runners = aligned_alloc(_Alignof(runner), size);
        if (!sweep.runners)
            hpf_fail_alone(NULL, "no memory for a sweep");
        memset(sweep.runners, 0, size);
    }
    if (views <= sweep.view_capacity)
        return;
    sweep.view_capacity = views;
    sweep.targets = hpf_resize(sweep.targets, (size_t)views, sizeof *sweep.targets);
    for (runner *self = sweep.runners; self < sweep.runners + hpf_thread_count(); self++) {
        free(self->windows);
        self->windows = hpf_aligned_memory((size_t)views * sizeof *self->windows);
    }
}

/* Finds the plan that hpf_loop_begin will find, and a course for it. */
static bool find_course(const hpf_nest *nest, const hpf_sweep *order) {
    make_room(nest->hpf_view_count);
    sweep.plan = hpf_cache_find(nest, sweep.targets, hpf_bind(nest, sweep.targets));
    return hpf_course_choose(&sweep.course, sweep.plan, order, hpf_grain());
}

static bool is_large(const hpf_nest *nest) {
    double iterations = 1;
    for (int level = 0; level < nest->hpf_depth; level++)
        iterations *= (double)nest->hpf_levels[level].hpf_trips;
    return iterations >= 1e6;
}

int hpf_sweep_fits(const hpf_nest *nest, const hpf_sweep *order) {
    if (hpf_has_opaque_stores(nest))
        return false;
    HPF_HIDE_FLAGS;
    int saved = errno;
    bool fits = find_course(nest, order);
    if (!fits && order->hpf_flags & HPF_MAY_REMAP && hpf_process_count() > 1 && sweep.plan->part_count == 1 &&
        hpf_sweep_remap(sweep.plan, nest, sweep.targets)) {
        fits = find_course(nest, order);
        if (!fits)
            hpf_sweep_restore();
    }
    if (!fits)
        hpf_cache_trim();
    if (!fits && order->hpf_flags & HPF_MAY_REMAP && is_large(nest))
        hpf_warn(&nest->hpf_site->hpf_at,
                 "this sweep runs without a pipeline, which its arrays' layouts do not suit");
    errno = saved;
    return fits;
}

int hpf_sweep_declines(hpf_region *region) {
    HPF_HIDE_FLAGS;
    int saved = errno;
    const hpf_loop_cost cost = hpf_cost_of_plan(region, sweep.plan, sweep.targets, hpf_region_past(region));
    const bool declines = hpf_region_declines(region, &cost);
    if (declines) {
        hpf_cache_trim();
        hpf_sweep_restore();
    }
    errno = saved;
    return declines;
}

static void share_among_threads(void) {
    int shared = sweep.course.shared;
    for (int thread = 0; thread < sweep.threads; thread++) {
        runner *self = &sweep.runners[thread];
        atomic_init(&self->finished, 0);
        self->stage = -1;
        memcpy(self->own, sweep.own, sizeof self->own);
        if (!sweep.has_iterations || (shared < 0 && thread > 0)) {
            self->own[0] = (hpf_range){0, 0};
        } else if (shared >= 0) {
            hpf_range all = sweep.own[shared];
            hpf_index each = hpf_ceil_div(hpf_range_size(all), sweep.threads),
                      first = all.begin + thread * each;
            self->own[shared] = hpf_range_meet(all, (hpf_range){first, first + each});
        }
    }
}

/* Returns false if there are none. That is so for any process that gets new values, which old ones must not
 * overwrite. */
static bool find_early_trips(void) {
    const hpf_work *work = sweep.plan->work;
    if (!sweep.fetching || !sweep.faces || sweep.course.shared > 0 || work->ready == 0)
        return false;
    hpf_range ready[HPF_MAX_RANK];
    hpf_trips_box(&work->blocks->trips, sweep.plan->depth, ready);
    for (int level = 1; level < sweep.plan->depth; level++)
        if (!hpf_range_holds(ready[level], sweep.own[level]))
            return false;
    sweep.early = ready[0].end;
    return ready[0].begin == sweep.own[0].begin;
}

static void finish_fetch(void) {
    if (sweep.fetching)
        hpf_traffic_wait(sweep.plan);
    sweep.fetching = false;
}

hpf_loop *hpf_sweep_begin(const hpf_nest *nest, const hpf_sweep *order) {
    int saved = errno;
    const hpf_bytes held = hpf_flags_hold();
    if (!find_course(nest, order))
        hpf_fail(&nest->hpf_site->hpf_at, "internal error: the arrays of a sweep have moved");
    HPF_RELEASE_FLAGS(held, NULL);
    hpf_loop *loop = hpf_loop_begin(nest);
    HPF_HIDE_FLAGS;
    sweep.nest = nest;
    sweep.innermost = order->hpf_innermost;
    sweep.threads = order->hpf_flags & HPF_RELAY ? 1 : hpf_loop_threads(loop);
    sweep.has_iterations = hpf_course_box(sweep.plan, hpf_process_rank(), sweep.own);
    sweep.sent = 0;
    if (sweep.course.exchanges && sweep.has_iterations)
        sweep.faces = hpf_faces_create(&sweep.course, sweep.plan, sweep.targets);
    share_among_threads();
    sweep.fetching = sweep.plan->overlaps;
    if (order->hpf_flags & HPF_RELAY || !find_early_trips())
        finish_fetch();
    errno = saved;
    return loop;
}

static hpf_index finished_by(int thread) {
    return atomic_load_explicit(&sweep.runners[thread].finished, memory_order_acquire);
}

static void await(int thread, hpf_index stages) {
    HPF_PROFILE_WAIT();
    for (long spins = 0; finished_by(thread) < stages; spins++)
        if (spins >= SPINS_BEFORE_YIELDING)
            sched_yield();
}

/* The main thread sends the stages that all threads have finished, and waits for the first `needed` of them.
 */
static void send_finished(hpf_index needed) {
    int last = sweep.course.chained ? sweep.threads - 1 : 0;
    while (sweep.sent < hpf_max(needed, finished_by(last))) {
        await(last, sweep.sent + 1);
        hpf_faces_send(sweep.faces, sweep.sent++);
    }
}

/* Ends the thread's stage, and waits until it can run the next in which it has iterations. */
static bool enter_next_stage(runner *self, int thread) {
    const hpf_course *course = &sweep.course;
    bool talks = thread == 0 && sweep.faces;
    do {
        if (talks && self->stage >= 0 && (course->chained || self->stage + 1 == course->stages))
            finish_fetch();
        atomic_store_explicit(&self->finished, ++self->stage, memory_order_release);
        if (talks)
            send_finished(self->stage == course->stages ? course->stages : 0);
        if (self->stage == course->stages)
            return false;
        if (talks)
            hpf_faces_receive(sweep.faces, self->stage);
        if (thread > 0 && course->chained)
            await(thread - 1, self->stage + 1);
        memcpy(self->left, self->own, sizeof self->left);
    } while (!hpf_course_clip(course, self->stage, self->left));
    return true;
}

/* Takes the next tile out of what is left of the stage. Only the last two levels can lean within a tile, so a
 * deeper nest that leans has one for each trip of level 0. */
static void take_tile(runner *self, hpf_strip *strip) {
    const hpf_course *course = &sweep.course;
    const hpf_plan *plan = sweep.plan;
    hpf_range box[HPF_MAX_RANK];
    memcpy(box, self->left, sizeof box);
    if (self == sweep.runners && sweep.fetching) {
        if (box[0].begin < sweep.early)
            box[0].end = hpf_min(box[0].end, sweep.early);
        else
            finish_fetch();
    }
    if (course->slope > 0 && course->depth > 2) {
        box[0].end = box[0].begin + 1;
        hpf_course_clip(course, self->stage, box);
    }
    self->left[0].begin = box[0].end;

    hpf_run trips[HPF_MAX_RANK];
    for (int level = 0; level < plan->depth; level++) {
        trips[level] = hpf_range_run(box[level]);
        trips[level].local -= sweep.own[level].begin;
        self->tile.hpf_step[level] = plan->levels[level].hpf_step;
        self->tile.hpf_first[level] =
            plan->levels[level].hpf_first + box[level].begin * self->tile.hpf_step[level];
        self->tile.hpf_trips[level] = trips[level].count;
    }
    for (int v = 0; v < plan->view_count; v++) {
        const hpf_use *use = &plan->parts->uses[v];
        self->windows[v] = (hpf_window){0};
        if (use->place != HPF_UNUSED)
            hpf_use_window(use, &use->frame, trips, &self->windows[v]);
    }
    self->tile.hpf_counted = true;
    self->tile.hpf_windows = self->windows;

    hpf_index columns = self->tile.hpf_trips[sweep.innermost];
    *strip = (hpf_strip){0, columns, 0, columns};
    if (course->slope > 0 && course->depth == 2) {
        hpf_index begin = self->stage * course->width - course->slope * box[0].begin - box[1].begin;
        *strip = (hpf_strip){begin, begin + course->width, course->slope, columns};
    }
}

static const hpf_tile *next_tile(hpf_strip *strip) {
    HPF_HIDE_FLAGS;
    int saved = errno, thread = hpf_thread_in_team(sweep.threads, &sweep.nest->hpf_site->hpf_at);
    runner *self = &sweep.runners[thread];
    if (self->stage < 0) {
        hpf_thread_enter_loop(thread);
        hpf_access_enter(thread);
    }
    bool more = (self->stage >= 0 && !hpf_range_is_empty(self->left[0])) || enter_next_stage(self, thread);
    if (more) {
        take_tile(self, strip);
    } else {
        if (thread == 0) {
            hpf_faces_destroy(sweep.faces);
            sweep.faces = NULL;
        }
        hpf_access_leave();
        hpf_thread_leave_loop();
    }
    errno = saved;
    return more ? &self->tile : NULL;
}

const hpf_tile *hpf_sweep_next(hpf_strip *strip) {
    hpf_tile_end();
    const hpf_tile *tile = next_tile(strip);
    hpf_tile_begin(tile);
    return tile;
}

/* The process that runs a trip of a relay, or -1 if there is no such trip. */
static int runner_of(hpf_index trip) {
    const hpf_part *part = sweep.plan->parts;
    if (trip < 0 || trip >= part->box[0].end)
        return -1;
    const hpf_home *home = &part->home;
    hpf_index element[HPF_MAX_RANK];
    for (int dim = 0; dim < home->layout->rank; dim++)
        element[dim] =
            hpf_home_clamp(home, dim, hpf_term_in(home->dims[dim], &(hpf_range){trip, trip + 1})).begin;
    return hpf_layout_owner(home->layout, element);
}

void hpf_relay_take(void *variables, hpf_bytes size) {
    if (hpf_process_count() > 1)
        hpf_send_receive(HPF_CHANNEL_MERGE, -1, NULL, 0, runner_of(sweep.own[0].begin - 1), variables, size);
}

void hpf_relay_pass(void *variables, hpf_bytes size) {
    if (hpf_process_count() == 1)
        return;
    if (sweep.has_iterations)
        hpf_send_receive(HPF_CHANNEL_MERGE, runner_of(sweep.own[0].end), variables, size, -1, NULL, 0);
    hpf_broadcast(variables, size, runner_of(sweep.plan->parts->box[0].end - 1));
}
