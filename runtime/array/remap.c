/* Moving arrays to other layouts. */
#include "schedule/remap.h"
#include "access/access.h"
#include "array/record.h"
#include "check/steps.h"
#include "copy/hold.h"
#include "diagnostics/profile.h"
#include "transport/exchange.h"
#include "transport/transport.h"
#include <hpf/access.h>
#include <hpf/chain.h>
#include <stdlib.h>
#include <string.h>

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
    for (int part = 0; part < parts; part++) {
        hpf_schedule schedule = {0};
        hpf_schedule_part(&schedule, &whole, part, parts);
        hpf_exchange *exchange = hpf_exchange_create(&schedule);
        hpf_exchange_begin(exchange, bases, false);
        hpf_exchange_end(exchange);
        hpf_exchange_destroy(exchange);
        hpf_schedule_destroy(&schedule);
    }
    hpf_schedule_destroy(&whole);
}

static bool rows_agree(const hpf_array *one, const hpf_array *other) {
    bool same = one->element == other->element && one->layout->rank == other->layout->rank;
    for (int dim = 1; same && dim < one->layout->rank; dim++)
        same = one->layout->dims[dim].extent == other->layout->dims[dim].extent;
    return same;
}

void hpf_record_copy(hpf_record *to, hpf_record *from) {
    if (hpf_array_is_blank(&from->array))
        return;
    hpf_sections_take();
    if (rows_agree(&to->array, &from->array))
        move_elements(&to->array, &from->array);
    else
        hpf_memcpy(to->array.address, from->array.address, to->bytes < from->bytes ? to->bytes : from->bytes);
    to->array.version++;
    hpf_sections_leave();
}

/* After a change of layout: nothing that was derived from the old one is valid. */
static void announce(hpf_record *record) {
    if (hpf_array_is_blank(&record->array))
        record->blank_version++;
    record->array.version++;
    free(record->array.shadow_state);
    record->array.shadow_state = NULL;
    hpf_access_forget();
    hpf_record_lead(record);
}

void hpf_record_move(hpf_record *record, const hpf_layout *layout) {
    if (layout == record->array.layout) {
        hpf_layout_release(layout);
        return;
    }
    hpf_chain_settle(HPF_ELEMENTS);
    hpf_record old = *record;
    record->array.layout = layout;
    if (HPF_PROCESSES) {
        hpf_access_forget();
        hpf_section_require(record);
        if (!hpf_array_is_blank(&record->array) && !record->array.is_template)
            move_elements(&record->array, &old.array);
        hpf_storage_destroy(old.storage, old.storage_size);
    }
    hpf_layout_release(old.array.layout);
    announce(record);
}

void hpf_record_lead(hpf_record *record) {
    size_t left = record->follower_count;
    for (hpf_record *other = hpf_record_first(); other && left > 0; other = other->next)
        if (other->target == record) {
            hpf_index extents[HPF_MAX_RANK];
            hpf_layout_extents(other->array.layout, extents);
            hpf_record_move(other, hpf_directive_layout(&other->how, extents, record, false));
            left--;
        }
}

void hpf_record_remap(hpf_record *record, const hpf_mapping *how) {
    HPF_PROFILE_BLOCK(how->hpf_at.hpf_file, how->hpf_at.hpf_line, "remapping");
    hpf_mapping next = *how;
    next.hpf_element = record->how.hpf_element;
    memcpy(next.hpf_extents, record->how.hpf_extents, sizeof next.hpf_extents);
    memcpy(next.hpf_shadow, record->how.hpf_shadow, sizeof next.hpf_shadow);
    hpf_index extents[HPF_MAX_RANK];
    hpf_layout_extents(record->array.layout, extents);
    hpf_record *target = hpf_directive_target(how);
    const hpf_layout *layout = hpf_directive_layout(&next, extents, target, true);
    record->how = next;
    hpf_record_attach(record, target);
    hpf_record_move(record, layout);
}

void hpf_remap(const hpf_mapping *how, const void *address) {
    if (!hpf_in_step())
        return;
    HPF_LOCK_ARRAYS(error);
    hpf_record *record = hpf_record_find(address);
    if (!record || record->array.loans > 0 || record->how.hpf_rank != how->hpf_rank)
        return;
    if (how->hpf_kind == HPF_ALIGNED)
        hpf_record_dismiss_followers(record);
    hpf_record_remap(record, how);
}

/* Gives the array the shape and the layout of `model`, which is left with the old ones. */
static void reshape(hpf_record *record, hpf_record *model) {
    hpf_chain_settle(HPF_ELEMENTS);
    if (HPF_PROCESSES) {
        hpf_sections_take();
        hpf_record_place(model, 1, false);
        if (!record->array.is_template)
            hpf_record_copy(model, record);
        hpf_access_forget();
    } else {
        model->array.address = record->array.address;
        hpf_section_require(model);
    }
    hpf_record_unregister(record);
    hpf_record old = *record;
    record->array.size = model->array.size;
    record->array.element = model->array.element;
    record->array.layout = model->array.layout;
    record->array.section = model->array.section;
    record->storage = model->storage;
    record->storage_size = model->storage_size;
    model->array.layout = old.array.layout;
    model->storage = old.storage;
    model->storage_size = old.storage_size;
    hpf_record_register(record);
    announce(record);
    if (HPF_PROCESSES)
        hpf_sections_leave();
}

void hpf_map(const hpf_mapping *how, const void *address) {
    if (!hpf_in_step())
        return;
    HPF_LOCK_ARRAYS(error);
    hpf_record *record = hpf_record_find(address);
    if (!record || record->how.hpf_kind != HPF_PENDING || record->array.loans > 0 ||
        (record->array.address != address && !record->rows))
        return;
    hpf_record *model = hpf_record_describe(how, record->bytes, true);
    model->array.is_template = record->array.is_template;
    /* A shape whose rows are much longer than the whole allocation does not fit, and is of no use. */
    if (!HPF_PROCESSES || model->array.size < record->reserved) {
        record->how = model->how;
        record->array.name = how->hpf_name;
        record->array.site = how->hpf_at;
        hpf_record_attach(record, model->target);
        hpf_record_attach(model, NULL);
        if (rows_agree(&record->array, &model->array))
            hpf_record_move(record, hpf_layout_retain(model->array.layout));
        else
            reshape(record, model);
    }
    hpf_record_destroy(model);
}
