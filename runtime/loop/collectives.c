/* Gathers in which many processes need the same elements. Sent partner by partner, these would keep one owner
 * busy for as long as there are processes. */
#include "loop/plan.h"

/* Up to here, messages are as fast, share a route with other views, and do not make anyone wait. */
enum { FEW_PROCESSES = 4 };

static bool keeps_most_busy(const hpf_part *part) {
    hpf_index busy = part->home.layout ? 1 : hpf_range_size(part->box[0]);
    for (int axis = 0; part->home.layout && axis < part->home.layout->axis_count; axis++)
        busy *= hpf_range_size(hpf_busy_coordinates(part, axis));
    return 2 * busy > part->processors;
}

/* The first dimension in which the elements named may have several owners, or -1. */
static int spread_dim(const hpf_use *use, int from) {
    for (int dim = from; dim < use->layout->rank; dim++) {
        hpf_range named = hpf_use_indices(use, dim, use->part->box);
        if (hpf_range_size(named) > 1 && hpf_range_size(hpf_dim_owners(use->layout, dim, named)) > 1)
            return dim;
    }
    return -1;
}

bool hpf_collective_suits(const hpf_use *use) {
    const hpf_part *part = use->part;
    if (part->processors <= FEW_PROCESSES || hpf_use_is_written(use) || !keeps_most_busy(part))
        return false;
    int spread = spread_dim(use, 0);
    for (int dim = 0; dim < use->layout->rank; dim++) {
        hpf_term term = use->dims[dim];
        hpf_index size = hpf_range_size(hpf_use_indices(use, dim, use->part->box));
        if (size == 0 || use->orders[dim] != HPF_BY_INDEX || (dim < spread && size > 1) ||
            (term.level >= 0 && (hpf_abs(term.scale) > 1 || hpf_level_is_divided(part, term.level))))
            return false;
    }
    /* Each owner must have one stretch of the buffer. */
    return spread < 0 || (hpf_dim_is_contiguous(use->layout, spread) && spread_dim(use, spread + 1) < 0);
}

static void gather_all(const hpf_use *use, int spread, int by_dim[]) {
    HPF_AUTO size_t *sizes = hpf_new(2 * (size_t)use->part->processors, sizeof *sizes);
    size_t *offsets = sizes + use->part->processors;
    hpf_range named = hpf_use_indices(use, spread, use->part->box),
              owners = hpf_dim_owners(use->layout, spread, named);
    hpf_index slice = use->strides[spread] * use->element;
    for (by_dim[spread] = (int)owners.begin; by_dim[spread] < owners.end; by_dim[spread]++) {
        hpf_range owned = hpf_range_meet(named, hpf_dim_hull(use->layout, spread, by_dim[spread]));
        if (hpf_range_is_empty(owned))
            continue;
        int owner = hpf_layout_holder(use->layout, by_dim);
        sizes[owner] = (size_t)(hpf_range_size(owned) * slice);
        offsets[owner] = (size_t)((owned.begin - named.begin) * slice);
    }
    hpf_all_gather(use->buffer, sizes, offsets);
}

void hpf_collective_complete(const hpf_use *use) {
    int by_dim[HPF_MAX_RANK], spread = spread_dim(use, 0);
    for (int dim = 0; dim < use->layout->rank; dim++)
        by_dim[dim] = hpf_dim_owner(use->layout, dim, hpf_use_indices(use, dim, use->part->box).begin);
    if (spread < 0)
        hpf_broadcast(use->buffer, use->buffer_size, hpf_layout_holder(use->layout, by_dim));
    else
        gather_all(use, spread, by_dim);
}
