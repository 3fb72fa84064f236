/* One run of a sweep. loop/ and execute/ plan the nest, fetch the values from before it and merge its
 * results; this file takes the place of its order of tiles. */
#include "access/access.h"
#include "execute/tile_state.h"
#include "loop/cost.h"
#include "loop/traffic.h"
#include "meter/meter.h"
#include "process/flags.h"
#include "process/team.h"
#include "sweep/pipeline.h"

enum { CACHE_LINES = 128 };

typedef struct {
    _Alignas(CACHE_LINES) atomic_long finished; /* stages; the next thread reads this */
    _Alignas(CACHE_LINES) hpf_index stage;      /* -1 before the first */
    hpf_range own[HPF_MAX_RANK];
    hpf_range left[HPF_MAX_RANK]; /* of the stage */
    hpf_tile tile;
    hpf_buffer windows;
} runner;

/* There is at most one at a time. */
static struct {
    hpf_nest nest; /* with HPF_SWEPT */
    HPF_VECTOR(hpf_target) targets;
    hpf_plan *plan;
    hpf_pipeline pipeline;
    hpf_range own[HPF_MAX_RANK];
    bool has_iterations;
    int threads, innermost;
    runner *runners; /* in the order of their trips */
    bool mirrored;   /* which is the reverse of their threads' */

    hpf_faces *faces;
    hpf_index sent; /* stages */
    /* While the values from before the sweep are under way, the main thread runs the trips of level 0 below
     * `early`. So the first process need not wait for the second to end the sweep before this one. */
    bool fetching;
    hpf_index early;
} sweep;

/* Finds the plan that hpf_loop_begin will find, and a pipeline schedule for it. */
static bool find_pipeline(const hpf_nest *nest, const hpf_sweep *order) {
    if (!sweep.runners)
        sweep.runners = hpf_new_aligned((size_t)hpf_thread_count(), sizeof(runner));
    HPF_COVER(&sweep.targets, nest->hpf_view_count);
    sweep.nest = *nest;
    sweep.nest.hpf_flags |= HPF_SWEPT;
    sweep.plan = hpf_plans_find(&sweep.nest, sweep.targets.items, hpf_bind(nest, sweep.targets.items));
    return hpf_pipeline_choose(&sweep.pipeline, sweep.plan, order, hpf_grain());
}

int hpf_sweep_fits(const hpf_nest *nest, const hpf_sweep *order) {
    if (hpf_has_opaque_stores(nest))
        return false;
    HPF_HIDE_FLAGS;
    HPF_KEEP_ERRNO;
    bool fits = find_pipeline(nest, order);
    if (!fits && order->hpf_flags & HPF_MAY_REMAP && hpf_process_count() > 1 && sweep.plan->part_count == 1 &&
        hpf_sweep_remap(sweep.plan, nest, sweep.targets.items)) {
        fits = find_pipeline(nest, order);
        if (!fits)
            hpf_sweep_restore();
    }
    if (!fits)
        hpf_plans_trim();
    if (!fits && order->hpf_flags & HPF_MAY_REMAP &&
        hpf_levels_volume(nest->hpf_levels, nest->hpf_depth) >= 1e6)
        hpf_warn(&nest->hpf_site->hpf_at,
                 "this sweep runs without a pipeline, which its arrays' layouts do not suit");
    return fits;
}

int hpf_sweep_declines(hpf_region *region) {
    HPF_HIDE_FLAGS;
    HPF_KEEP_ERRNO;
    const hpf_loop_cost cost =
        hpf_cost_of_plan(region, sweep.plan, sweep.targets.items, hpf_region_past(region));
    const bool declines = hpf_region_declines(region, &cost);
    if (declines) {
        hpf_plans_trim();
        hpf_sweep_restore();
    }
    return declines;
}

