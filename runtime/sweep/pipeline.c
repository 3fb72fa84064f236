/* Choosing the pipeline schedule of a sweep from its distances and from where its arrays lie. */
#include "sweep/pipeline.h"
#include "comm/waits.h"

enum {
    SHORTEST_TILE = 4096, /* iterations of a simple stencil */
    LONG_TILE = 65536,
    COST_OF_A_CUT = 64, /* starting anew in the middle of a row takes as long as this many iterations */
    BAND = 4,           /* the rows that a body interleaves */
    LONG_ROW = 768      /* threads that share shorter parts of a row slow each other down */
};

/* What the distances and the home say about one level. */
typedef struct {
    bool forward, free;  /* no distance is negative; all are 0 */
    hpf_index processes; /* that divide it */
    hpf_index trips;     /* of one of them */
} level_facts;

static void read_distances(hpf_pipeline *pipeline, const hpf_sweep *sweep, level_facts levels[]) {
    for (int level = 0; level < pipeline->depth; level++)
        levels[level] =
            (level_facts){.forward = true, .free = !(sweep->hpf_flags & HPF_RELAY), .processes = 1};
    for (int k = 0; k < sweep->hpf_count; k++) {
        const int *distance = sweep->hpf_distances + (ptrdiff_t)k * pipeline->depth;
        for (int level = 0; level < pipeline->depth; level++) {
            levels[level].forward &= distance[level] >= 0;
            levels[level].free &= distance[level] == 0;
            pipeline->reach[level] = hpf_max(pipeline->reach[level], distance[level]);
        }
        if (pipeline->depth > 1 && distance[1] < 0)
            pipeline->slope = hpf_max(pipeline->slope, hpf_ceil_div(-distance[1], distance[0]));
    }
}

static bool read_home(const hpf_part *part, level_facts levels[]) {
    const hpf_home *home = &part->home;
    if (!home->layout || !hpf_layout_is_in_blocks(home->layout))
        return false;
    for (int dim = 0; dim < home->layout->rank; dim++) {
        if (!hpf_dim_is_divided(home->layout, dim))
            continue;
        if (home->shared[dim])
            return false;
        hpf_index busy = hpf_range_size(hpf_busy_coordinates(part, home->layout->dims[dim].axis));
        int level = home->dims[dim].level;
        if (level >= 0)
            levels[level].processes = hpf_max(levels[level].processes, busy);
    }
    return true;
}

/* The body may reach a use that differs from the written one by constants through the latter's window. */
static bool sees(const hpf_use *use, const hpf_use *written, const hpf_range box[]) {
    bool alike = use->offset == written->offset;
    for (int dim = 0; dim < use->layout->rank; dim++)
        alike &= hpf_terms_move_alike(use->dims[dim], written->dims[dim]);
    if (use->flat || (alike && memcmp(use->shifts, written->shifts, sizeof use->shifts) != 0))
        return false;
    return use->place != HPF_GATHERED ||
           !(alike || hpf_uses_may_overlap(use, box, written, box, use->layout->rank));
}

/* Stores must go to sections and shadows, and readers must find them there. */
static bool stores_are_seen(const hpf_plan *plan) {
    const hpf_use *uses = plan->parts->uses, *end = uses + plan->view_count;
    for (const hpf_use *written = uses; written < end; written++) {
        if (written->place == HPF_UNUSED || !hpf_use_is_written(written))
            continue;
        if (written->place == HPF_GATHERED || !written->layout || !hpf_layout_is_in_blocks(written->layout))
            return false;
        for (const hpf_use *use = uses; use < end; use++)
            if (use->place != HPF_UNUSED && use->twin == written->twin &&
                !sees(use, written, plan->parts->box))
                return false;
    }
    return true;
}

/* A level that threads can divide without waiting for each other, or -1. */
static int free_level(const hpf_pipeline *pipeline, const hpf_sweep *sweep, const level_facts levels[],
                      int threads) {
    for (int level = 0; level < pipeline->depth; level++)
        if (levels[level].free &&
            levels[level].trips / threads >=
                (level == sweep->hpf_innermost ? hpf_ceil_div(LONG_ROW, sweep->hpf_weight) : 1))
            return level;
    return -1;
}

/* The level along which the pipeline runs. Threads on their own keep long rows long, and take a part of each.
 */
static int piped_level(const hpf_pipeline *pipeline, const level_facts levels[], int threads) {
    for (int level = 0; level < pipeline->depth; level++)
        if (levels[level].processes > 1 && !levels[level].free)
            return level;
    return levels[1].forward && levels[1].trips / threads >= LONG_ROW ? 1 : 0;
}

static void set_width(hpf_pipeline *pipeline, const hpf_plan *plan, hpf_index width) {
    pipeline->width = width;
    pipeline->stages = hpf_ceil_div(
        plan->levels[pipeline->cut].hpf_trips + pipeline->slope * (plan->levels[0].hpf_trips - 1), width);
}

