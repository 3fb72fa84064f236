/* Static pointers into static arrays. They are initialized before any array has an address, so they start out
 * relative to a placeholder. */
#include "mapping/mapping.h"

/* A pointer may lie this far outside its array, as for indices that start at 1. */
static const size_t margin = (size_t)1 << 32;

typedef struct {
    char *object;
    size_t size;
    uintptr_t placeholder;
    void *const *address;
} relocation;

/* For arrays that a later file defines. */
static HPF_VECTOR(relocation) waiting;

static void apply(const relocation *wanted) {
    const hpf_array *array = hpf_array_find(*wanted->address);
    const size_t reach = (array ? array->size : 0) + 2 * margin;
    /* In a packed struct, a pointer may lie at any offset. */
    for (size_t offset = 0; offset + sizeof(char *) <= wanted->size; offset++) {
        uintptr_t value;
        memcpy(&value, wanted->object + offset, sizeof value);
        if (value - (wanted->placeholder - margin) <= reach) {
            value += (uintptr_t)*wanted->address - wanted->placeholder;
            memcpy(wanted->object + offset, &value, sizeof value);
        }
    }
}

void hpf_relocate(const void *object, hpf_bytes size, hpf_bytes placeholder, void *const *address) {
    HPF_LOCK_ARRAYS(error);
    HPF_PUSH(&waiting, (relocation){(char *)object, size, placeholder, address});
    if (*address)
        apply(&waiting.items[--waiting.count]);
}

void hpf_relocations_resume(void) {
    for (size_t k = waiting.count; k-- > 0;)
        if (*waiting.items[k].address) {
            apply(&waiting.items[k]);
            HPF_SPLICE(&waiting, k, 1, 0);
        }
}
