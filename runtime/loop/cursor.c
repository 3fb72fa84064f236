/* A cursor is an odometer, with a digit for each level: a run of trips, and a stretch of that run.
 *
 * The runs of a block-cyclic level interleave, so each of them touches all of the level's cache lines. The
 * innermost level therefore goes through all of its runs a band at a time. */
#include "loop/cursor.h"

/* The body may compute a tile's indices in `int`. */
static const hpf_index widest_span = (hpf_index)1 << 30;

enum { BAND = 256 /* trips of each run */, LARGEST_KEPT = 2 << 20 /* bytes of a stage */ };

void hpf_cursor_trim(hpf_cursor *cursor) {
    HPF_EACH(stage, &cursor->stages)
        if (stage->memory.capacity > LARGEST_KEPT)
            HPF_FREE(&stage->memory);
}

void hpf_cursor_copy(hpf_cursor *cursor, const hpf_plan *plan, int thread) {
    HPF_COVER(&cursor->stages, plan->view_count);
    HPF_EACH_USE(use, plan)
        if (use->copy == HPF_WHOLE_COPY)
            hpf_whole_copy_fill(use, thread, plan->threads);
        else if (use->copy == HPF_ROLLING_COPY && plan->work[thread].ready > 0)
            hpf_stage_start(&cursor->stages.items[use->view], use, plan->work[thread].items);
}

static hpf_index trips_in_span(const hpf_level *level, hpf_run run) {
    hpf_index step, span;
    if (__builtin_mul_overflow(level->hpf_step, run.step, &step) || step <= -widest_span ||
        step >= widest_span)
        return 1;
    if (!__builtin_mul_overflow(hpf_abs(step), run.count, &span) && span <= widest_span)
        return run.count;
    return widest_span / hpf_abs(step);
}

/* Whether some level inside this one takes several tiles, which must not change the order of iterations. */
static bool splits_ordered_level(const hpf_cursor *cursor, int level) {
    for (int inner = level + 1; inner < cursor->plan->depth; inner++) {
        hpf_run run = cursor->block->trips.levels[inner].items[0];
        if (trips_in_span(&cursor->plan->levels[inner], run) < run.count)
            return true;
    }
    return false;
}

static hpf_index tile_limit(const hpf_cursor *cursor, int level, hpf_run run) {
    const hpf_plan *plan = cursor->plan;
    const hpf_part *part = cursor->block->part;
    if (run.count == 1 || (run.step != 1 && plan->levels[level].hpf_flags & HPF_DENSE) ||
        (plan->flags & HPF_OUTER_ONLY && splits_ordered_level(cursor, level)))
        return 1;
    for (int v = 0; v < plan->view_count; v++)
        if (part->uses[v].place != HPF_UNUSED && !hpf_use_can_stride(&part->uses[v], level, run))
            return 1;
    return hpf_min(part->limits[level], trips_in_span(&plan->levels[level], run));
}

static void set_stretch(hpf_cursor *cursor, int level) {
    hpf_run run = cursor->block->trips.levels[level].items[cursor->levels[level].run];
    hpf_index done = cursor->levels[level].done,
              count = hpf_min(cursor->levels[level].limit, cursor->levels[level].end - done);
    hpf_index skipped = level == 0 && cursor->block->part->backward ? run.count - done - count : done;
    hpf_run trips = {run.first + skipped * run.step, count == 1 ? 1 : run.step, count,
                     run.local + skipped * run.local_step, run.local_step};
    const hpf_level *loop = &cursor->plan->levels[level];
    cursor->trips[level] = trips;
    cursor->tile.hpf_first[level] =
        (hpf_index)((size_t)loop->hpf_first + (size_t)trips.first * (size_t)loop->hpf_step);
    cursor->tile.hpf_step[level] = trips.step * loop->hpf_step;
    cursor->tile.hpf_trips[level] = count;
}

static void set_run(hpf_cursor *cursor, int level, size_t run) {
    hpf_run trips = cursor->block->trips.levels[level].items[run];
    bool innermost = level == cursor->plan->depth - 1;
    cursor->levels[level].run = run;
    cursor->levels[level].done = innermost ? cursor->band * BAND : 0;
    cursor->levels[level].end =
        innermost && cursor->band + 1 < cursor->bands ? (cursor->band + 1) * BAND : trips.count;
    cursor->levels[level].limit = tile_limit(cursor, level, trips);
    set_stretch(cursor, level);
}

/* The last band takes what is left of each run. */
static hpf_index count_bands(const hpf_runs *runs) {
    if (runs->count < 2 || runs->items[0].step == 1)
        return 1;
    hpf_index shortest = HPF_INDEX_MAX;
    for (size_t k = 0; k < runs->count; k++)
        shortest = hpf_min(shortest, runs->items[k].count);
    return hpf_max(shortest / BAND, 1);
}

static void set_windows(hpf_cursor *cursor) {
    const hpf_plan *plan = cursor->plan;
    for (int v = 0; v < plan->view_count; v++) {
        const hpf_use *use = &cursor->block->part->uses[v];
        const hpf_frame *frame = &use->frame;
        if (use->copy != HPF_NO_COPY) {
            hpf_range box[HPF_MAX_RANK];
            for (int level = 0; level < plan->depth; level++)
                box[level] = hpf_run_hull(cursor->trips[level]);
            frame = hpf_stage_frame(&cursor->stages.items[v], use, box);
        }
        hpf_use_window(use, frame, cursor->trips, (hpf_window *)cursor->room.items + v);
    }
}

void hpf_cursor_enter(hpf_cursor *cursor, const hpf_plan *plan, const hpf_block *block) {
    HPF_COVER(&cursor->stages, plan->view_count);
    cursor->plan = plan;
    cursor->block = block;
    cursor->band = 0;
    cursor->bands = count_bands(&block->trips.levels[plan->depth - 1]);
    cursor->tile.hpf_counted = block->part->counted;
    cursor->tile.hpf_windows =
        hpf_buffer_aligned(&cursor->room, (size_t)plan->view_count * sizeof(hpf_window));
    for (int level = 0; level < plan->depth; level++)
        set_run(cursor, level, 0);
    set_windows(cursor);
}

/* Turns one digit, and returns false if it has to start again. */
static bool turn(hpf_cursor *cursor, int level) {
    const hpf_runs *runs = &cursor->block->trips.levels[level];
    size_t run = cursor->levels[level].run;
    cursor->levels[level].done += cursor->trips[level].count;
    if (cursor->levels[level].done < cursor->levels[level].end)
        set_stretch(cursor, level);
    else if (run + 1 < runs->count)
        set_run(cursor, level, run + 1);
    else if (level == cursor->plan->depth - 1 && ++cursor->band < cursor->bands)
        set_run(cursor, level, 0);
    else
        return false;
    return true;
}

bool hpf_cursor_advance(hpf_cursor *cursor) {
    int level = cursor->plan->depth - 1;
    while (level >= 0 && !turn(cursor, level))
        level--;
    if (level < 0)
        return false;
    if (level < cursor->plan->depth - 1)
        cursor->band = 0;
    while (++level < cursor->plan->depth)
        set_run(cursor, level, 0);
    set_windows(cursor);
    return true;
}
