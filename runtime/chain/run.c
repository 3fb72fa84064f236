/* One thread's part of a chain: the early iterations in skewed tiles, and then the late ones loop by loop. */
#include "chain/deferred.h"
#include "meter/meter.h"
#include <hpf/region.h>

/* What the thread keeps for a deferred loop. */
typedef struct {
    const hpf_deferred *deferred;
    hpf_lead lead;
    hpf_window *windows; /* for all early iterations as one tile */
    hpf_batch previous;  /* the delayed stores of the last tile */
    hpf_batches late;    /* those that late iterations must not see */
} progress;

/* Runs a box of the tile `whole`, whose windows are given. Delayed stores go to the batch. */
static void run_box(const hpf_deferred *deferred, const hpf_box *box, const hpf_box *whole,
                    const hpf_window given[], hpf_batch *batch) {
    hpf_window windows[HPF_MOST_VIEWS];
    hpf_tile tile = {.hpf_counted = 1, .hpf_windows = windows};
    hpf_tile_set_box(&tile, deferred->levels, box->depth, box->levels);
    for (int v = 0; v < deferred->nest.hpf_view_count; v++) {
        const hpf_view *view = &deferred->views[v];
        uintptr_t base = (uintptr_t)given[v].hpf_base;
        for (int k = 0; k < view->hpf_rank; k++) {
            hpf_index level = view->hpf_subscripts[k].hpf_level;
            windows[v].hpf_strides[k] = given[v].hpf_strides[k];
            if (view->hpf_subscripts[k].hpf_flags & HPF_BY_TRIP && level >= 0)
                base += (uintptr_t)((box->levels[level].begin - whole->levels[level].begin) *
                                    given[v].hpf_strides[k]) *
                        view->hpf_element;
        }
        windows[v].hpf_base = (void *)base;
    }
    if (deferred->delayed >= 0)
        hpf_batch_redirect(batch, deferred, box, &windows[deferred->delayed]);
    deferred->body(&tile, deferred->captured);
}

static void open_windows(progress *p) {
    const hpf_plan *plan = p->deferred->plan;
    hpf_run trips[HPF_MAX_RANK];
    for (int level = 0; level < plan->depth; level++)
        trips[level] = hpf_range_run(p->lead.early.levels[level]);
    p->windows = hpf_new((size_t)plan->view_count, sizeof *p->windows);
    for (int v = 0; v < plan->view_count; v++)
        hpf_use_window(&plan->parts->uses[v], &plan->parts->uses[v].frame, trips, &p->windows[v]);
}

/* Buffers pass from loop to loop through `spare`, which keeps them in the cache. */
static void run_tile(progress *p, const hpf_index tile[], const hpf_index number[], hpf_batch *spare) {
    const hpf_lead *lead = &p->lead;
    hpf_box box = lead->early;
    for (int level = 0; level < HPF_TILED_LEVELS && tile[level] < HPF_FAR; level++) {
        hpf_index begin = number[level] * tile[level] - lead->skews[level];
        box.levels[level] = hpf_range_meet(box.levels[level], (hpf_range){begin, begin + tile[level]});
    }
    spare->box = (hpf_box){0};
    if (hpf_box_size(&box) > 0)
        run_box(p->deferred, &box, &lead->early, p->windows, spare);
    if (p->deferred->delayed < 0)
        return;
    hpf_batch due = p->previous;
    hpf_batch_store(&due, p->deferred, &lead->stored, &lead->early, &p->windows[p->deferred->delayed]);
    hpf_batches_keep(&p->late, &due, p->deferred, &lead->stored);
    p->previous = *spare;
    *spare = due;
}

/* The numbers of the tiles that have any early trip. */
static hpf_range tiles_along(const hpf_chain *chain, const progress all[], int level) {
    hpf_index tile = chain->tile[level];
    if (tile == HPF_FAR)
        return (hpf_range){0, 1};
    hpf_range numbers = {0, 0};
    for (const progress *p = all; p < all + chain->count; p++) {
        hpf_range trips = p->lead.early.levels[level];
        hpf_index skew = p->lead.skews[level], lag = p->deferred->delayed >= 0;
        if (p->windows)
            numbers = hpf_range_hull(numbers, (hpf_range){(trips.begin + skew) / tile,
                                                          hpf_ceil_div(trips.end + skew, tile) + lag});
    }
    return numbers;
}

