/* Acquiring the arrays of a divided nest. */
#include "array/acquire.h"
#include "array/copy.h"
#include "loop/traffic.h"

static hpf_range stored_bytes(const hpf_plan *plan, int view, const hpf_array *array) {
    const hpf_index row = hpf_layout_stride(array->layout, 0) * (hpf_index)array->element;
    hpf_range rows = {0, 0};
    for (const hpf_part *part = plan->parts; part < plan->parts + plan->part_count; part++)
        rows = hpf_range_hull(rows, hpf_term_in(part->uses[view].dims[0], part->box));
    rows = hpf_range_meet(rows, hpf_dim_range(array->layout, 0));
    return (hpf_range){rows.begin * row, rows.end * row};
}

void hpf_acquire_views(const hpf_plan *plan, const hpf_target targets[]) {
    for (int v = 0; v < plan->view_count; v++) {
        hpf_array *array = targets[v].array;
        const bool writes = hpf_use_is_written(&plan->parts->uses[v]);
        if (array && array->copy && array->copy->valid.count > 0)
            hpf_acquire(array, writes ? stored_bytes(plan, v, array) : HPF_ALL_BYTES, HPF_IN_SECTIONS,
                        writes);
    }
}

bool hpf_acquire_nest(const hpf_nest *nest, const hpf_plan *plan, const hpf_target targets[]) {
    if (!HPF_PROCESSES || !hpf_copy_oldest())
        return false;
    hpf_copies_age();
    bool has_only_views = !plan->serves && !(nest->hpf_flags & HPF_INSPECTED) && hpf_hold_count() == 0;
    for (int root = 0; root < nest->hpf_root_count; root++)
        has_only_views &= !(nest->hpf_roots[root].hpf_flags & HPF_SCATTER &&
                            hpf_array_near(nest->hpf_roots[root].hpf_pointer));
    if (has_only_views)
        hpf_acquire_views(plan, targets);
    else
        hpf_acquire_all();
    return !has_only_views;
}
