#include "loop/handover.h"
#include "copy/hold.h"

static hpf_range stored_bytes(const hpf_plan *plan, int view, const hpf_array *array) {
    const hpf_index row = hpf_layout_stride(array->layout, 0) * (hpf_index)array->element;
    hpf_range rows = {0, 0};
    for (const hpf_part *part = plan->parts; part < plan->parts + plan->part_count; part++)
        rows = hpf_range_hull(rows, hpf_term_in(part->uses[view].dims[0], part->box));
    rows = hpf_range_meet(rows, hpf_dim_range(array->layout, 0));
    return (hpf_range){rows.begin * row, rows.end * row};
}

void hpf_hand_over_views(const hpf_plan *plan, const hpf_target targets[]) {
    for (int v = 0; v < plan->view_count; v++)
        if (targets[v].array && targets[v].array->copy)
            hpf_copy_flush(targets[v].array);
    for (int v = 0; v < plan->view_count; v++)
        if (targets[v].array && targets[v].array->copy && targets[v].array->copy->valid.count > 0 &&
            hpf_use_is_written(&plan->parts->uses[v]))
            hpf_copy_invalidate(targets[v].array, stored_bytes(plan, v, targets[v].array));
}

bool hpf_hand_over(const hpf_nest *nest, const hpf_plan *plan, const hpf_target targets[]) {
    if (!HPF_PROCESSES || !hpf_copies_exist())
        return false;
    bool has_only_views = !plan->serves && !(nest->hpf_flags & HPF_INSPECTED) && hpf_hold_count() == 0;
    for (int root = 0; root < nest->hpf_root_count; root++)
        has_only_views &= !(nest->hpf_roots[root].hpf_flags & HPF_SCATTER &&
                            hpf_array_find(nest->hpf_roots[root].hpf_pointer));
    if (has_only_views)
        hpf_hand_over_views(plan, targets);
    else
        hpf_sections_take();
    return !has_only_views;
}
