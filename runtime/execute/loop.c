/* One run of a nest, from hpf_loop_begin to hpf_loop_end. */
#include "execute/loop.h"
#include "access/access.h"
#include "array/acquire.h"
#include "comm/waits.h"
#include "execute/merge.h"
#include "execute/tile_state.h"
#include "inspect/inspect.h"
#include "loop/cost.h"
#include "loop/cursor.h"
#include "loop/traffic.h"
#include "meter/meter.h"
#include "meter/slow.h"
#include "process/flags.h"
#include "process/parallel.h"
#include "process/team.h"

enum { LARGEST_KEPT_PARTIALS = 1 << 20 };

/* One thread's progress, on cache lines of its own. */
typedef struct {
    _Alignas(128) hpf_cursor cursor;
    bool started, waited;
    bool has_result; /* a follower in a team has waited for the end of the nest */
    size_t next_block;
} runner;

/* What all threads read is on a cache line that changes only if it must: each miss delays the whole team. */
struct hpf_loop {
    _Alignas(128) hpf_plan *plan;
    runner *runners;
    char *partials;
    size_t partial_spacing;
    int threads;
    bool fetching;      /* messages were under way when the threads started */
    bool has_inspector; /* so the threads decide together how the nest runs */
    bool is_declined;   /* the leader of a team runs it as written */
    enum { PLAIN, INSPECTING, EXECUTING } stage;

    _Alignas(128) const hpf_nest *nest;
    HPF_VECTOR(hpf_target) targets;
    bool finished, has_sections, has_inspected, sets_errno, may_stop;
    int error;
    hpf_loop_past *past; /* if it has a region */
    int span;            /* of the profile */
    hpf_merge_tree merge;
    hpf_plan *executed; /* while `plan` is `inspected`: the same iterations without windows */
    hpf_plan inspected;
};

#define SET_IF_DIFFERENT(variable, value) ((variable) == (value) ? (void)0 : (void)((variable) = (value)))

/* The loop that is divided among the processors; there is at most one at a time. */
static hpf_loop divided;

/* A nest that one thread runs whole. It has a plan of one general block. */
typedef struct {
    runner runner;
    hpf_loop loop;
    hpf_plan plan;
    hpf_part part;
    hpf_block block;
    hpf_run runs[HPF_MAX_RANK];
} undivided;

static int thread_in(const hpf_loop *loop) { return loop->threads == 1 ? 0 : hpf_omp_thread(); }

static void thread_barrier(const hpf_loop *loop) {
    if (loop->threads == 1)
        return;
    HPF_PROFILE_WAIT();
#if HPF_THREADS
#pragma omp barrier
#endif
}

static void start_merge(hpf_loop *loop, int process, int processes) {
    hpf_merge_start(&loop->merge, loop->nest->hpf_partial_size, loop->threads, process, processes);
    SET_IF_DIFFERENT(loop->partials, loop->merge.slots.items);
    SET_IF_DIFFERENT(loop->partial_spacing, loop->merge.spacing);
}

static hpf_loop *begin_undivided(const hpf_nest *nest) {
    undivided *whole = hpf_new_aligned(1, sizeof *whole);
    whole->plan.depth = whole->part.depth = nest->hpf_depth;
    whole->plan.flags = HPF_OUTER_ONLY;
    whole->block.part = &whole->part;
    for (int level = 0; level < nest->hpf_depth; level++) {
        whole->plan.levels[level] = nest->hpf_levels[level];
        whole->part.limits[level] = HPF_INDEX_MAX;
        whole->runs[level] = hpf_range_run((hpf_range){0, nest->hpf_levels[level].hpf_trips});
        whole->block.trips.levels[level] = (hpf_runs){&whole->runs[level], 1, 1};
    }
    whole->loop = (hpf_loop){.nest = nest, .plan = &whole->plan, .runners = &whole->runner, .threads = 1};
    whole->loop.span =
        hpf_profile_begin(nest->hpf_site->hpf_at.hpf_file, nest->hpf_site->hpf_at.hpf_line, "loop");
    start_merge(&whole->loop, 0, 1);
    hpf_access_begin_undivided(nest);
    return &whole->loop;
}

