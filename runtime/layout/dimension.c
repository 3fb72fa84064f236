/* Ownership within one dimension. It is contiguous, cyclic (comb.c) or indirect. */
#include "layout/axis.h"

static const hpf_axis *axis_of(const hpf_layout *layout, int dim) {
    static const hpf_axis whole = {.kind = HPF_BLOCK, .used = 1, .length = 1};
    int axis = layout->dims[dim].axis;
    return axis < 0 ? &whole : layout->axes[axis];
}

static hpf_comb comb_of(const hpf_layout *layout, int dim, int coordinate) {
    return hpf_comb_of(axis_of(layout, dim), layout->dims[dim], coordinate);
}

static hpf_index template_index(const hpf_layout *layout, int dim, hpf_index index) {
    return layout->dims[dim].scale * index + layout->dims[dim].offset;
}

bool hpf_dim_is_contiguous(const hpf_layout *layout, int dim) {
    int kind = axis_of(layout, dim)->kind;
    return kind == HPF_BLOCK || kind == HPF_GEN_BLOCK;
}

int hpf_dim_owner(const hpf_layout *layout, int dim, hpf_index index) {
    return hpf_axis_owner(axis_of(layout, dim), template_index(layout, dim, index));
}

hpf_range hpf_dim_owners(const hpf_layout *layout, int dim, hpf_range indices) {
    hpf_index first = hpf_max(indices.begin, 0), last = hpf_min(indices.end, layout->dims[dim].extent) - 1;
    if (first > last)
        return (hpf_range){0, 0};
    const hpf_axis *axis = axis_of(layout, dim);
    bool reversed = layout->dims[dim].scale < 0;
    hpf_index low = template_index(layout, dim, reversed ? last : first);
    hpf_index high = template_index(layout, dim, reversed ? first : last);
    hpf_range owners = {hpf_axis_owner(axis, low), hpf_axis_owner(axis, high) + 1};
    bool in_order = true;
    if (axis->kind == HPF_CYCLIC)
        in_order =
            hpf_floor_div(low, axis->length * axis->used) == hpf_floor_div(high, axis->length * axis->used);
    if (axis->kind == HPF_INDIRECT)
        in_order = last < hpf_dim_segment(layout, dim, first).end;
    return in_order ? owners : (hpf_range){0, axis->used};
}

hpf_range hpf_dim_hull(const hpf_layout *layout, int dim, int coordinate) {
    const hpf_axis *axis = axis_of(layout, dim);
    const hpf_dimension *dimension = &layout->dims[dim];
    if (coordinate >= axis->used)
        return (hpf_range){0, 0};
    if (axis->kind == HPF_CYCLIC)
        return hpf_comb_hull(comb_of(layout, dim, coordinate));
    if (axis->kind == HPF_INDIRECT)
        return hpf_axis_holdings(axis)[coordinate].hull;
    hpf_range block = {hpf_axis_start(axis, coordinate), hpf_axis_start(axis, coordinate + 1)};
    hpf_range hull =
        hpf_range_preimage(block, dimension->scale, dimension->offset, (hpf_range){0, dimension->extent});
    return hull.begin < hull.end ? hull : (hpf_range){0, 0};
}

hpf_index hpf_dim_count(const hpf_layout *layout, int dim, int coordinate) {
    const hpf_axis *axis = axis_of(layout, dim);
    if (coordinate >= axis->used)
        return 0;
    if (axis->kind == HPF_CYCLIC)
        return hpf_comb_count(comb_of(layout, dim, coordinate), layout->dims[dim].extent);
    if (axis->kind == HPF_INDIRECT)
        return hpf_axis_holdings(axis)[coordinate].count;
    return hpf_range_size(hpf_dim_hull(layout, dim, coordinate));
}

/* How far the owner of `index` keeps owning in a direction of 1 or -1. Positions tell whether all indices in
 * between are its own, so the search takes steps that double, and then halve. */
