/* Making a plan, step by step. */
#include "loop/plan.h"

/* The first reference of the home view, with one value for each range that moves with a level. */
static void find_home(hpf_part *part, const hpf_plan *plan, const hpf_view *view, const hpf_target *target) {
    hpf_use use;
    hpf_use_create(&use, view, target, plan->levels, part->box);
    hpf_home *home = &part->home;
    home->layout = use.layout;
    hpf_use_reference(&use, 0, part->box, home->dims);
    for (int dim = 0; dim < home->layout->rank; dim++) {
        hpf_term *term = &home->dims[dim];
        if (term->level > 0 && part->whole_rows)
            *term = hpf_term_constant(hpf_dim_range(home->layout, dim));
        if (term->level >= 0)
            term->high = term->low;
        home->shared[dim] = term->low < term->high;
    }
}

/* Whether the home would leave half of the threads almost idle in a long loop, as one that covers only the
 * start of an array does. */
static bool is_lopsided(const hpf_part *part) {
    enum { LONG_LOOP = 4096, SLIVER = 8 };
    const double all = hpf_box_volume(part->box, part->depth);
    if (all < LONG_LOOP || hpf_range_size(part->box[0]) < (hpf_index)SLIVER * part->processors)
        return false;
    int idle = 0;
    for (int thread = 0; thread < part->processors; thread++) {
        HPF_AUTO_TRIPS hpf_trips trips;
        hpf_part_iterations(part, thread, 0, &trips);
        idle += hpf_trips_volume(&trips, part->depth) * SLIVER * part->processors < all;
    }
    return 2 * idle >= part->processors;
}

static bool create_uses(hpf_part *part, const hpf_plan *plan, const hpf_nest *nest,
                        const hpf_target targets[]) {
    for (int v = 0; v < plan->view_count; v++) {
        hpf_use *use = &part->uses[v];
        if (!hpf_use_create(use, &nest->hpf_views[v], &targets[v], plan->levels, part->box))
            return false;
        use->part = part;
        use->view = v;
        for (int other = 0; other < plan->view_count; other++)
            use->array_is_written |=
                targets[other].twin == use->twin && nest->hpf_views[other].hpf_flags & HPF_WRITES;
    }
    return !plan->distributed || hpf_part_place(part, plan);
}

static void make_general(hpf_part *part, const hpf_plan *plan) {
    part->counted = part->backward = false;
    for (int v = 0; v < plan->view_count; v++) {
        free(part->uses[v].marks);
        part->uses[v] = (hpf_use){.part = part, .view = v, .place = HPF_UNUSED};
    }
}

static void create_parts(hpf_plan *plan, const hpf_nest *nest, const hpf_target targets[], int home,
                         int processors, const hpf_cuts *further) {
    hpf_plan_cut(plan, nest, targets, home, further);
    hpf_use *uses = plan->view_count > 0 ? hpf_new((size_t)hpf_plan_use_count(plan), sizeof *uses) : NULL;
    bool may_count = !(plan->flags & (HPF_GENERAL_ONLY | HPF_OUTER_ONLY)) &&
                     (plan->flags & (HPF_USES_VIEWS | HPF_INSPECTED) || !plan->distributed);
    for (int p = 0; p < plan->part_count; p++) {
        hpf_part *part = &plan->parts[p];
        part->depth = plan->depth;
        part->processors = processors;
        part->rounds = 1;
        part->whole_rows = plan->flags & HPF_OUTER_ONLY;
        part->uses = uses ? uses + (ptrdiff_t)p * plan->view_count : NULL;
        for (int level = 0; level < plan->depth; level++)
            part->limits[level] = HPF_INDEX_MAX;
        if (home >= 0)
            find_home(part, plan, &nest->hpf_views[home], &targets[home]);
        if (home >= 0 && !plan->distributed && plan->levels[0].hpf_flags & HPF_MOVABLE && is_lopsided(part))
            part->home = (hpf_home){0};
        part->counted = may_count && create_uses(part, plan, nest, targets);
        if (!part->counted)
            make_general(part, plan);
    }
}