static const hpf_tile *next_undivided(hpf_loop *loop) {
    undivided *whole = (undivided *)loop->runners;
    hpf_cursor *cursor = &whole->runner.cursor;
    if (whole->runner.started)
        return hpf_cursor_advance(cursor) ? &cursor->tile : NULL;
    whole->runner.started = true;
    hpf_cursor_enter(cursor, &whole->plan, &whole->block);
    return &cursor->tile;
}

/* Gets the windows ready for one round, which usually is the whole nest. */
static void start_round(hpf_loop *loop, hpf_index round) {
    hpf_plan *plan = loop->plan;
    if (plan->round != round) {
        hpf_traffic_forget(plan);
        hpf_plan_share(plan, plan->processor, plan->threads, round);
        for (int n = 0; n < hpf_plan_use_count(plan); n++)
            hpf_use_allocate(hpf_plan_use(plan, n));
    }
    bool fetching = plan->travels && hpf_traffic_fetch(plan, loop->targets.items);
    hpf_plan_frames(plan, loop->targets.items);
    if (fetching && !plan->overlaps)
        hpf_traffic_wait(plan);
    SET_IF_DIFFERENT(loop->fetching, fetching && plan->overlaps);
}

static int home_of(hpf_loop *loop) { return hpf_bind_in_place(loop->nest, loop->targets.items); }

/* For a nest whose executor cannot run. */
static hpf_plan *find_general_plan(hpf_loop *loop) {
    hpf_nest general = *loop->nest;
    general.hpf_flags |= HPF_GENERAL_ONLY;
    return hpf_plans_find(&general, loop->targets.items, home_of(loop));
}

/* Only a counted loop that is free to run anywhere takes its arrays as they lie, and may displace them. */
static hpf_plan *find_plan(hpf_loop *loop, const hpf_region *region, hpf_outlook *outlook) {
    const hpf_nest *nest = loop->nest;
    hpf_target *targets = loop->targets.items;
    *outlook = HPF_LAYOUTS_STAY;
    if (nest->hpf_flags & HPF_INSPECTED)
        hpf_inspect_restore_layouts(nest);
    if (hpf_process_count() == 1 || !region || region->hpf_site->hpf_flags & HPF_ONLY_TIMED ||
        nest->hpf_flags & HPF_INSPECTED)
        return hpf_plans_find(nest, targets, hpf_bind(nest, targets));
    for (;;) {
        const int home = home_of(loop);
        hpf_plan *plan = hpf_plans_find(nest, targets, home);
        if (!hpf_plan_is_all_counted(plan) && hpf_targets_are_displaced(nest, targets))
            return hpf_plans_find(nest, targets, hpf_bind(nest, targets));
        if (*outlook == HPF_LAYOUTS_CHANGED ||
            (*outlook = hpf_plan_remap(plan, targets, home, region)) != HPF_LAYOUTS_CHANGED)
            return plan;
    }
}

static bool is_declined(hpf_loop *loop, hpf_plan *plan, hpf_region *region, hpf_outlook outlook) {
    loop->past = region ? hpf_region_past(region) : NULL;
    if (!region)
        return false;
    hpf_loop_cost cost = hpf_cost_of_plan(region, plan, loop->targets.items, loop->past);
    cost.may_fall |= outlook != HPF_LAYOUTS_STAY;
    return hpf_region_declines(region, &cost);
}

