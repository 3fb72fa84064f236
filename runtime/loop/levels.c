/* Counting the trips of one loop. */
#include "loop/term.h"
#include "process/process.h"
#include <hpf/loop.h>

static bool holds(hpf_index index, int relation, hpf_index bound) {
    switch (relation) {
    case HPF_LESS:
        return index < bound;
    case HPF_LESS_EQUAL:
        return index <= bound;
    case HPF_GREATER:
        return index > bound;
    case HPF_GREATER_EQUAL:
        return index >= bound;
    default:
        return index != bound;
    }
}

static hpf_index count_trips(hpf_index first, hpf_index bound, hpf_index step, int relation,
                             const hpf_site *site) {
    if (!holds(first, relation, bound))
        return 0;
    bool rising = relation == HPF_NOT_EQUAL ? first < bound : relation <= HPF_LESS_EQUAL;
    size_t distance = rising ? (size_t)bound - (size_t)first : (size_t)first - (size_t)bound;
    size_t stride = step < 0 ? -(size_t)step : (size_t)step;
    if (step == 0 || (step > 0) != rising || (relation == HPF_NOT_EQUAL && distance % stride != 0))
        hpf_fail(site, "the parallel loop would not end: it goes from %td to %td in steps of %td", first,
                 bound, step);
    if (relation != HPF_LESS_EQUAL && relation != HPF_GREATER_EQUAL)
        distance--;
    size_t last = stride == 1 ? distance : distance / stride;
    if (last >= (size_t)HPF_FAR)
        hpf_fail(site, "the parallel loop has too many iterations: it goes from %td to %td in steps of %td",
                 first, bound, step);
    return (hpf_index)last + 1;
}

int hpf_level_set(hpf_level *result, hpf_index first, hpf_index bound, hpf_index step, int flags,
                  const hpf_site *site) {
    *result = (hpf_level){first, step, count_trips(first, bound, step, flags & HPF_RELATION, site), flags};
    return result->hpf_trips > 0;
}

/* The values first + k * step as a run, with k as the position. */
static hpf_run ascending(hpf_index first, hpf_index step, hpf_index trips) {
    if (step > 0)
        return (hpf_run){first, step, trips, 0, 1};
    return (hpf_run){first + (trips - 1) * step, -step, trips, trips - 1, -1};
}

hpf_span hpf_clip(const hpf_tile *tile, int number, hpf_index first, hpf_index bound, hpf_index step,
                  int relation, const hpf_site *site) {
    hpf_index trips = count_trips(first, bound, step, relation & HPF_RELATION, site);
    hpf_index tile_first = tile->hpf_first[number], tile_step = tile->hpf_step[number];
    if (step == tile_step && hpf_abs(step) == 1) {
        hpf_index begin = (first - tile_first) * step;
        return (hpf_span){hpf_max(begin, 0), hpf_min(begin + trips, tile->hpf_trips[number]), 1};
    }
    hpf_run taken, unused;
    if (trips == 0 || !hpf_run_intersect(ascending(tile_first, tile_step, tile->hpf_trips[number]),
                                         ascending(first, step, trips), &taken, &unused))
        return (hpf_span){0, 0, 1};
    hpf_index last = taken.local + (taken.count - 1) * taken.local_step;
    return (hpf_span){hpf_min(taken.local, last), hpf_max(taken.local, last) + 1,
                      taken.count == 1 ? 1 : hpf_abs(taken.local_step)};
}