static hpf_range part_at(hpf_range all, int place) {
    const hpf_range part =
        hpf_range_part(all, sweep.mirrored ? sweep.threads - 1 - place : place, sweep.threads);
    return sweep.mirrored ? (hpf_range){all.begin + all.end - part.end, all.begin + all.end - part.begin}
                          : part;
}

static void share_among_threads(void) {
    int shared = sweep.pipeline.shared;
    /* A loop that runs downwards leaves each thread the rows that it has in other loops. */
    sweep.mirrored = shared >= 0 && !sweep.pipeline.exchanges && sweep.plan->levels[shared].hpf_step < 0;

    for (int thread = 0; thread < sweep.threads; thread++) {
        runner *self = &sweep.runners[thread];
        atomic_init(&self->finished, 0);
        self->stage = -1;
        memcpy(self->own, sweep.own, sizeof self->own);
        if (!sweep.has_iterations || (shared < 0 && thread > 0)) {
            self->own[0] = (hpf_range){0, 0};
        } else if (shared >= 0) {
            self->own[shared] = part_at(sweep.own[shared], thread);
        }
    }
}

/* Returns false if there are none. That is so for any process that gets new values, which old ones must not
 * overwrite. */
static bool find_early_trips(void) {
    const hpf_worklist *work = sweep.plan->work;
    if (!sweep.fetching || !sweep.faces || sweep.pipeline.shared > 0 || !sweep.has_iterations ||
        work->ready == 0)
        return false;
    hpf_range ready[HPF_MAX_RANK];
    hpf_trips_box(&work->items->trips, sweep.plan->depth, ready);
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
    HPF_KEEP_ERRNO;
    const hpf_bytes held = hpf_flags_hold();
    if (!find_pipeline(nest, order))
        hpf_fail(&nest->hpf_site->hpf_at, "internal error: the arrays of a sweep have moved");
    if (sweep.pipeline.exchanges)
        hpf_pipeline_join_series(&sweep.pipeline, sweep.plan);
    if (sweep.pipeline.exchanges && sweep.pipeline.ahead == 0)
        hpf_sweep_spare_fetches(&sweep.pipeline, sweep.plan);
    hpf_flags_end_hiding(&held);
    hpf_loop *loop = hpf_loop_begin(&sweep.nest);
    HPF_HIDE_FLAGS;

    sweep.innermost = order->hpf_innermost;
    sweep.threads = order->hpf_flags & HPF_RELAY ? 1 : hpf_loop_threads(loop);
    sweep.has_iterations = hpf_pipeline_box(sweep.plan, hpf_process_rank(), sweep.own);
    sweep.sent = 0;
    if (sweep.pipeline.exchanges)
        sweep.faces = hpf_faces_create(&sweep.pipeline, sweep.plan, sweep.targets.items);
    share_among_threads();
    sweep.fetching = sweep.plan->overlaps;
    if (order->hpf_flags & HPF_RELAY || !find_early_trips())
        finish_fetch();
    return loop;
}

static hpf_index finished_by(int thread) {
    return atomic_load_explicit(&sweep.runners[thread].finished, memory_order_acquire);
}

static void await(int thread, hpf_index stages) {
    HPF_PROFILE_WAIT();
    hpf_await(&sweep.runners[thread].finished, stages);
}

/* The main thread sends the stages that all threads have finished, and waits for the first `needed` of them.
 */
static void send_finished(hpf_index needed) {
    int last = sweep.pipeline.chained ? sweep.threads - 1 : 0;
    while (sweep.sent < hpf_max(needed, finished_by(last))) {
        await(last, sweep.sent + 1);
        hpf_faces_send(sweep.faces, sweep.sent++);
    }
}

