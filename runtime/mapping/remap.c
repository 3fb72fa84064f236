/* Moving arrays to other layouts. */
#include "array/acquire.h"
#include "comm/schedule.h"
#include "mapping/mapping.h"
#include <hpf/chain.h>
#include <hpf/profile.h>

/* A move holds the old section, the new one, and buffers for one part of each. */
enum { PART_SIZE = 1 << 20, MOST_PARTS = 32 };

static void move_elements(const hpf_array *to, const hpf_array *from) {
    hpf_steps_compare("remapping an array", to->id);
    hpf_schedule whole = {0};
    hpf_schedule_remap(&whole, (hpf_placement){to->layout, to->section.strides, 0},
                       (hpf_placement){from->layout, from->section.strides, 1}, from->element,
                       hpf_process_rank());
    hpf_index share = (hpf_index)from->size / hpf_process_count();
    int parts = (int)hpf_min(share / PART_SIZE + 1, MOST_PARTS);
    char *const bases[] = {to->section.origin, from->section.origin};
    hpf_schedule_run(&whole, bases, parts);
    hpf_schedule_destroy(&whole);
}

static bool rows_agree(const hpf_array *one, const hpf_array *other) {
    bool same = one->element == other->element && one->layout->rank == other->layout->rank;
    for (int dim = 1; same && dim < one->layout->rank; dim++)
        same = one->layout->dims[dim].extent == other->layout->dims[dim].extent;
    return same;
}

void hpf_array_copy_values(hpf_array *to, hpf_array *from) {
    if (from->is_blank)
        return;
    hpf_acquire_all();
    if (rows_agree(to, from))
        move_elements(to, from);
    else
        hpf_memcpy(to->address, from->address, hpf_least(to->bytes, from->bytes));
    hpf_commit(to);
    hpf_commit_all();
}

static void change_layout(hpf_array *array, const hpf_layout *layout) {
    array->wish.balance = 0;
    if (layout == array->layout) {
        hpf_layout_release(layout);
        return;
    }
    hpf_acquire_memory(HPF_ELEMENTS);
    hpf_array old = *array;
    array->layout = layout;
    if (HPF_PROCESSES) {
        hpf_section_require(array);
        if (!array->is_blank && !array->is_template)
            move_elements(array, &old);
        hpf_section_retire(&old.section);
    }
    hpf_layout_release(old.layout);
    hpf_commit_move(array);
}

static void forget_declared(hpf_array *array) {
    hpf_layout_release(array->declared);
    array->declared = NULL;
}

void hpf_array_move(hpf_array *array, const hpf_layout *layout) {
    const bool is_new = layout != hpf_declared_layout(array);
    change_layout(array, layout);
    forget_declared(array);
    if (is_new)
        hpf_array_lead(array);
}

void hpf_array_displace(hpf_array *array, const hpf_layout *layout) {
    HPF_LOCK_ARRAYS(error);
    if (!array->declared)
        array->declared = hpf_layout_retain(array->layout);
    change_layout(array, layout);
    if (array->layout == array->declared)
        forget_declared(array);
}

void hpf_array_restore(hpf_array *array) {
    if (array->declared)
        hpf_array_displace(array, hpf_layout_retain(array->declared));
}

void hpf_array_lead(hpf_array *array) {
    size_t left = array->follower_count;
    for (hpf_array *other = hpf_array_next(NULL); other && left > 0; other = hpf_array_next(other))
        if (other->target == array) {
            hpf_array_move(other, hpf_directive_layout(&other->how, other->layout->extents, array, false));
            left--;
        }
}

