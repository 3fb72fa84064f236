/* What must hold before a nest without a directive is divided. */
#include "array/table.h"
#include "loop/cost.h"
#include "process/flags.h"
#include "sweep/pipeline.h"

/* Starting threads takes as long as this many plain accesses, and making a plan as long as this many through
 * accessors. */
enum { THREAD_GRAIN = 50000, PROCESS_GRAIN = 200 };

hpf_index hpf_grain(void) {
    static int grain = -1;
    if (grain < 0) {
        const int asked = hpf_environment_number("HPF_GRAIN", "a number");
        grain = hpf_all_min(asked >= 0 ? asked : HPF_PROCESSES ? PROCESS_GRAIN : THREAD_GRAIN);
    }
    return grain;
}

int hpf_worth_dividing(const volatile void *home, double accesses) {
    return hpf_in_step() && accesses >= (double)hpf_grain() && hpf_array_find_mapped(home);
}

int hpf_pass_fits(const hpf_nest *nest, const hpf_region *region) {
    /* A pass that one process runs alone has a factor of 1 without any traffic. */
    const double tolerated = 2;
    static HPF_VECTOR(hpf_target) targets;
    if (hpf_has_opaque_stores(nest))
        return false;
    HPF_HIDE_FLAGS;
    HPF_KEEP_ERRNO;
    HPF_COVER(&targets, nest->hpf_view_count);
    hpf_plan *plan = hpf_plans_find(nest, targets.items, hpf_bind(nest, targets.items));
    const bool fits =
        hpf_plan_is_all_counted(plan) &&
        (!region || plan->weight == 0 ||
         hpf_cost_of_plan(region, plan, targets.items, &(hpf_loop_past){0}).factor <= tolerated);
    if (!fits)
        hpf_plans_trim();
    return fits;
}

static bool are_in_order(const void *table, int depth, size_t element, const hpf_used_rows *used,
                         hpf_table_order *order) {
    hpf_entries entries = hpf_entries_of(table, depth);
    for (int level = 0; level < depth; level++)
        entries.box[level] = (hpf_range){used->hpf_subscripts[level][0], used->hpf_subscripts[level][1] + 1};
    if (!hpf_entries_locate(&entries, 0, order))
        return false;
    for (int level = 0; level < depth; level++)
        if (!hpf_range_holds(order->rows[level], entries.box[level]))
            return false;
    for (int level = 0; level < used->hpf_fixed; level++)
        table = hpf_table_entry(table, entries.box[level].begin);
    return hpf_array_near(hpf_first_row(table, depth - used->hpf_fixed)) == order->array &&
           used->hpf_width < order->strides[depth - 1] / (hpf_index)element &&
           hpf_entries_follow(&entries, order);
}

int hpf_rows_are_in_order(const volatile void *table, int depth, hpf_bytes element, int count,
                          const hpf_used_rows *used) {
    hpf_table_order orders[count];
    for (int k = 0; k < count; k++) {
        if (!are_in_order((const void *)table, depth, element, &used[k], &orders[k]))
            return false;
        for (int other = 0; other < k; other++)
            if (orders[other].array == orders[k].array &&
                (orders[other].zero != orders[k].zero ||
                 memcmp(orders[other].rows, orders[k].rows, (size_t)depth * sizeof(hpf_range)) != 0))
                return false;
    }
    return true;
}
