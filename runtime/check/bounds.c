/* Subscripts that leave their array or their row. */
#include "array/array.h"
#include "array/table.h"
#include "check/trace.h"

void hpf_check_refuse(const hpf_indexing *by, hpf_index subscript, hpf_index low, hpf_index high) {
    hpf_fail(&by->hpf_at, "subscript %td of '%s' is out of bounds: the range is %td to %td%s", subscript,
             by->hpf_text, low, high, hpf_phrase_of_running_iteration().chars);
}

/* The array with row pointers of which this is the start of a row, or NULL. */
static const hpf_array *array_of_row(const volatile void *row) {
    const hpf_array *array = hpf_array_find(row);
    if (!array || array->layout->rank != 2 || array->size == 0 || array->size != array->bytes)
        return NULL;
    const size_t row_size = array->size / (size_t)array->layout->dims[0].extent;
    return ((uintptr_t)row - (uintptr_t)array->address) % row_size == 0 ? array : NULL;
}

static void require_within(const hpf_indexing *by, hpf_index subscript, hpf_index low, hpf_index high) {
    if (subscript < low || subscript > high)
        hpf_check_refuse(by, subscript, low, high);
}

/* If the first entry is not the first row, the table's pointer may have been advanced. */
static void check_row_table(const hpf_indexing *by, const void *first_row, hpf_index subscript) {
    const hpf_array *array = array_of_row(first_row);
    if (array && (subscript >= 0 || first_row == array->address))
        require_within(by, subscript, 0, array->layout->dims[0].extent - 1);
}

/* A table may have more entries than its array has rows, as for periodic neighbors. */
static bool is_spare_entry(const volatile void *table, hpf_index subscript) {
    const hpf_known_table *known = hpf_allocated_table_at(table, 2);
    return known && known == hpf_allocated_table_at((const void *const *)table + subscript, 1) &&
           hpf_table_entry((const void *)table, subscript);
}

void hpf_check_offset(const hpf_indexing *by, const volatile void *pointer, hpf_index subscript,
                      hpf_bytes element) {
    if (by->hpf_kind == HPF_OF_ROW_TABLE) {
        if (!is_spare_entry(pointer, subscript))
            check_row_table(by, hpf_table_entry((const void *)pointer, 0), subscript);
        return;
    }
    const hpf_array *rows = by->hpf_kind == HPF_OF_ROW ? array_of_row(pointer) : NULL;
    const hpf_array *array = HPF_PROCESSES ? hpf_array_near(pointer) : hpf_array_find(pointer);
    if (!array || element == 0)
        return;
    const hpf_index size = (hpf_index)element,
                    before = (hpf_index)((uintptr_t)pointer - (uintptr_t)array->address);
    if (rows) {
        require_within(by, subscript, 0, (hpf_index)rows->size / rows->layout->dims[0].extent / size - 1);
        return;
    }
    const hpf_index place = (hpf_index)((size_t)before + (size_t)subscript * element);
    if (place >= 0 && (size_t)place < array->bytes)
        return;
    /* A pointer that was moved out of its own array may have landed in another. */
    const bool is_start = by->hpf_kind == HPF_OF_MAPPED && before == 0;
    const hpf_array *other = hpf_array_find((const void *)((uintptr_t)array->address + (size_t)place));
    if (is_start || !other || other == array)
        hpf_check_refuse(by, subscript, -(before / size),
                         hpf_ceil_div((hpf_index)array->bytes - before, size) - 1);
}
