/* malloc and its kin for mapped arrays. */
#include "access/access.h"
#include "base/hooks.h"
#include "mapping/mapping.h"
#include <hpf/callees.h>
#include <hpf/members.h>
#include <hpf/orders.h>
#include <malloc.h>

void *hpf_array_allocate(hpf_array *array, size_t alignment, bool zeroed) {
    array->allocated = true;
    if (HPF_PROCESSES)
        return hpf_array_place(array, alignment, true) ? array->address : NULL;
    void *memory = hpf_memory_create(alignment, array->bytes);
    if (!memory) {
        hpf_array_destroy(array);
        return NULL;
    }
    if (zeroed)
        hpf_memory_clear(memory, array->bytes);
    hpf_array_adopt(array, memory);
    return memory;
}

static void *allocate(const hpf_mapping *how, size_t alignment, size_t size, bool zeroed) {
    HPF_LOCK_ARRAYS(error);
    void *address = NULL;
    if (!hpf_is_hopeless(size) && !hpf_is_hopeless(alignment))
        address = hpf_array_allocate(hpf_array_describe(how, size, true), alignment, zeroed);
    if (!address)
        error = ENOMEM;
    return address;
}

void *hpf_malloc(const hpf_mapping *how, hpf_bytes size) {
    return hpf_in_step() ? allocate(how, 1, size, false) : malloc(size);
}

void *hpf_calloc(const hpf_mapping *how, hpf_bytes count, hpf_bytes size) {
    size_t total;
    if (!hpf_in_step())
        return calloc(count, size);
    return allocate(how, 1, __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, true);
}

/* What an invalid alignment does is left to the C library. */
void *hpf_aligned_alloc(const hpf_mapping *how, hpf_bytes alignment, hpf_bytes size) {
    if (!hpf_in_step() || !hpf_is_power_of_two(alignment))
        return aligned_alloc(alignment, size);
    return allocate(how, alignment, size, false);
}

int hpf_posix_memalign(const hpf_mapping *how, void **result, hpf_bytes alignment, hpf_bytes size) {
    if (!hpf_in_step() || !hpf_is_power_of_two(alignment) || alignment < sizeof(void *))
        return posix_memalign(result, alignment, size);
    void *address = allocate(how, alignment, size, false);
    if (!address)
        return ENOMEM;
    *result = address;
    return 0;
}

void hpf_array_free(hpf_array *array) {
    void *memory = HPF_PROCESSES ? NULL : array->address;
    hpf_array_destroy(array);
    free(memory);
}

/* The array of which the address is the allocation, or a live row; or NULL. */
static hpf_array *allocation_at(const void *address) {
    hpf_array *array = hpf_array_find(address);
    if (!array || !array->allocated)
        return NULL;
    return (array->rows ? hpf_row_size(array, address) > 0 : array->address == address) ? array : NULL;
}

int hpf_release(const void *address) {
    if (!hpf_array_find(address))
        return 0;
    hpf_require_in_step("freeing a mapped array");
    HPF_LOCK_ARRAYS(error);
    hpf_array *array = allocation_at(address);
    if (array && array->rows)
        hpf_row_free(array, address);
    else if (array)
        hpf_array_free(array);
    return array != NULL;
}

/* The C library would fault on an address in the arena. */
static void require_plain(const void *address, const char *function) {
    if (!HPF_PROCESSES || !HPF_IN_ARENA(address))
        return;
    const hpf_array *array = hpf_array_find(address);
    if (array)
        hpf_fail(&array->site, "'%s' got a pointer into '%s' that is not a live allocation", function,
                 array->name);
    hpf_fail(NULL, "'%s' got a pointer to a mapped array that no longer exists", function);
}

void hpf_free(void *address) {

    hpf_members_end(address);
    hpf_table_forget(address);
    if (hpf_release(address))
        return;
    require_plain(address, "free");
    HPF_HOOK(release_block, address, true);
    free(address);
}

static void *move_to_plain(void *old, size_t old_size, size_t size) {
    void *memory = malloc(size);
    if (memory) {
        hpf_memcpy(memory, old, hpf_least(old_size, size));
        hpf_release(old);
    }
    return memory;
}

