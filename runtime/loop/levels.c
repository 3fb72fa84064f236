/* Counting the trips of one loop. */
#include "loop/plan.h"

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

/* An unsigned index may rise in a step of 2^63 or more, or fall in one, if that does not wrap it around. */
static bool takes_long_step(size_t first, size_t distance, size_t stride, bool rising) {
    return stride > 0 && distance < stride && (rising ? SIZE_MAX - first : first) >= stride;
}

static hpf_index count_trips(hpf_index first, hpf_index bound, hpf_index step, int flags,
                             const hpf_site *site) {
    const int relation = flags & HPF_RELATION;
    /* Only the distance of a hull's ends has a meaning, since its index may be of either kind. */
    const hpf_index origin = flags & HPF_HULL ? first : flags & HPF_UNSIGNED ? HPF_INDEX_MIN : 0;
    const hpf_index from = (hpf_index)((size_t)first - (size_t)origin),
                    to = (hpf_index)((size_t)bound - (size_t)origin);
    if (!holds(from, relation, to))
        return 0;
    const bool rising = relation != HPF_NOT_EQUAL ? relation <= HPF_LESS_EQUAL
                        : flags & HPF_UNSIGNED    ? step > 0
                                                  : first < bound;
    size_t distance = rising ? (size_t)bound - (size_t)first : (size_t)first - (size_t)bound;
    const size_t stride = rising ? (size_t)step : -(size_t)step;
    const bool lands = relation != HPF_NOT_EQUAL || (stride > 0 && distance % stride == 0);
    if (relation != HPF_LESS_EQUAL && relation != HPF_GREATER_EQUAL)
        distance--;
    const bool approaches =
        (step != 0 && (step > 0) == rising) ||
        (flags & HPF_UNSIGNED && takes_long_step((size_t)first, distance, stride, rising));
    if (!approaches || !lands)
        hpf_fail(site, "the parallel loop would not end: it goes from %td to %td in steps of %td", first,
                 bound, step);
    size_t last = stride == 1 ? distance : distance / stride;
    if (last >= (size_t)HPF_FAR)
        hpf_fail(site, "the parallel loop has too many iterations: it goes from %td to %td in steps of %td",
                 first, bound, step);
    return (hpf_index)last + 1;
}

int hpf_level_set(hpf_level *result, hpf_index first, hpf_index bound, hpf_index step, int flags,
                  const hpf_site *site) {
    *result = (hpf_level){first, step, count_trips(first, bound, step, flags, site), flags};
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
    hpf_index trips = count_trips(first, bound, step, relation, site);
    const hpf_index offset = (hpf_index)((size_t)first - (size_t)tile->hpf_first[number]),
                    tile_step = tile->hpf_step[number];
    if (trips == 0)
        return (hpf_span){0, 0, 1};
    if (step == tile_step && hpf_abs(step) == 1) {
        hpf_index begin = offset * step;
        return (hpf_span){hpf_max(begin, 0), hpf_min(begin + trips, tile->hpf_trips[number]), 1};
    }
    hpf_run taken, unused;
    if (!hpf_run_intersect(ascending(0, tile_step, tile->hpf_trips[number]), ascending(offset, step, trips),
                           &taken, &unused))
        return (hpf_span){0, 0, 1};
    hpf_index last = taken.local + (taken.count - 1) * taken.local_step;
    return (hpf_span){hpf_min(taken.local, last), hpf_max(taken.local, last) + 1,
                      taken.count == 1 ? 1 : hpf_abs(taken.local_step)};
}
