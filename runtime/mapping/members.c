/* The lives of mapped arrays that are members of structs. */
#include "access/access.h"
#include "array/acquire.h"
#include "base/hash.h"
#include "mapping/mapping.h"
#include <hpf/members.h>

typedef struct {
    char *image;
    hpf_stamp array;
} member;

static hpf_hash by_owner;

void hpf_member_create(const hpf_mapping *how, void *image, int state, void *owner) {
    if (!hpf_in_step())
        return;
    HPF_LOCK_ARRAYS(error);
    /* Several files may define a static struct tentatively. */
    if (!owner && (HPF_PROCESSES ? hpf_member_address(image) != image : hpf_array_at(image) != NULL))
        return;
    void *address = NULL;
    hpf_declare_static(how, image, state, &address);
    const uintptr_t words[] = {(uintptr_t)address, HPF_SEAL(image, address)};
    if (HPF_PROCESSES)
        memcpy(image, words, sizeof words);
    const member created = {image, hpf_stamp_of(hpf_array_at(address))};
    hpf_hash_add(&by_owner, (uintptr_t)owner, hpf_duplicate(&created, sizeof created));
}

void hpf_members_end(void *owner) {
    for (hpf_hash_entry *entry;
         owner && hpf_in_step() && (entry = hpf_hash_next(&by_owner, (uintptr_t)owner, NULL));) {
        HPF_LOCK_ARRAYS(error);
        member *ended = entry->value;
        hpf_hash_erase(&by_owner, entry);
        hpf_array *array = hpf_stamp_find(ended->array);
        /* After a jump out of its scope, the memory may be another object's. */
        if (HPF_PROCESSES && hpf_member_address(ended->image) == ended->array.address)
            memset(ended->image, 0, 2 * sizeof(uintptr_t));
        if (array)
            hpf_array_destroy(array);
        free(ended);
    }
}

static const member *first_member_in(const char *begin, const char *end) {
    const member *first = NULL;
    for (size_t slot = 0; slot < by_owner.capacity; slot++) {
        const member *each = by_owner.entries[slot].value;
        if (each && each->image >= begin && each->image < (first ? first->image : end) &&
            hpf_member_address(each->image) == each->array.address)
            first = each;
    }
    return first;
}

void *hpf_structs_set(void *first, int byte, hpf_bytes size) {
    char *done = first, *const end = done + size;
    for (const member *next; HPF_PROCESSES && (next = first_member_in(done, end));) {
        const hpf_array *array = hpf_stamp_find(next->array);
        const size_t length = hpf_least(array->bytes, (size_t)(end - next->image));
        memset(done, byte, (size_t)(next->image - done));
        if (byte != 0 || !array->is_blank || !hpf_in_step())
            hpf_memset(array->address, byte, length);
        done = next->image + length;
    }
    memset(done, byte, (size_t)(end - done));
    return first;
}

void hpf_require_members_known(hpf_function callee, const char *name, const char *file, int line) {
    if (!hpf_function_is_known(callee))
        hpf_fail(&((hpf_site){file, line}),
                 "this function was not compiled by hpfcc, so it cannot take a struct with the mapped member "
                 "'%s'; "
                 "pass the member itself",
                 name);
}