void *hpf_disown(hpf_function callee, const volatile void *address) {
    void *const block = (void *)address;
    if (!hpf_array_find(block) || hpf_function_is_known(callee))
        return block;
    hpf_require_in_step("freeing a mapped array");
    HPF_LOCK_ARRAYS(error);
    hpf_array *array = allocation_at(block);
    if (!array)
        return block;
    if (!HPF_PROCESSES && !array->rows) {
        hpf_array_destroy(array);
        return block;
    }
    const size_t size = array->rows ? hpf_row_size(array, block) : array->bytes;
    void *plain = hpf_memcpy(hpf_resize(NULL, size + 1, 1), block, size);
    hpf_release(block);
    return plain;
}

static void *resize_row(const hpf_array *array, void *row, size_t size) {
    size_t row_size = hpf_row_size(array, row);
    if (size <= row_size)
        return row;
    if (HPF_PROCESSES)
        hpf_warn(&array->site,
                 "a row of '%s' is not distributed, since 'realloc' has made it longer; give the largest "
                 "extents in a 'shape' directive",
                 array->name);
    return move_to_plain(row, row_size, size);
}

static hpf_array *describe_resized(const hpf_array *old, size_t size) {
    hpf_mapping how = old->how;
    hpf_index extents[HPF_MAX_RANK];
    how.hpf_extents[0] = HPF_DERIVED;
    hpf_shape_fit(&how, size, extents);
    return hpf_array_create(&how, size, hpf_directive_resize(old, &how, extents), old->target);
}

/* Gives `fresh` its memory, with the contents of `memory`: plain, or the array `old`. */
static bool take_contents(hpf_array *fresh, hpf_array *old, void *memory) {
    if (HPF_PROCESSES) {
        if (!hpf_array_allocate(fresh, 1, false))
            return false;
        if (old) {
            hpf_array_copy_values(fresh, old);
        } else {
            hpf_range_write(fresh->address, memory, hpf_least(malloc_usable_size(memory), fresh->bytes));
            free(memory);
        }
        return true;
    }
    void *moved = realloc(memory, fresh->bytes);
    if (!moved) {
        hpf_array_destroy(fresh);
        return false;
    }
    if (old)
        hpf_array_unregister(old);
    fresh->allocated = true;
    hpf_memory_advise(moved, fresh->bytes);
    hpf_array_adopt(fresh, moved);
    return true;
}

static void succeed(hpf_array *fresh, hpf_array *old) {
    for (hpf_array *other = hpf_array_next(NULL); other && old->follower_count > 0;
         other = hpf_array_next(other))
        if (other->target == old)
            hpf_array_attach(other, fresh);
    hpf_array_destroy(old);
    hpf_array_lead(fresh);
}

/* `how` is NULL to keep the mapping. Aligned arrays and their targets grow one after the other, so here an
 * alignment may leave its target. */
static void *resize(const hpf_mapping *how, void *memory, size_t size) {
    hpf_array *old = allocation_at(memory);
    if (!old)
        require_plain(memory, "realloc");
    if (!old && !how)
        return realloc(memory, size);
    if (old && old->rows)
        return resize_row(old, memory, size);
    if (old && (old->copied_in > 0 || !hpf_in_step()))
        return move_to_plain(
            memory, hpf_least(old->bytes, HPF_PROCESSES ? SIZE_MAX : malloc_usable_size(memory)), size);
    hpf_array *fresh = how ? hpf_array_describe(how, size, false) : describe_resized(old, size);
    if (!take_contents(fresh, old, memory))
        return NULL;
    if (old)
        succeed(fresh, old);
    return fresh->address;
}

static void *reallocate(const hpf_mapping *how, void *memory, size_t size) {
    if (size == 0) { /* as glibc does */
        hpf_free(memory);
        return NULL;
    }
    hpf_require_in_step("resizing a mapped array");
    HPF_LOCK_ARRAYS(error);
    void *result = hpf_is_hopeless(size) ? NULL : resize(how, memory, size);
    if (!result)
        error = ENOMEM;
    return result;
}

void *hpf_realloc(void *memory, hpf_bytes size) {
    bool plain = HPF_PROCESSES ? !HPF_IN_ARENA(memory) : !hpf_array_find(memory);
    if (plain) {
        hpf_table_forget(memory);
        HPF_HOOK(release_block, memory, false);
    }
    return plain ? realloc(memory, size) : reallocate(NULL, memory, size);
}

void *hpf_realloc_as(const hpf_mapping *how, void *memory, hpf_bytes size) {
    if (!hpf_in_step())
        return hpf_realloc(memory, size);
    return memory ? reallocate(how, memory, size) : hpf_malloc(how, size);
}
