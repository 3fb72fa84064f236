/* The arithmetic of a triangular nest: which positions a row has, and which bytes it uses there. */
#include "triangle/triangle.h"

/* All bounds are linear in the index, so the first and the last row have their extremes. */
hpf_range hpf_positions_of(const hpf_triangle_run *run, hpf_range trips) {
    hpf_range hull = {HPF_FAR, -HPF_FAR};
    for (int last = 0; last < 1 + (hpf_range_size(trips) > 1); last++)
        for (int s = 0; s < run->nest->hpf_segment_count; s++) {
            const hpf_range own = hpf_segment_positions(
                &run->nest->hpf_segments[s], hpf_index_of_trip(run, last ? trips.end - 1 : trips.begin));
            hull = (hpf_range){hpf_min(hull.begin, own.begin), hpf_max(hull.end, own.end)};
        }
    return hull;
}

hpf_index hpf_last_position(const hpf_triangle_run *run, hpf_index trip) {
    const hpf_segment *last = &run->nest->hpf_segments[run->nest->hpf_segment_count - 1];
    return hpf_segment_positions(last, hpf_index_of_trip(run, trip)).end - 1;
}

bool hpf_segments_are_in_order(const hpf_triangle_run *run) {
    for (int last = 0; last < 2; last++) {
        const hpf_index index = hpf_index_of_trip(run, last ? run->trips - 1 : 0);
        hpf_index reached = -HPF_FAR;
        for (int s = 0; s < run->nest->hpf_segment_count; s++) {
            const hpf_range own = hpf_segment_positions(&run->nest->hpf_segments[s], index);
            if (own.begin < reached)
                return false;
            reached = hpf_max(reached, own.end - 1);
        }
    }
    return true;
}

static hpf_range addresses_of(const hpf_plain_use *use) {
    return (hpf_range){(hpf_index)use->hpf_root + use->hpf_begin, (hpf_index)use->hpf_root + use->hpf_end};
}

bool hpf_plain_uses_are_apart(const hpf_triangle *nest) {
    for (const hpf_plain_use *one = nest->hpf_plains; one != nest->hpf_plains + nest->hpf_plain_count; one++)
        for (const hpf_plain_use *other = nest->hpf_plains; other != one; other++)
            if ((one->hpf_writes || other->hpf_writes) &&
                !hpf_range_is_empty(hpf_range_meet(addresses_of(one), addresses_of(other))))
                return false;
    return true;
}

/* The rows of a table have been found to be in order. */
static uintptr_t start_of(const hpf_triangle_run *run, const hpf_row_use *use, hpf_index trip) {
    const hpf_index row = use->hpf_row[0] + use->hpf_row[1] * hpf_index_of_trip(run, trip);
    return use->hpf_flags & HPF_TABLE ? (uintptr_t)((const void *const *)use->hpf_root)[row]
                                      : (uintptr_t)use->hpf_root + (uintptr_t)(row * use->hpf_row_size);
}

bool hpf_rows_bind(const hpf_triangle_run *run, const hpf_row_use *use, hpf_bound_rows *rows) {
    const uintptr_t start = start_of(run, use, 0);
    *rows = (hpf_bound_rows){
        .use = use,
        .start = start,
        .step = (hpf_index)(start_of(run, use, 1) - start),
        .used = {use->hpf_items[0] * use->hpf_item_size, (use->hpf_items[1] + 1) * use->hpf_item_size},
        .held = {0, HPF_INDEX_MAX}};
    if (use->hpf_flags & HPF_NOTED)
        return hpf_range_holds((hpf_range){0, hpf_abs(rows->step)}, rows->used);
    rows->array =
        hpf_array_find((const void *)(start + (uintptr_t)(run->trips / 2 * rows->step + rows->used.begin)));
    return rows->array && rows->array->copied_in == 0 && hpf_range_size(rows->used) <= hpf_abs(rows->step);
}

hpf_range hpf_row_addresses(const hpf_triangle_run *run, const hpf_bound_rows *rows, hpf_index trip,
                            hpf_range positions) {
    const hpf_row_use *use = rows->use;
    hpf_range own = hpf_positions_of(run, (hpf_range){trip, trip + 1}), bytes = rows->used;
    if (use->hpf_scale == 0)
        own.begin = hpf_last_position(run, trip);
    own = hpf_range_meet(own, positions);
    if (hpf_range_is_empty(own))
        return (hpf_range){0, 0};
    if (use->hpf_scale != 0) {
        const hpf_range items = use->hpf_scale > 0 ? own : (hpf_range){1 - own.end, 1 - own.begin};
        bytes = hpf_range_meet(bytes, (hpf_range){(items.begin + use->hpf_near[0]) * use->hpf_item_size,
                                                  (items.end + use->hpf_near[1]) * use->hpf_item_size});
    }
    const hpf_index start = (hpf_index)rows->start + trip * rows->step;
    return hpf_range_meet(rows->held, (hpf_range){start + bytes.begin, start + bytes.end});
}
