#include "copy/intervals.h"
#include "process/process.h"
#include <stdlib.h>
#include <string.h>

/* The number of the first range that ends after the offset. */
static size_t first_after(const hpf_intervals *set, hpf_index offset) {
    size_t low = 0, high = set->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (set->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Puts the ranges that are not empty in the place of those from `first` to before `last`. */
static void replace(hpf_intervals *set, size_t first, size_t last, hpf_range one, hpf_range other) {
    const size_t added = (size_t)(one.begin < one.end) + (other.begin < other.end);
    if (set->count + 2 > set->capacity) {
        set->capacity = 2 * set->capacity + 4;
        set->items = hpf_resize(set->items, set->capacity, sizeof *set->items);
    }
    memmove(set->items + first + added, set->items + last, (set->count - last) * sizeof *set->items);
    set->count += added - (last - first);
    if (one.begin < one.end)
        set->items[first++] = one;
    if (other.begin < other.end)
        set->items[first] = other;
}

void hpf_intervals_add(hpf_intervals *set, hpf_range range) {
    if (range.begin >= range.end)
        return;
    const size_t first = first_after(set, range.begin - 1);
    size_t last = first;
    for (; last < set->count && set->items[last].begin <= range.end; last++)
        range = (hpf_range){hpf_min(range.begin, set->items[last].begin),
                            hpf_max(range.end, set->items[last].end)};
    replace(set, first, last, range, (hpf_range){0, 0});
}

void hpf_intervals_remove(hpf_intervals *set, hpf_range range) {
    const size_t first = first_after(set, range.begin);
    size_t last = first;
    while (range.begin < range.end && last < set->count && set->items[last].begin < range.end)
        last++;
    if (last > first)
        replace(set, first, last, (hpf_range){set->items[first].begin, range.begin},
                (hpf_range){range.end, set->items[last - 1].end});
}

void hpf_intervals_destroy(hpf_intervals *set) {
    free(set->items);
    *set = (hpf_intervals){0};
}

bool hpf_intervals_around(const hpf_intervals *set, hpf_index offset, hpf_range *result) {
    const size_t next = first_after(set, offset);
    const bool has = next < set->count && set->items[next].begin <= offset;
    *result = has ? set->items[next]
                  : (hpf_range){next > 0 ? set->items[next - 1].end : 0,
                                next < set->count ? set->items[next].begin : HPF_INDEX_MAX};
    return has;
}

static hpf_range first_run(const hpf_intervals *set, hpf_range within, bool wanted) {
    hpf_range run;
    if (hpf_intervals_around(set, within.begin, &run) != wanted) {
        if (run.end >= within.end)
            return (hpf_range){within.end, within.end};
        hpf_intervals_around(set, run.end, &run);
    }
    return (hpf_range){hpf_max(run.begin, within.begin), hpf_min(run.end, within.end)};
}

hpf_range hpf_intervals_part(const hpf_intervals *set, hpf_range within) {
    return first_run(set, within, true);
}

hpf_range hpf_intervals_gap(const hpf_intervals *set, hpf_range within) {
    return first_run(set, within, false);
}

hpf_index hpf_intervals_missing(const hpf_intervals *set, hpf_range within) {
    hpf_index missing = hpf_max(within.end - within.begin, 0);
    for (size_t k = first_after(set, within.begin); k < set->count && set->items[k].begin < within.end; k++)
        missing -=
            hpf_max(hpf_min(set->items[k].end, within.end) - hpf_max(set->items[k].begin, within.begin), 0);
    return missing;
}