static hpf_loop *begin_divided(const hpf_nest *nest, hpf_region *region) {
    hpf_loop *loop = &divided;
    if (!loop->runners)
        loop->runners = hpf_new_aligned((size_t)hpf_thread_count(), sizeof *loop->runners);
    SET_IF_DIFFERENT(loop->threads, hpf_nest_threads(nest));
    HPF_COVER(&loop->targets, nest->hpf_view_count);
    loop->nest = nest;
    loop->finished = loop->has_inspected = loop->may_stop = false;
    hpf_outlook outlook;
    hpf_plan *plan = find_plan(loop, region, &outlook);
    if (is_declined(loop, plan, region, outlook)) {
        hpf_plans_trim();
        hpf_team_gather();
        loop->is_declined = true;
        hpf_team_release();
        return NULL;
    }
    const hpf_site *at = &nest->hpf_site->hpf_at;
    loop->span = hpf_profile_begin(at->hpf_file, at->hpf_line, "loop");
    hpf_slow_note_division(region ? region->hpf_ticket : 0);
    loop->has_sections = hpf_acquire_nest(nest, plan, loop->targets.items);
    bool has_inspector = nest->hpf_flags & HPF_INSPECTED;
    if (has_inspector && plan->travels)
        hpf_traffic_widen(plan, loop->targets.items);
    if (has_inspector &&
        !(has_inspector = hpf_inspect_begin(
              nest, plan, loop->targets.items,
              region ? region->hpf_inspection / hpf_process_count() / hpf_thread_count() : 0)))
        plan = find_general_plan(loop);
    SET_IF_DIFFERENT(loop->plan, plan);
    SET_IF_DIFFERENT(loop->has_inspector, has_inspector);
    SET_IF_DIFFERENT(loop->stage, PLAIN);
    if (!has_inspector)
        start_round(loop, 0);
    hpf_team_gather();
    SET_IF_DIFFERENT(loop->is_declined, false);
    start_merge(loop, hpf_process_rank(), hpf_process_count());
    if (!has_inspector)
        hpf_access_begin(nest, loop->plan->serves);
    hpf_team_release();
    return loop;
}

/* Null if the region declines. */
static hpf_loop *begin(const hpf_nest *nest, hpf_region *region) {
    HPF_HIDE_FLAGS;
    const hpf_loop_cost whole = hpf_cost_of_opaque_stores();
    if (!hpf_in_step())
        return begin_undivided(nest);
    if (!hpf_has_opaque_stores(nest))
        return begin_divided(nest, region);
    return region && hpf_region_declines(region, &whole) ? NULL : begin_undivided(nest);
}

hpf_loop *hpf_loop_try(const hpf_nest *nest, hpf_region *region) {
    if (hpf_team_follows()) {
        hpf_team_wait();
        divided.runners[hpf_omp_thread()].has_result = false;
        return divided.is_declined ? NULL : &divided;
    }
    HPF_KEEP_ERRNO;
    hpf_loop *loop = begin(nest, region);
    if (loop == &divided && !hpf_team_is_member())
        hpf_parallel_begin();
    return loop;
}

hpf_loop *hpf_loop_begin(const hpf_nest *nest) { return hpf_loop_try(nest, NULL); }

int hpf_loop_threads(const hpf_loop *loop) { return loop->threads; }

bool hpf_tile_is_for_all_threads(const hpf_tile *tile) {
    return divided.runners && tile == &divided.runners[0].cursor.tile;
}

void hpf_loop_track_errno(hpf_loop *loop, int resets) {
    if (loop == &divided && hpf_watches(HPF_WATCH_ERRNO))
        hpf_tiles_track_errno(loop->nest, resets);
}

void hpf_loop_may_stop(hpf_loop *loop) {
    if (loop == &divided && !hpf_team_follows())
        loop->may_stop = hpf_watches(HPF_WATCH_STOPS);
}

/* The inspector reads through accessors, and stores nothing. */
static void begin_inspector(hpf_loop *loop) {
    static const hpf_nest only_reads;
    loop->executed = loop->plan;
    loop->inspected = *loop->plan;
    loop->inspected.view_count = 0;
    loop->plan = &loop->inspected;
    loop->fetching = false;
    loop->stage = INSPECTING;
    loop->has_inspected = true;
    hpf_access_begin(&only_reads, true);
}