void hpf_array_remap(hpf_array *array, const hpf_mapping *how) {
    HPF_PROFILE_BLOCK(how->hpf_at.hpf_file, how->hpf_at.hpf_line, "remapping");
    hpf_mapping next = *how;
    next.hpf_element = array->how.hpf_element;
    memcpy(next.hpf_extents, array->how.hpf_extents, sizeof next.hpf_extents);
    memcpy(next.hpf_shadow, array->how.hpf_shadow, sizeof next.hpf_shadow);
    hpf_array *target = hpf_directive_target(how);
    const hpf_layout *layout = hpf_directive_layout(&next, array->layout->extents, target, true);
    array->how = next;
    hpf_array_attach(array, target);
    hpf_array_move(array, layout);
}

/* The directive for an array that has so many more dimensions in front. */
static hpf_mapping for_pieces(const hpf_mapping *how, int more) {
    hpf_mapping wider = *how;
    wider.hpf_rank += more;
    for (int dim = 0; dim < wider.hpf_rank; dim++)
        wider.hpf_formats[dim] =
            dim < more ? (hpf_format){.hpf_kind = HPF_WHOLE} : how->hpf_formats[dim - more];
    for (int k = 0; k < how->hpf_target_rank; k++)
        wider.hpf_alignments[k].hpf_dim += how->hpf_alignments[k].hpf_dim >= 0 ? more : 0;
    return wider;
}

static void remap_one(hpf_array *array, const hpf_mapping *how) {
    const int more = array->how.hpf_rank - how->hpf_rank;
    if (array->copied_in > 0 || (more != 0 && more != array->piece_rank))
        return;
    const hpf_mapping wider = for_pieces(how, more);
    array->is_provisional &= array->how.hpf_kind == HPF_PENDING;
    if (how->hpf_kind == HPF_ALIGNED)
        hpf_array_dismiss_followers(array);
    hpf_array_remap(array, &wider);
}

void hpf_remap(const hpf_mapping *how, const void *address) {
    if (!hpf_in_step())
        return;
    HPF_LOCK_ARRAYS(error);
    hpf_array *named = hpf_array_near(address);
    if (named && named->family && named->piece_rank > 0 && named->how.hpf_rank == how->hpf_rank) {
        HPF_EACH_ARRAY(level)
            if (level->family == named->family)
                remap_one(level, how);
    } else if (named) {
        remap_one(named, how);
    }
}

/* Gives the array the shape and the layout of `model`, which is left with the old ones. */
static void reshape(hpf_array *array, hpf_array *model) {
    hpf_acquire_memory(HPF_ELEMENTS);
    hpf_acquire_all();
    if (HPF_PROCESSES) {
        hpf_array_place(model, 1, false);
        if (!array->is_template)
            hpf_array_copy_values(model, array);
    } else {
        model->address = array->address;
        hpf_section_require(model);
    }
    hpf_array_unregister(array);
    hpf_array old = *array;
    array->size = model->size;
    array->element = model->element;
    array->layout = model->layout;
    array->section = model->section;
    model->layout = old.layout;
    model->section = old.section;
    hpf_array_register(array);
    hpf_commit_move(array);
    hpf_array_lead(array);
    hpf_commit_all();
}

void hpf_array_become(hpf_array *array, hpf_array *model) {
    hpf_array_restore(array);
    model->is_template = array->is_template;
    array->is_provisional = false;
    /* A shape whose rows are much longer than the whole allocation does not fit, and is of no use. */
    if (!HPF_PROCESSES || model->size < array->reserved) {
        array->how = model->how;
        array->name = model->name;
        array->site = model->site;
        hpf_array_attach(array, model->target);
        hpf_array_attach(model, NULL);
        if (rows_agree(array, model) && array->size == model->size)
            hpf_array_move(array, hpf_layout_retain(model->layout));
        else
            reshape(array, model);
    }
    hpf_array_destroy(model);
}

void hpf_map(const hpf_mapping *how, const void *address) {
    if (!hpf_in_step())
        return;
    HPF_LOCK_ARRAYS(error);
    hpf_array *array = hpf_array_at(address);
    if (array && array->how.hpf_kind == HPF_PENDING && array->copied_in == 0 && !array->rows)
        hpf_array_become(array, hpf_array_describe(how, array->bytes, true));
}
