/* How much of a mapped array a function of the library needs. */
#include "access/access.h"
#include "array/array.h"
#include <hpf/callees.h>

/* In step a longer string counts as the rest of its array, which one copy then serves for many calls. */
enum { PART_SIZE = 64, LONGEST_IN_STEP = 1024 };

hpf_index hpf_extent_prefix(const volatile void *string, hpf_index most) {
    const char *start = (const char *)string;
    const hpf_array *array = HPF_PROCESSES && HPF_IN_ARENA(start) ? hpf_array_find(start) : NULL;
    if (!array)
        return most;
    const hpf_index rest = array->address + array->size - start,
                    limit = most >= 0 && most < rest ? most : rest;
    for (hpf_index done = 0; done < limit; done += PART_SIZE) {
        if (done == LONGEST_IN_STEP && hpf_in_step())
            break;
        char part[PART_SIZE];
        const size_t size = (size_t)(limit - done < PART_SIZE ? limit - done : PART_SIZE);
        hpf_range_read(part, start + done, size);
        const char *end = memchr(part, 0, size);
        if (end)
            return done + (end - part) + 1;
    }
    return limit;
}

hpf_index hpf_extent_length(const volatile void *string) {
    return HPF_PROCESSES && HPF_IN_ARENA(string) ? hpf_extent_string(string)
                                                 : (hpf_index)strlen((const char *)string) + 1;
}

hpf_index hpf_extent_row(const volatile void *row) {
    const hpf_array *array = hpf_array_near(row);
    if (!array || array->layout->rank < 2 || array->size == 0)
        return HPF_INDEX_MAX;
    const int last_table = array->row_rank > 0 ? array->layout->rank - array->row_rank - 1 : 0;
    return hpf_layout_stride(array->layout, (int)hpf_max(last_table, 0)) * (hpf_index)array->element;
}

void hpf_copy_in_rest(const volatile void *string, char *const *next, const char *file, int line) {
    static __thread const volatile void *latest; /* that strtok was given */
    if (string && !next)
        latest = string;
    if (!string)
        hpf_copy_in(next ? HPF_GET(*next) : latest, NULL, 0, 0, 0, file, line);
}