static hpf_index indirect_reach(const hpf_axis *axis, hpf_index index, hpf_index direction) {
    const int *owners = hpf_axis_owners(axis);
    const hpf_index *positions = hpf_axis_positions(axis);
    bool growing = true;
    for (hpf_index step = direction; step != 0; step = growing ? 2 * step : step / 2) {
        hpf_index next = index + step;
        if (next >= 0 && next < axis->length && owners[next] == owners[index] &&
            positions[next] - positions[index] == step)
            index = next;
        else
            growing = false;
    }
    return index;
}

/* A cyclic dimension that lies on its template one to one. */
static hpf_spot locate_unaligned(const hpf_axis *axis, hpf_index extent, hpf_index index) {
    hpf_index length = axis->length, block = length == 1 ? index : index / length, begin = block * length;
    return (hpf_spot){(int)(block % axis->used),
                      block / axis->used * length + index - begin,
                      {begin, hpf_min(begin + length, extent)}};
}

hpf_spot hpf_dim_locate(const hpf_layout *layout, int dim, hpf_index index) {
    const hpf_axis *axis = axis_of(layout, dim);
    const hpf_dimension *dimension = &layout->dims[dim];
    if (axis->used == 1)
        return (hpf_spot){0, index, {0, dimension->extent}};
    if (axis->kind == HPF_CYCLIC && dimension->scale == 1 && dimension->offset == 0)
        return locate_unaligned(axis, dimension->extent, index);
    int owner = hpf_dim_owner(layout, dim, index);
    if (axis->kind == HPF_CYCLIC) {
        hpf_comb comb = comb_of(layout, dim, owner);
        return (hpf_spot){owner, hpf_comb_count(comb, index), hpf_comb_tooth(comb, index)};
    }
    if (axis->kind == HPF_INDIRECT)
        return (hpf_spot){owner,
                          hpf_axis_positions(axis)[index],
                          {indirect_reach(axis, index, -1), indirect_reach(axis, index, 1) + 1}};
    hpf_range hull = hpf_dim_hull(layout, dim, owner);
    return (hpf_spot){owner, index - hull.begin, hull};
}

hpf_index hpf_dim_position(const hpf_layout *layout, int dim, hpf_index index) {
    return hpf_dim_locate(layout, dim, index).position;
}

hpf_range hpf_dim_segment(const hpf_layout *layout, int dim, hpf_index index) {
    return hpf_dim_locate(layout, dim, index).segment;
}

/* Each run takes as many of the next indices as are evenly spaced. */
static void indirect_runs(const hpf_axis *axis, int coordinate, hpf_range hull, hpf_runs *result) {
    const int *owners = hpf_axis_owners(axis);
    hpf_run run = {hull.begin, 1, 0, 0, 1};
    for (hpf_index i = hull.begin; i < hull.end; i++) {
        if (owners[i] != coordinate)
            continue;
        if (run.count == 1 && (i + 1 == hull.end || owners[i + 1] != coordinate))
            run.step = i - run.first;
        if (i != run.first + run.count * run.step) {
            hpf_runs_append(result, run);
            run = (hpf_run){i, 1, 0, run.local + run.count, 1};
        }
        run.count++;
    }
    hpf_runs_append(result, run);
}

hpf_runs hpf_dim_runs(const hpf_layout *layout, int dim, int coordinate) {
    const hpf_axis *axis = axis_of(layout, dim);
    hpf_runs result = {0};
    const hpf_range hull = axis->kind == HPF_CYCLIC ? (hpf_range){0} : hpf_dim_hull(layout, dim, coordinate);
    if (axis->kind == HPF_CYCLIC)
        hpf_comb_runs(comb_of(layout, dim, coordinate), &result);
    else if (axis->kind == HPF_INDIRECT)
        indirect_runs(axis, coordinate, hull, &result);
    else
        hpf_runs_append(&result, (hpf_run){hull.begin, 1, hull.end - hull.begin, 0, 1});
    return result;
}
