/* One thread's part of a chain: the early iterations in skewed tiles, and then the late ones link by link. */
#include "chain/stores.h"
#include "diagnostics/profile.h"
#include "loop/frames.h"
#include "loop/team.h"
#include "process/process.h"
#include <stdlib.h>

/* What the thread keeps for a link. */
typedef struct {
    const hpf_link *link;
    hpf_lead lead;
    hpf_window *windows; /* for all early iterations as one tile */
    hpf_batch previous;  /* the delayed stores of the last tile */
    hpf_batches late;    /* those that late iterations must not see */
} progress;

static void meet(void) {
    if (hpf_team_follows()) {
        hpf_team_wait();
        return;
    }
    hpf_team_gather();
    hpf_team_release();
}

/* Runs a box of the tile `whole`, whose windows are given. Delayed stores go to the batch. */
static void run_box(const hpf_link *link, const hpf_box *box, const hpf_box *whole, const hpf_window given[],
                    hpf_batch *batch) {
    hpf_window windows[HPF_MOST_LINK_VIEWS];
    hpf_tile tile = {.hpf_counted = 1, .hpf_windows = windows};
    for (int level = 0; level < box->depth; level++) {
        const hpf_level *loop = &link->levels[level];
        tile.hpf_first[level] = loop->hpf_first + box->levels[level].begin * loop->hpf_step;
        tile.hpf_step[level] = loop->hpf_step;
        tile.hpf_trips[level] = hpf_range_size(box->levels[level]);
    }
    for (int v = 0; v < link->nest.hpf_view_count; v++) {
        const hpf_view *view = &link->views[v];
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
    if (link->delayed >= 0)
        hpf_batch_redirect(batch, link, box, &windows[link->delayed]);
    link->body(&tile, link->captured);
}

static void open_windows(progress *p) {
    const hpf_plan *plan = p->link->plan;
    hpf_run trips[HPF_MAX_RANK];
    for (int level = 0; level < plan->depth; level++)
        trips[level] = hpf_range_run(p->lead.early.levels[level]);
    p->windows = hpf_new((size_t)plan->view_count, sizeof *p->windows);
    for (int v = 0; v < plan->view_count; v++)
        if (plan->parts->uses[v].place != HPF_UNUSED)
            hpf_use_window(&plan->parts->uses[v], &plan->parts->uses[v].frame, trips, &p->windows[v]);
}

/* Buffers pass from link to link through `spare`, which keeps them in the cache. */
static void run_tile(progress *p, const hpf_index tile[], const hpf_index number[], hpf_batch *spare) {
    const hpf_lead *lead = &p->lead;
    hpf_box box = lead->early;
    for (int level = 0; level < HPF_TILED_LEVELS && tile[level] < HPF_FAR; level++) {
        hpf_index begin = number[level] * tile[level] - lead->skews[level];
        box.levels[level] = hpf_range_meet(box.levels[level], (hpf_range){begin, begin + tile[level]});
    }
    spare->box = (hpf_box){0};
    if (hpf_box_size(&box) > 0)
        run_box(p->link, &box, &lead->early, p->windows, spare);
    if (p->link->delayed < 0)
        return;
    hpf_batch due = p->previous;
    hpf_batch_store(&due, p->link, &lead->stored, &lead->early, &p->windows[p->link->delayed]);
    hpf_batches_keep(&p->late, &due, p->link, &lead->stored);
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
        hpf_index skew = p->lead.skews[level], lag = p->link->delayed >= 0;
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
    free(spare.data);
}

static hpf_box box_of_tile(const hpf_link *link, const hpf_tile *tile) {
    hpf_box box = {.depth = link->nest.hpf_depth};
    for (int level = 0; level < box.depth; level++) {
        const hpf_level *loop = &link->levels[level];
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
    const hpf_link *link = p->link;
    destination *places = NULL;
    size_t place_count = 0;
    hpf_loop *loop = hpf_loop_begin(&link->nest);
    for (const hpf_tile *tile; (tile = hpf_loop_next(loop));) {
        hpf_box whole = box_of_tile(link, tile), pieces[HPF_MOST_PIECES];
        int count = hpf_box_subtract(whole, &p->lead.early, pieces);
        for (int k = 0; k < count; k++)
            run_box(link, &pieces[k], &whole, tile->hpf_windows,
                    link->delayed < 0 ? NULL : hpf_batches_add(&p->late));
        if (link->delayed >= 0) {
            places = hpf_resize(places, place_count + 1, sizeof *places);
            places[place_count++] = (destination){whole, tile->hpf_windows[link->delayed]};
        }
    }
    if (link->delayed >= 0)
        meet();
    for (size_t n = 0; n < place_count; n++)
        for (size_t k = 0; k < p->late.count; k++)
            hpf_batch_store(&p->late.items[k], link, &places[n].box, &places[n].box, &places[n].window);
    free(places);
    hpf_loop_end(loop);
}

hpf_index hpf_chain_run(const hpf_chain *chain, int thread) {
    const hpf_site *at = &hpf_chain_largest(chain)->nest.hpf_site->hpf_at;
    const int span = hpf_profile_begin(at->hpf_file, at->hpf_line, "time tiles");
    if (thread == 0)
        for (int n = 0; n < chain->count; n++)
            hpf_plan_frames(chain->links[n]->plan, chain->links[n]->targets);
    meet();
    hpf_lead leads[HPF_MOST_LINKS];
    hpf_chain_order(chain, thread, leads);
    progress *all = hpf_new((size_t)chain->count, sizeof *all);
    hpf_index early = 0;
    for (int n = 0; n < chain->count; n++) {
        all[n] = (progress){.link = chain->links[n], .lead = leads[n]};
        if (hpf_box_size(&leads[n].early) > 0)
            open_windows(&all[n]);
        early += n > 0 ? hpf_box_size(&leads[n].early) : 0;
    }
    HPF_IF_PROFILING(hpf_profile_enter(thread));
    run_early(chain, all);
    HPF_IF_PROFILING(hpf_profile_leave(thread));
    meet();
    hpf_profile_end(&span);
    for (progress *p = all; p < all + chain->count; p++) {
        run_late(p);
        free(p->windows);
        free(p->previous.data);
        hpf_batches_destroy(&p->late);
    }
    free(all);
    return early;
}