/* Ends the thread's stage, and waits until it can run the next in which it has iterations. */
static bool enter_next_stage(runner *self, int thread) {
    const hpf_pipeline *pipeline = &sweep.pipeline;
    bool talks = thread == 0 && sweep.faces;
    do {
        if (talks && self->stage >= 0 && (pipeline->chained || self->stage + 1 == pipeline->stages))
            finish_fetch();
        atomic_store_explicit(&self->finished, ++self->stage, memory_order_release);
        if (talks)
            send_finished(self->stage == pipeline->stages ? pipeline->stages : 0);
        if (self->stage == pipeline->stages)
            return false;
        if (talks)
            hpf_faces_receive(sweep.faces, self->stage);
        if (thread > 0 && pipeline->chained)
            await(thread - 1, self->stage + 1);
        memcpy(self->left, self->own, sizeof self->left);
    } while (!hpf_pipeline_clip(pipeline, self->stage, self->left));
    return true;
}

/* Takes the next tile out of what is left of the stage. Only the last two levels can lean within a tile, so a
 * deeper nest that leans has one for each trip of level 0. */
static void take_tile(runner *self, hpf_strip *strip) {
    const hpf_pipeline *pipeline = &sweep.pipeline;
    const hpf_plan *plan = sweep.plan;
    hpf_range box[HPF_MAX_RANK];
    memcpy(box, self->left, sizeof box);
    if (self == sweep.runners && sweep.fetching) {
        if (box[0].begin < sweep.early)
            box[0].end = hpf_min(box[0].end, sweep.early);
        else
            finish_fetch();
    }
    if (pipeline->slope > 0 && pipeline->depth > 2) {
        box[0].end = box[0].begin + 1;
        hpf_pipeline_clip(pipeline, self->stage, box);
    }
    self->left[0].begin = box[0].end;

    hpf_run trips[HPF_MAX_RANK];
    for (int level = 0; level < plan->depth; level++) {
        trips[level] = hpf_range_run(box[level]);
        trips[level].local -= sweep.own[level].begin;
    }
    hpf_window *windows = hpf_buffer_aligned(&self->windows, (size_t)plan->view_count * sizeof *windows);
    for (int v = 0; v < plan->view_count; v++)
        hpf_use_window(&plan->parts->uses[v], &plan->parts->uses[v].frame, trips, &windows[v]);
    hpf_tile_set_box(&self->tile, plan->levels, plan->depth, box);
    self->tile.hpf_counted = true;
    self->tile.hpf_windows = windows;

    hpf_index columns = self->tile.hpf_trips[sweep.innermost];
    *strip = (hpf_strip){0, columns, 0, columns};
    if (pipeline->slope > 0 && pipeline->depth == 2) {
        hpf_index begin = self->stage * pipeline->width - pipeline->slope * box[0].begin - box[1].begin;
        *strip = (hpf_strip){begin, begin + pipeline->width, pipeline->slope, columns};
    }
}

static const hpf_tile *next_tile(hpf_strip *strip) {
    HPF_HIDE_FLAGS;
    HPF_KEEP_ERRNO;
    const int thread = hpf_thread_in_team(sweep.threads, &sweep.nest.hpf_site->hpf_at);
    const int place = sweep.mirrored ? sweep.threads - 1 - thread : thread;
    runner *self = &sweep.runners[place];
    if (self->stage < 0)
        hpf_access_enter(thread);
    bool more = (self->stage >= 0 && !hpf_range_is_empty(self->left[0])) || enter_next_stage(self, place);

    if (more) {
        take_tile(self, strip);
    } else {
        if (thread == 0) {
            hpf_faces_destroy(sweep.faces);
            sweep.faces = NULL;
        }
        hpf_access_leave();
    }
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
        hpf_pass(runner_of(sweep.own[0].begin - 1), hpf_process_rank(), variables, size);
}

void hpf_relay_pass(void *variables, hpf_bytes size) {
    if (hpf_process_count() == 1)
        return;
    if (sweep.has_iterations)
        hpf_pass(hpf_process_rank(), runner_of(sweep.own[0].end), variables, size);
    hpf_broadcast(variables, size, runner_of(sweep.plan->parts->box[0].end - 1));
}
