/* The life of an array's record, and the links from aligned arrays to their targets. */
#include "array/record.h"
#include "access/access.h"
#include "copy/hold.h"
#include "transport/transport.h"
#include <stdlib.h>

/* Up to this size, an allocation does not ask whether it failed elsewhere: a failure stops the run. */
enum { TINY = 1 << 20 };

static size_t doomed_count;

static void destroy_doomed(void) {
    for (hpf_record *record = hpf_record_first(), *next; doomed_count > 0 && record; record = next) {
        next = record->next;
        if (record->doomed && record->array.loans == 0) {
            doomed_count--;
            hpf_record_destroy(record);
        }
    }
}

bool hpf_array_is_blank(const hpf_array *array) {
    return array->version == ((const hpf_record *)array)->blank_version;
}

hpf_record *hpf_record_create(const hpf_mapping *how, size_t bytes, const hpf_layout *layout,
                              hpf_record *target) {
    static uint64_t last_id;
    hpf_record *record = hpf_new(1, sizeof *record);
    record->how = *how;
    record->bytes = bytes;
    hpf_array *array = &record->array;
    array->id = ++last_id;
    array->name = how->hpf_name;
    array->site = how->hpf_at;
    array->layout = layout;
    array->size = array->element = how->hpf_element;
    for (int dim = 0; dim < layout->rank; dim++)
        array->size *= (size_t)layout->dims[dim].extent;
    hpf_record_attach(record, target);
    return record;
}

hpf_record *hpf_record_describe(const hpf_mapping *how, size_t bytes, bool strict) {
    hpf_mapping fitted = *how;
    hpf_index extents[HPF_MAX_RANK];
    hpf_shape_fit(&fitted, bytes, extents);
    hpf_record *target = hpf_directive_target(how);
    return hpf_record_create(&fitted, bytes, hpf_directive_layout(&fitted, extents, target, strict), target);
}

void hpf_record_adopt(hpf_record *record, const void *memory) {
    record->array.address = (char *)memory;
    hpf_section_require(record);
    hpf_record_register(record);
}

bool hpf_record_place(hpf_record *record, size_t alignment, bool may_fail) {
    destroy_doomed();
    size_t size = record->array.size;
    if (may_fail && size > TINY) {
        bool failed = !hpf_section_create(record);
        hpf_all_or(&failed, sizeof failed);
        if (failed) {
            hpf_record_destroy(record);
            return false;
        }
    } else {
        hpf_section_require(record);
    }
    /* The shape that comes later may round the size up to whole rows, at the same address. */
    hpf_arena_reserve(record, record->how.hpf_kind == HPF_PENDING ? 2 * size : size, alignment);
    hpf_holds_adopt(&record->array);
    return true;
}

void hpf_record_destroy(hpf_record *record) {
    hpf_record_dismiss_followers(record);
    hpf_record_attach(record, NULL);
    if (record->array.loans > 0) { /* the lender still holds the descriptor */
        record->doomed = true;
        record->allocated = false;
        doomed_count++;
        return;
    }
    if (HPF_PROCESSES)
        hpf_access_forget();
    hpf_copy_destroy(&record->array);
    hpf_record_unregister(record);
    if (record->reserved)
        hpf_arena_release(record);
    hpf_storage_destroy(record->storage, record->storage_size);
    hpf_layout_release(record->array.layout);
    free(record->array.shadow_state);
    free(record->rows);
    free(record);
}

void hpf_record_attach(hpf_record *record, hpf_record *target) {
    for (const hpf_record *above = target; above; above = above->target)
        if (above == record)
            target = NULL;
    if (record->target)
        record->target->follower_count--;
    record->target = target;
    if (target)
        target->follower_count++;
}

/* `outer` subscripts a target by the indices of an array, which `inner` subscripts in turn. Any owner will do
 * for what overflows, so the arithmetic wraps. */
static hpf_alignment compose(hpf_alignment outer, const hpf_alignment inner[]) {
    if (outer.hpf_dim < 0)
        return outer;
    hpf_alignment through = inner[outer.hpf_dim];
    size_t scale = (size_t)outer.hpf_scale;
    return (hpf_alignment){through.hpf_dim, (hpf_index)(scale * (size_t)through.hpf_scale),
                           (hpf_index)(scale * (size_t)through.hpf_offset + (size_t)outer.hpf_offset)};
}

static void hand_over(hpf_record *follower, const hpf_record *record) {
    bool composes = record->target && follower->how.hpf_target_rank == record->how.hpf_rank;
    hpf_record_attach(follower, composes ? record->target : NULL);
    if (!composes)
        return;
    hpf_mapping before = follower->how;
    follower->how.hpf_target_rank = record->how.hpf_target_rank;
    for (int i = 0; i < record->how.hpf_target_rank; i++)
        follower->how.hpf_alignments[i] = compose(record->how.hpf_alignments[i], before.hpf_alignments);
}

void hpf_record_dismiss_followers(hpf_record *record) {
    for (hpf_record *other = hpf_record_first(); other && record->follower_count > 0; other = other->next)
        if (other->target == record)
            hand_over(other, record);
}
