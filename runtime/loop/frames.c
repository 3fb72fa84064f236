/* Bases are biased: they are where subscript 0 would lie. That may be far outside any object, so they are
 * computed as unsigned integers. */
#include "loop/plan.h"

static uintptr_t advance(uintptr_t address, hpf_index count, hpf_index stride, const hpf_use *use) {
    return address + (uintptr_t)count * (uintptr_t)stride * (uintptr_t)use->element;
}

static void frame_as_declared(hpf_use *use, const hpf_target *target) {
    hpf_frame *frame = &use->frame;
    frame->base = (uintptr_t)target->root;
    for (int k = 0; k < use->slot_count; k++)
        frame->strides[k] = use->slots[k].stride;
    frame->begin =
        use->layout ? (uintptr_t)target->array->address : advance(frame->base, use->safe.begin, 1, use);
    frame->end =
        use->layout ? frame->begin + target->array->size : advance(frame->base, use->safe.end, 1, use);
}

static void frame_at(hpf_use *use, const char *origin, const hpf_index strides[]) {
    hpf_frame *frame = &use->frame;
    frame->base = advance((uintptr_t)origin, use->flat ? use->offset : 0, 1, use);
    for (int dim = 0; dim < use->layout->rank; dim++)
        if (use->orders[dim] == HPF_BY_INDEX)
            frame->base = advance(frame->base, use->shifts[dim] - use->starts[dim], strides[dim], use);
    for (int k = 0; k < use->slot_count; k++)
        frame->strides[k] = use->flat ? use->slots[k].stride : strides[use->slots[k].dim];
}

static void frame_in_section(hpf_use *use, const hpf_section *section) {
    frame_at(use, section->origin, section->strides);
    if (use->copy == HPF_NO_COPY)
        return;
    hpf_frame *frame = &use->frame;
    frame->begin = (uintptr_t)section->origin;
    frame->end = frame->begin + (uintptr_t)use->element;
    for (int dim = 0; dim < use->layout->rank; dim++) {
        hpf_index stride = section->strides[dim];
        frame->begin = advance(frame->begin, -section->shadow[dim][0], stride, use);
        frame->end = advance(frame->end, section->owned[dim] + section->shadow[dim][1] - 1, stride, use);
    }
}

void hpf_plan_frames(const hpf_plan *plan, const hpf_target targets[]) {
    HPF_EACH_USE(use, plan) {
        if (use->place == HPF_GATHERED)
            frame_at(use, hpf_use_holder(use)->buffer, use->strides);
        else if (use->place != HPF_UNUSED && use->layout && plan->distributed)
            frame_in_section(use, &targets[use->view].array->section);
        else if (use->place != HPF_UNUSED)
            frame_as_declared(use, &targets[use->view]);
        if (use->copy == HPF_WHOLE_COPY)
            hpf_whole_copy_lay_out(use, &use->copy_frame);
    }
}

static hpf_ordering order_of(const hpf_use *use, const hpf_slot *slot) {
    return slot->dim < 0 ? HPF_BY_INDEX : use->orders[slot->dim];
}

/* The place of an exact subscript in its order at the first of the trips, and its change with each. */
typedef struct {
    hpf_index first, step;
} places;

static places places_of(const hpf_use *use, const hpf_slot *slot, hpf_run trips) {
    hpf_ordering order = order_of(use, slot);
    if (order == HPF_BY_ORDINAL || order == HPF_BY_OTHER)
        return (places){trips.local, trips.local_step};
    hpf_term term = order == HPF_BY_INDEX ? slot->value : use->dims[slot->dim];
    places indices = {term.scale * trips.first + term.low, term.scale * trips.step};
    /* Indices outside the array are guarded, and form runs of their own. */
    if (order == HPF_BY_INDEX || indices.first < 0 || indices.first >= use->layout->dims[slot->dim].extent)
        return indices;
    hpf_index first = hpf_dim_position(use->layout, slot->dim, indices.first);
    if (trips.count == 1)
        return (places){first, indices.step};
    return (places){first, hpf_dim_position(use->layout, slot->dim, indices.first + indices.step) - first};
}

bool hpf_use_can_stride(const hpf_use *use, int level, hpf_run trips) {
    for (int k = 0; k < use->slot_count; k++) {
        const hpf_slot *slot = &use->slots[k];
        if (slot->level != level || (!slot->by_trip && order_of(use, slot) == HPF_BY_INDEX))
            continue;
        hpf_index memory_step = places_of(use, slot, trips).step * use->frame.strides[k];
        hpf_index term_step = slot->by_trip ? 1 : slot->value.scale * trips.step;
        if (slot->unit || slot->as_declared ? memory_step != term_step * (slot->unit ? 1 : slot->stride)
                                            : memory_step % term_step != 0)
            return false;
    }
    return true;
}

void hpf_use_window(const hpf_use *use, const hpf_frame *frame, const hpf_run tile[], hpf_window *window) {
    if (use->place == HPF_UNUSED) {
        *window = (hpf_window){0};
        return;
    }
    uintptr_t base = frame->base;
    for (int k = 0; k < use->slot_count; k++) {
        const hpf_slot *slot = &use->slots[k];
        hpf_index stride = frame->strides[k];
        window->hpf_strides[k] = stride;
        if (!slot->by_trip && order_of(use, slot) == HPF_BY_INDEX)
            continue;
        hpf_run trips = slot->value.level < 0 ? (hpf_run){0, 1, 1, 0, 1} : tile[slot->value.level];
        places at = places_of(use, slot, trips);
        base = advance(base, at.first, stride, use);
        if (slot->by_trip) {
            window->hpf_strides[k] = at.step * stride;
            continue;
        }
        /* A reference's offset is part of the value that the body multiplies. */
        hpf_term term = slot->reach;
        window->hpf_strides[k] = slot->as_declared  ? slot->stride
                                 : trips.count == 1 ? 1
                                                    : at.step * stride / (term.scale * trips.step);
        base = advance(base, -(term.scale * trips.first + term.low), window->hpf_strides[k], use);
    }
    window->hpf_base = (void *)base;
}

void hpf_tile_set_box(hpf_tile *tile, const hpf_level levels[], int depth, const hpf_range box[]) {
    for (int level = 0; level < depth; level++) {
        tile->hpf_first[level] = levels[level].hpf_first + box[level].begin * levels[level].hpf_step;
        tile->hpf_step[level] = levels[level].hpf_step;
        tile->hpf_trips[level] = hpf_range_size(box[level]);
    }
}
