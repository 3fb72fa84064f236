/* What must hold before a nest without a directive is divided. */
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

int hpf_rows_are_in_order(const volatile void *table, hpf_index low, hpf_index high, hpf_index width,
                          hpf_bytes element) {
    const char *const *rows = (const char *const *)table;
    const hpf_array *array = rows && !hpf_array_find(table) ? hpf_array_find(rows[0]) : NULL;
    if (!array || low < 0 || high >= array->layout->dims[0].extent)
        return false;
    size_t size = (size_t)hpf_layout_stride(array->layout, 0) * array->element;
    for (hpf_index row = low; row <= high; row++)
        if (rows[row] != array->address + (size_t)row * size)
            return false;
    return width < (hpf_index)(size / element);
}