static void cut_stages(hpf_pipeline *pipeline, const hpf_plan *plan, const hpf_sweep *sweep,
                       const level_facts levels[], hpf_index grain) {
    int cut = pipeline->shared == 0 ? 1 : 0;
    if (cut == 1 && levels[1].processes > 1 && pipeline->depth > 2 && levels[2].forward &&
        levels[2].processes == 1)
        cut = 2;
    /* A loop over a few components would give too few stages. */
    for (int level = cut + 1; level < pipeline->depth && levels[cut].trips < (hpf_index)2 * BAND; level++)
        if (level != pipeline->shared && levels[level].forward && levels[level].processes == 1 &&
            levels[level].trips > levels[cut].trips)
            cut = level;
    pipeline->cut = cut;
    pipeline->slope = cut == 1 ? pipeline->slope : 0;

    hpf_index handoffs = plan->threads * levels[pipeline->shared].processes - 1, across = 1;
    for (int level = 0; level < pipeline->depth; level++)
        across =
            hpf_min(across * (level == cut ? 1 : hpf_min(levels[level].trips, SHORTEST_TILE)), INT32_MAX);
    /* Filling the pipeline takes handoffs * width trips, and the cuts take cost * trips / width. */
    const hpf_index weight = sweep->hpf_weight;
    hpf_index cost = cut == sweep->hpf_innermost ? COST_OF_A_CUT : 1, width = BAND;
    while (width * width * handoffs < hpf_ceil_div(cost * levels[cut].trips, weight) ||
           width * across < hpf_ceil_div((hpf_index)SHORTEST_TILE * plan->threads, weight))
        width += (width / BAND / 8 + 1) * BAND;
    set_width(pipeline, plan, grain > 0 ? width : hpf_min(width, hpf_ceil_div(levels[cut].trips, 3)));
    pipeline->widest = LONG_TILE / weight / across;
}

bool hpf_pipeline_choose(hpf_pipeline *pipeline, const hpf_plan *plan, const hpf_sweep *sweep,
                         hpf_index grain) {
    const hpf_part *part = plan->parts;
    if (plan->part_count > 1 || !part->counted || plan->serves || plan->rounds > 1)
        return false;
    *pipeline = (hpf_pipeline){.depth = plan->depth, .cut = -1, .stages = 1, .shared = -1};
    level_facts levels[HPF_MAX_RANK];
    read_distances(pipeline, sweep, levels);
    if (plan->distributed && part->processors > 1 && !(read_home(part, levels) && stores_are_seen(plan)))
        return false;
    for (int level = 0; level < plan->depth; level++) {
        if (levels[level].processes > 1 && !levels[level].forward)
            return false;
        levels[level].trips = hpf_ceil_div(plan->levels[level].hpf_trips, levels[level].processes);
        if (levels[level].processes > 1 && !levels[level].free) {
            pipeline->exchanges = true;
            pipeline->along = level;
        }
    }

    if (!pipeline->exchanges)
        pipeline->shared = free_level(pipeline, sweep, levels, plan->threads);
    if (pipeline->shared >= 0 || plan->depth == 1 || (!pipeline->exchanges && plan->threads == 1)) {
        pipeline->slope = 0;
        return hpf_ahead_allow(pipeline, plan, sweep);
    }
    pipeline->shared = piped_level(pipeline, levels, plan->threads);
    pipeline->chained = plan->threads > 1;
    cut_stages(pipeline, plan, sweep, levels, grain);
    return hpf_ahead_allow(pipeline, plan, sweep);
}

void hpf_pipeline_join_series(hpf_pipeline *pipeline, const hpf_plan *plan) {
    static struct {
        int awaited;
        uint64_t waits_against;
        hpf_index length;
    } series;
    const hpf_home *home = &plan->parts->home;
    int awaited = HPF_FOR_EARLIER;
    for (int dim = 0; dim < home->layout->rank; dim++)
        if (home->dims[dim].level == pipeline->along && home->dims[dim].scale < 0)
            awaited = HPF_FOR_LATER;
    const uint64_t waits_against = hpf_waits_count(HPF_FOR_ALL - awaited);
    const bool goes_on = series.awaited == awaited && series.waits_against == waits_against;
    series.length = goes_on ? hpf_min(series.length + 1, LONG_TILE) : 1;
    series.awaited = awaited;
    series.waits_against = waits_against;
    hpf_waits_note(awaited);
    /* Threads need their stages, since they meet at the end of each sweep. */
    if (pipeline->cut >= 0 && !pipeline->chained && pipeline->width < pipeline->widest)
        set_width(pipeline, plan, hpf_min(pipeline->width * series.length, pipeline->widest));
}

bool hpf_pipeline_box(const hpf_plan *plan, int process, hpf_range box[]) {
    const hpf_part *part = plan->parts;
    if (!plan->distributed || part->processors == 1) {
        memcpy(box, part->box, (size_t)plan->depth * sizeof *box);
        return true;
    }
    HPF_AUTO_TRIPS hpf_trips trips;
    if (!hpf_part_iterations(part, process, 0, &trips))
        return false;
    hpf_trips_box(&trips, plan->depth, box);
    return true;
}

bool hpf_pipeline_clip(const hpf_pipeline *pipeline, hpf_index stage, hpf_range box[]) {
    if (pipeline->cut >= 0) {
        hpf_range *cut = &box[pipeline->cut], own = {stage * pipeline->width, (stage + 1) * pipeline->width};
        hpf_index slope = pipeline->slope;
        if (slope > 0)
            box[0] = hpf_range_meet(box[0], (hpf_range){hpf_floor_div(own.begin - cut->end, slope) + 1,
                                                        hpf_ceil_div(own.end - cut->begin, slope)});
        *cut = hpf_range_meet(
            *cut, (hpf_range){own.begin - slope * (box[0].end - 1), own.end - slope * box[0].begin});
    }
    return !hpf_box_is_empty(box, pipeline->depth);
}