static void begin_executor(hpf_loop *loop) {
    loop->stage = hpf_inspect_gather() ? EXECUTING : PLAIN;
    if (loop->stage == PLAIN)
        loop->plan = find_general_plan(loop);
    start_round(loop, 0);
    hpf_access_begin(loop->nest, loop->plan->serves);
}

static void choose_stage(hpf_loop *loop, int thread) {
    hpf_inspect_compare(thread);
    thread_barrier(loop);
    if (thread == 0)
        (hpf_inspect_choose() ? begin_executor : begin_inspector)(loop);
    thread_barrier(loop);
}

static void finish_inspector(hpf_loop *loop, int thread) {
    hpf_inspect_keep_inputs(thread);
    thread_barrier(loop);
    if (thread == 0) {
        hpf_access_finish();
        hpf_access_end();
        loop->plan = loop->executed;
        (hpf_inspect_build() ? begin_executor : begin_inspector)(loop);
    }
    thread_barrier(loop);
}

static void start_thread(hpf_loop *loop, runner *self, int thread) {
    self->cursor.tile.hpf_way = loop->stage == PLAIN ? NULL : hpf_inspect_enter(thread);
    self->started = true;
    self->waited = false;
    self->next_block = 0;
    hpf_access_enter(thread);
    if (loop->plan->copies_first) {
        hpf_cursor_copy(&self->cursor, loop->plan, thread);
        thread_barrier(loop);
    }
}

static void stop_thread(runner *self) {
    self->started = false;
    hpf_cursor_trim(&self->cursor);
    hpf_access_leave();
}

static void wait_for_rest(hpf_loop *loop, runner *self, int thread) {
    self->waited = true;
    if (thread == 0 && loop->fetching)
        hpf_traffic_wait(loop->plan);
    thread_barrier(loop);
}

static void next_round(hpf_loop *loop, runner *self, int thread) {
    thread_barrier(loop);
    if (thread == 0) {
        hpf_traffic_return(loop->plan);
        start_round(loop, loop->plan->round + 1);
    }
    thread_barrier(loop);
    self->next_block = 0;
}

static bool enter_next_block(hpf_loop *loop, runner *self, int thread) {
    const hpf_plan *plan = loop->plan;
    for (;;) {
        const hpf_worklist *work = &plan->work[thread];
        if ((loop->fetching || plan->fenced) && !self->waited && self->next_block == work->ready)
            wait_for_rest(loop, self, thread);
        if (self->next_block < work->count) {
            const hpf_block *block = &work->items[self->next_block++];
            if (loop->stage == INSPECTING && !block->part->counted)
                continue;
            hpf_cursor_enter(&self->cursor, plan, block);
            return true;
        }
        if (plan->round + 1 == plan->rounds)
            return false;
        next_round(loop, self, thread);
    }
}

static const hpf_tile *next_divided(hpf_loop *loop) {
    HPF_HIDE_FLAGS;
    int thread = thread_in(loop);
    runner *self = &loop->runners[thread];
    if (!self->started) {
        hpf_thread_in_team(loop->threads, &loop->nest->hpf_site->hpf_at);
        if (loop->has_inspector)
            choose_stage(loop, thread);
        start_thread(loop, self, thread);
    } else if (hpf_cursor_advance(&self->cursor)) {
        return &self->cursor.tile;
    }
    while (!enter_next_block(loop, self, thread)) {
        stop_thread(self);
        if (loop->stage != INSPECTING)
            return NULL;
        finish_inspector(loop, thread);
        start_thread(loop, self, thread);
    }
    return &self->cursor.tile;
}

const hpf_tile *hpf_loop_next(hpf_loop *loop) {
    if (loop == &divided)
        hpf_tile_end();
    int saved = errno;
    const hpf_tile *tile = loop == &divided ? next_divided(loop) : next_undivided(loop);
    errno = saved;
    if (loop == &divided)
        hpf_tile_begin(tile);
    return tile;
}

