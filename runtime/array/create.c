/* The life of an array's descriptor, and the ties of aligned arrays to their targets. */
#include "array/create.h"
#include "array/acquire.h"
#include "array/copy.h"

/* Up to this size, an allocation does not ask whether it failed elsewhere: a failure stops the run. */
enum { TINY = 1 << 20 };

static size_t doomed_count;

static void destroy_doomed(void) {
    for (hpf_array *array = hpf_array_next(NULL), *next; doomed_count > 0 && array; array = next) {
        next = hpf_array_next(array);
        if (array->doomed && array->copied_in == 0) {
            doomed_count--;
            hpf_array_destroy(array);
        }
    }
}

hpf_array *hpf_array_create(const hpf_mapping *how, size_t bytes, const hpf_layout *layout,
                            hpf_array *target) {
    static uint64_t last_id;
    hpf_array *array = hpf_new(1, sizeof *array);
    array->how = *how;
    array->bytes = bytes;
    array->id = ++last_id;
    array->is_blank = true;
    array->is_provisional = how->hpf_kind == HPF_PENDING;
    array->name = how->hpf_name;
    array->site = how->hpf_at;
    array->layout = layout;
    array->size = array->element = how->hpf_element;
    for (int dim = 0; dim < layout->rank; dim++)
        array->size *= (size_t)layout->dims[dim].extent;
    hpf_array_attach(array, target);
    return array;
}

void hpf_array_adopt(hpf_array *array, const void *memory) {
    array->address = (char *)memory;
    hpf_section_require(array);
    hpf_array_register(array);
}

bool hpf_array_place(hpf_array *array, size_t alignment, bool may_fail) {
    destroy_doomed();
    size_t size = array->size;
    if (may_fail && size > TINY) {
        bool failed = !hpf_section_create(array);
        hpf_all_or(&failed, sizeof failed);
        if (failed) {
            hpf_array_destroy(array);
            return false;
        }
    } else {
        hpf_section_require(array);
    }
    /* The shape that comes later may round the size up to whole rows, at the same address. */
    hpf_arena_reserve(array, array->is_provisional ? 2 * size : size, alignment);
    hpf_holds_adopt(array);
    return true;
}

void hpf_array_destroy(hpf_array *array) {
    hpf_array_dismiss_followers(array);
    hpf_array_attach(array, NULL);
    if (array->copied_in > 0) { /* a hold still has the descriptor */
        array->doomed = true;
        array->allocated = false;
        doomed_count++;
        return;
    }
    hpf_revoke_bytes();
    hpf_copy_destroy(array);
    hpf_array_unregister(array);
    if (array->reserved)
        hpf_arena_release(array);
    hpf_storage_destroy(array->section.storage, array->section.storage_size);
    hpf_layout_release(array->layout);
    hpf_layout_release(array->declared);
    free(array->shadow_state);
    free(array->edition);
    free(array->rows);
    HPF_FREE(&array->starts);
    free(array);
}

void hpf_array_attach(hpf_array *array, hpf_array *target) {
    for (const hpf_array *above = target; above; above = above->target)
        if (above == array)
            target = NULL;
    if (array->target)
        array->target->follower_count--;
    array->target = target;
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

static void hand_over(hpf_array *follower, const hpf_array *array) {
    bool composes = array->target && follower->how.hpf_target_rank == array->how.hpf_rank;
    hpf_array_attach(follower, composes ? array->target : NULL);
    if (!composes)
        return;
    hpf_mapping before = follower->how;
    follower->how.hpf_target_rank = array->how.hpf_target_rank;
    for (int i = 0; i < array->how.hpf_target_rank; i++)
        follower->how.hpf_alignments[i] = compose(array->how.hpf_alignments[i], before.hpf_alignments);
}

void hpf_array_dismiss_followers(hpf_array *array) {
    for (hpf_array *other = hpf_array_next(NULL); other && array->follower_count > 0;
         other = hpf_array_next(other))
        if (other->target == array)
            hand_over(other, array);
}
