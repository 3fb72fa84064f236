/* Copying boxes of trips between batches and windows. */
#include "chain/deferred.h"

/* The element of trip t lies at origin + t * strides, in bytes. The origin may be outside any object. */
typedef struct {
    uintptr_t origin;
    hpf_index strides[HPF_MAX_RANK];
} grid;

static const hpf_use *stored_use(const hpf_deferred *deferred) {
    return &deferred->plan->parts->uses[deferred->delayed];
}

static grid grid_of_batch(const hpf_batch *batch, hpf_index element) {
    grid result = {.origin = (uintptr_t)batch->data.items};
    for (int level = batch->box.depth - 1; level >= 0; level--) {
        result.strides[level] = element;
        result.origin -= (uintptr_t)(batch->box.levels[level].begin * element);
        element *= hpf_range_size(batch->box.levels[level]);
    }
    return result;
}

/* What the body multiplies a subscript's stride with at trip 0. */
static hpf_index factor_at_zero(const hpf_slot *slot, const hpf_box *tile) {
    if (!slot->by_trip)
        return slot->reach.low;
    return slot->level < 0 ? 0 : -tile->levels[slot->level].begin;
}

static grid grid_of_window(const hpf_use *use, const hpf_box *tile, const hpf_window *window) {
    grid result = {.origin = (uintptr_t)window->hpf_base};
    for (int k = 0; k < use->slot_count; k++) {
        hpf_index stride = window->hpf_strides[k] * use->element;
        result.origin += (uintptr_t)(factor_at_zero(&use->slots[k], tile) * stride);
        if (use->slots[k].level >= 0)
            result.strides[use->slots[k].level] = stride;
    }
    return result;
}

static void copy_box(grid to, grid from, const hpf_box *box, int level) {
    hpf_range trips = box->levels[level];
    for (hpf_index trip = trips.begin; trip < trips.end; trip++) {
        grid into = to, out_of = from;
        into.origin += (uintptr_t)(trip * to.strides[level]);
        out_of.origin += (uintptr_t)(trip * from.strides[level]);
        if (level + 1 < box->depth) {
            copy_box(into, out_of, box, level + 1);
            continue;
        }
        memcpy((void *)into.origin, (void *)out_of.origin,
               (size_t)(hpf_range_size(trips) * to.strides[level]));
        return;
    }
}

static grid reshape(hpf_batch *batch, const hpf_box *box, hpf_index element) {
    hpf_buffer_aligned(&batch->data, (size_t)(hpf_box_size(box) * element));
    batch->box = *box;
    return grid_of_batch(batch, element);
}

void hpf_batch_redirect(hpf_batch *batch, const hpf_deferred *deferred, const hpf_box *box,
                        hpf_window *window) {
    const hpf_use *use = stored_use(deferred);
    grid buffer = reshape(batch, box, use->element);
    if (!(use->flags & HPF_OVERWRITES))
        copy_box(buffer, grid_of_window(use, box, window), box, 0);
    for (int k = 0; k < use->slot_count; k++) {
        hpf_index stride = use->slots[k].level < 0 ? 0 : buffer.strides[use->slots[k].level];
        window->hpf_strides[k] = stride / use->element;
        buffer.origin -= (uintptr_t)(factor_at_zero(&use->slots[k], box) * stride);
    }
    window->hpf_base = (void *)buffer.origin;
}

void hpf_batch_store(const hpf_batch *batch, const hpf_deferred *deferred, const hpf_box *wanted,
                     const hpf_box *whole, const hpf_window *window) {
    const hpf_use *use = stored_use(deferred);
    hpf_box box = hpf_box_meet(batch->box, wanted);
    if (hpf_box_size(&box) > 0)
        copy_box(grid_of_window(use, whole, window), grid_of_batch(batch, use->element), &box, 0);
}

void hpf_batches_keep(hpf_batches *list, const hpf_batch *batch, const hpf_deferred *deferred,
                      const hpf_box *except) {
    hpf_index element = stored_use(deferred)->element;
    hpf_box pieces[HPF_MOST_PIECES];
    int count = hpf_box_subtract(batch->box, except, pieces);
    for (const hpf_box *piece = pieces; piece < pieces + count; piece++)
        copy_box(reshape(hpf_batches_add(list), piece, element), grid_of_batch(batch, element), piece, 0);
}

void hpf_batches_destroy(hpf_batches *list) {
    HPF_EACH(batch, list)
        HPF_FREE(&batch->data);
    HPF_FREE(list);
}