static void run_early(const hpf_chain *chain, progress all[]) {
    hpf_range rows = tiles_along(chain, all, 0), strips = tiles_along(chain, all, 1);
    hpf_batch spare = {0};
    for (hpf_index strip = strips.begin; strip < strips.end; strip++)
        for (hpf_index row = rows.begin; row < rows.end; row++)
            for (progress *p = all; p < all + chain->count; p++)
                if (p->windows)
                    run_tile(p, chain->tile, (hpf_index[]){row, strip}, &spare);
    HPF_FREE(&spare.data);
}

static hpf_box box_of_tile(const hpf_deferred *deferred, const hpf_tile *tile) {
    hpf_box box = {.depth = deferred->nest.hpf_depth};
    for (int level = 0; level < box.depth; level++) {
        const hpf_level *loop = &deferred->levels[level];
        hpf_index begin = (tile->hpf_first[level] - loop->hpf_first) / loop->hpf_step;
        box.levels[level] = (hpf_range){begin, begin + tile->hpf_trips[level]};
    }
    return box;
}

/* Where the delayed stores of a tile belong. Sections may have moved since the early iterations. */
typedef struct {
    hpf_box box;
    hpf_window window;
} destination;

static void run_late(progress *p) {
    const hpf_deferred *deferred = p->deferred;
    HPF_AUTO HPF_VECTOR(destination) places = {0};
    hpf_loop *loop = hpf_loop_begin(&deferred->nest);
    for (const hpf_tile *tile; (tile = hpf_loop_next(loop));) {
        hpf_box whole = box_of_tile(deferred, tile), pieces[HPF_MOST_PIECES];
        int count = hpf_box_subtract(whole, &p->lead.early, pieces);
        for (int k = 0; k < count; k++)
            run_box(deferred, &pieces[k], &whole, tile->hpf_windows,
                    deferred->delayed < 0 ? NULL : hpf_batches_add(&p->late));
        if (deferred->delayed >= 0)
            HPF_PUSH(&places, (destination){whole, tile->hpf_windows[deferred->delayed]});
    }
    if (deferred->delayed >= 0)
        hpf_team_share(NULL, 0);
    HPF_EACH(place, &places)
        HPF_EACH(batch, &p->late)
            hpf_batch_store(batch, deferred, &place->box, &place->box, &place->window);
    hpf_loop_end(loop);
}

hpf_index hpf_chain_run(const hpf_chain *chain, int thread) {
    const hpf_site *at = &hpf_chain_largest(chain)->nest.hpf_site->hpf_at;
    const int span = hpf_profile_begin(at->hpf_file, at->hpf_line, "time tiles");
    if (thread == 0)
        for (int n = 0; n < chain->count; n++)
            hpf_plan_frames(chain->loops[n]->plan, chain->loops[n]->targets);
    hpf_team_share(NULL, 0);
    hpf_lead leads[HPF_MOST_DEFERRED];
    hpf_chain_order(chain, thread, leads);
    HPF_AUTO progress *all = hpf_new((size_t)chain->count, sizeof *all);
    hpf_index early = 0;
    for (int n = 0; n < chain->count; n++) {
        all[n] = (progress){.deferred = chain->loops[n], .lead = leads[n]};
        if (hpf_box_size(&leads[n].early) > 0)
            open_windows(&all[n]);
        early += n > 0 ? hpf_box_size(&leads[n].early) : 0;
    }
    HPF_IF_PROFILING(hpf_profile_enter(thread));
    run_early(chain, all);
    HPF_IF_PROFILING(hpf_profile_leave(thread));
    hpf_team_share(NULL, 0);
    hpf_profile_end(&span);
    for (progress *p = all; p < all + chain->count; p++) {
        run_late(p);
        free(p->windows);
        HPF_FREE(&p->previous.data);
        hpf_batches_destroy(&p->late);
    }
    return early;
}