static void destroy_parts(hpf_plan *plan) {
    HPF_EACH_USE(use, plan) {
        hpf_use_release(use);
        free(use->marks);
    }
    free(plan->parts[0].uses);
    free(plan->parts);
}

bool hpf_plan_is_all_counted(const hpf_plan *plan) {
    for (int p = 0; p < plan->part_count; p++)
        if (!plan->parts[p].counted)
            return false;
    return true;
}

/* Most nests need no further cuts, and looking for those would take as long as all the rest. */
static void find_parts(hpf_plan *plan, const hpf_nest *nest, const hpf_target targets[], int home,
                       int processors) {
    hpf_cuts further = {0};
    create_parts(plan, nest, targets, home, processors, &further);
    if (plan->view_count > 0 && !hpf_plan_is_all_counted(plan)) {
        further.at_edges = true;
        destroy_parts(plan);
        create_parts(plan, nest, targets, home, processors, &further);
    }
    hpf_plan_find_pivots(plan, &further.pivots);
    if (further.pivots.count > 0) {
        destroy_parts(plan);
        create_parts(plan, nest, targets, home, processors, &further);
    }
    HPF_FREE(&further.pivots);
}

static void retain_layouts(hpf_plan *plan, const hpf_target targets[], int home) {
    HPF_RESERVE(&plan->layouts, (size_t)plan->view_count + 1);
    for (int v = 0; v < plan->view_count; v++)
        if (targets[v].array)
            HPF_PUSH(&plan->layouts, hpf_layout_retain(targets[v].array->layout));
    if (home >= 0)
        HPF_PUSH(&plan->layouts, hpf_layout_retain(targets[home].array->layout));
}

int hpf_nest_counted_views(const hpf_nest *nest) {
    int flags = nest->hpf_flags & (HPF_USES_VIEWS | HPF_GENERAL_ONLY | HPF_OUTER_ONLY);
    return flags == HPF_USES_VIEWS ? nest->hpf_view_count : 0;
}

hpf_plan *hpf_plan_create(const hpf_nest *nest, const hpf_target targets[], int home, int processors,
                          bool distributed) {
    static uint64_t last_id;
    hpf_plan *plan = hpf_new(1, sizeof *plan);
    plan->id = ++last_id;
    plan->depth = nest->hpf_depth;
    plan->flags = nest->hpf_flags;
    plan->view_count = hpf_nest_counted_views(nest);
    plan->distributed = distributed;
    plan->rounds = 1;
    for (int root = 0; root < nest->hpf_root_count; root++)
        plan->scatters |= (nest->hpf_roots[root].hpf_flags & HPF_SCATTER) != 0;
    memcpy(plan->levels, nest->hpf_levels, (size_t)plan->depth * sizeof *plan->levels);
    retain_layouts(plan, targets, home);
    find_parts(plan, nest, targets, home, processors);

    if ((plan->flags & HPF_DEFERS && !hpf_plan_is_all_counted(plan)) || !hpf_plan_old_values(plan, targets)) {
        for (int p = 0; p < plan->part_count; p++)
            make_general(&plan->parts[p], plan);
        plan->copies_first = plan->fenced = false;
    }
    plan->serves = distributed && (plan->flags & (HPF_IRREGULAR_READS | HPF_IRREGULAR_WRITES) ||
                                   !hpf_plan_is_all_counted(plan));
    HPF_EACH_USE(use, plan)
        plan->travels |= use->place > HPF_LOCAL;
    if (plan->travels)
        hpf_plan_merge_windows(plan);
    hpf_plan_tiles(plan);
    plan->overlaps =
        plan->travels && !plan->serves && !plan->copies_first && !plan->fenced && plan->rounds == 1;
    return plan;
}

void hpf_plan_destroy(hpf_plan *plan) {
    hpf_plan_unshare(plan);
    destroy_parts(plan);
    HPF_EACH(layout, &plan->layouts)
        hpf_layout_release(*layout);
    HPF_FREE(&plan->layouts);
    free(plan->widths);
    free(plan);
}