void *hpf_loop_partial(hpf_loop *loop) {
    return loop->partials + (size_t)thread_in(loop) * loop->partial_spacing;
}

static void commit_views(const hpf_loop *loop) {
    for (int v = 0; v < loop->nest->hpf_view_count; v++)
        if (loop->nest->hpf_views[v].hpf_flags & HPF_WRITES && loop->targets.items[v].array)
            hpf_commit(loop->targets.items[v].array);
}

/* The accessors finish first: until then, this process may have to answer others, and must not block. */
static void finish(hpf_loop *loop) {
    if (loop->finished)
        return;
    loop->finished = true;
    if (loop == &divided) {
        hpf_team_gather();
        hpf_parallel_collect();
    }
    HPF_HIDE_FLAGS;
    if (loop != &divided) {
        hpf_access_finish_undivided();
        return;
    }
    hpf_access_finish();
    if (HPF_PROCESSES && (loop->plan->serves || loop->nest->hpf_partial_size > 0 || loop->stage == EXECUTING))
        hpf_waits_note(HPF_FOR_ALL);
    if (loop->may_stop)
        hpf_barrier();
    if (loop->plan->travels)
        hpf_traffic_return(loop->plan);
    if (loop->stage == EXECUTING)
        hpf_inspect_finish();
    if (loop->past && loop->nest->hpf_flags & HPF_INSPECTED)
        hpf_past_note_inspector(loop->past, loop->has_inspected, loop->stage == EXECUTING,
                                loop->stage == EXECUTING ? hpf_inspect_effort() : 0);
    if (HPF_PROCESSES)
        commit_views(loop);
    loop->sets_errno = hpf_tiles_merge_errno(&loop->error);
}

/* Returns whether this thread follows in a team; if so, the leader has finished the nest. */
static bool leave_to_leader(hpf_loop *loop) {
    if (loop != &divided || !hpf_team_follows())
        return false;
    runner *self = &loop->runners[hpf_omp_thread()];
    if (!self->has_result)
        hpf_team_wait();
    self->has_result = true;
    return true;
}

int hpf_loop_merge(hpf_loop *loop, void **into, void **from) {
    if (leave_to_leader(loop)) {
        *into = loop->merge.all.result;
        return false;
    }
    HPF_KEEP_ERRNO;
    finish(loop);
    HPF_HIDE_FLAGS;
    bool more = hpf_merge_next(&loop->merge, into, from);
    if (!more && loop == &divided)
        hpf_team_release();
    return more;
}

hpf_index hpf_loop_scatter(hpf_loop *loop, int root, void **into, void **from) {
    HPF_KEEP_ERRNO;
    finish(loop);
    HPF_HIDE_FLAGS;
    hpf_index length = loop->stage == EXECUTING ? hpf_inspect_scatter(root, into, from)
                                                : hpf_access_scatter(root, into, from);
    return length;
}

void hpf_loop_end(hpf_loop *loop) {
    if (leave_to_leader(loop))
        return;
    int saved = errno;
    finish(loop);
    if (loop == &divided) {
        hpf_flags_unite();
        saved = loop->sets_errno ? loop->error : saved;
        if (!hpf_team_is_member())
            hpf_parallel_end();
    }
    HPF_HIDE_FLAGS;
    hpf_profile_end(&loop->span);
    if (loop == &divided) {
        if (loop->past)
            loop->past->combining = hpf_access_combining();
        hpf_team_release();
        hpf_access_end();
        if (loop->has_sections)
            hpf_commit_all();
        hpf_plans_trim();
        hpf_merge_trim(&loop->merge, LARGEST_KEPT_PARTIALS);
    } else {
        hpf_access_end_undivided();
        hpf_merge_trim(&loop->merge, 0);
        free(loop->runners);
    }
    errno = saved;
}
