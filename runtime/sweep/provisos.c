/* What must hold before a nest without a directive is divided. */
#include "process/process.h"
#include "sweep/course.h"
#include "transport/transport.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

/* Starting threads takes as long as this many plain accesses, and making a plan as long as this many through
 * accessors. */
enum { THREAD_GRAIN = 50000, PROCESS_GRAIN = 200 };

static int read_grain(void) {
    const char *text = getenv("HPF_GRAIN");
    if (!text || !*text)
        return HPF_PROCESSES ? PROCESS_GRAIN : THREAD_GRAIN;
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 0 || value > INT_MAX)
        hpf_fail(NULL, "HPF_GRAIN must be a number from 0 to %d, not '%s'", INT_MAX, text);
    return (int)value;
}

hpf_index hpf_grain(void) {
    static int grain = -1;
    if (grain < 0) {
        int saved = errno;
        grain = hpf_all_min(read_grain());
        errno = saved;
    }
    return grain;
}

int hpf_worth_dividing(const volatile void *home, double accesses) {
    if (hpf_thread_state() != HPF_IN_STEP || accesses < (double)hpf_grain())
        return false;
    const hpf_array *array = hpf_array_find(home);
    return array && array->loans == 0;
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
