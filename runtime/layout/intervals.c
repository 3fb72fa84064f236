/* Searching and splicing sorted ranges. */
#include "layout/runs.h"

/* The number of the first range that ends after the offset. */
static size_t first_after(const hpf_intervals *set, hpf_index offset) {
    return HPF_FIRST_WITHOUT(k, set->count, set->items[k].end <= offset);
}

/* Puts the ranges that are not empty in the place of those from `first` to before `last`. */
static void replace(hpf_intervals *set, size_t first, size_t last, hpf_range one, hpf_range other) {
    hpf_range *next =
        HPF_SPLICE(set, first, last - first, (size_t)(one.begin < one.end) + (other.begin < other.end));
    if (one.begin < one.end)
        *next++ = one;
    if (other.begin < other.end)
        *next = other;
}

void hpf_ranges_unite(hpf_ranges *ranges) {
    HPF_SORT(ranges);
    size_t kept = 0;
    HPF_EACH(next, ranges)
        if (kept > 0 && next->begin <= ranges->items[kept - 1].end)
            ranges->items[kept - 1] = hpf_range_hull(ranges->items[kept - 1], *next);
        else
            ranges->items[kept++] = *next;
    ranges->count = kept;
}

void hpf_intervals_add(hpf_intervals *set, hpf_range range) {
    if (range.begin >= range.end)
        return;
    const size_t first = first_after(set, range.begin - 1);
    size_t last = first;
    for (; last < set->count && set->items[last].begin <= range.end; last++)
        range = hpf_range_hull(range, set->items[last]);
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
    return hpf_range_meet(run, within);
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
        missing -= hpf_range_size(hpf_range_meet(set->items[k], within));
    return missing;
}
