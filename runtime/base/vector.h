/* Arrays that grow. The macros take a pointer to one, and all but HPF_SORT and HPF_EACH evaluate each
 * argument once. Whatever adds items may move the earlier ones. */
#ifndef HPF_BASE_VECTOR_H
#define HPF_BASE_VECTOR_H

#include "base/base.h"

/* All zeros is the empty vector. */
#define HPF_VECTOR(type)                                                                                     \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

typedef HPF_VECTOR(char) hpf_buffer;

void *hpf_vector_grow(void *items, size_t *capacity, size_t wanted, size_t size);

static inline void *hpf_vector_room(void *items, size_t *capacity, size_t wanted, size_t size) {
    return wanted > *capacity ? hpf_vector_grow(items, capacity, wanted, size) : items;
}

/* Makes room for so many items in all, and gives the first. */
#define HPF_RESERVE(vector, wanted)                                                                          \
    (__extension__({                                                                                         \
        __auto_type reserved = (vector);                                                                     \
        reserved->items =                                                                                    \
            hpf_vector_room(reserved->items, &reserved->capacity, wanted, sizeof *reserved->items);          \
    }))

/* Adds so many undefined items, and gives the first of them. */
#define HPF_EXTEND(vector, more)                                                                             \
    (__extension__({                                                                                         \
        __auto_type extended = (vector);                                                                     \
        const size_t old_count = extended->count;                                                            \
        HPF_RESERVE(extended, extended->count += (more)) + old_count;                                        \
    }))

/* Adds a value at the end, and gives its place. */
#define HPF_PUSH(vector, ...)                                                                                \
    (__extension__({                                                                                         \
        __typeof__(*(vector)->items) pushed = (__VA_ARGS__), *slot_of_pushed = HPF_EXTEND(vector, 1);        \
        *slot_of_pushed = pushed;                                                                            \
        slot_of_pushed;                                                                                      \
    }))

/* Puts `added` undefined items in the place of `removed` ones from number `first` on, and gives the first. */
#define HPF_SPLICE(vector, first, removed, added)                                                            \
    (__extension__({                                                                                         \
        __auto_type spliced = (vector);                                                                      \
        const size_t head = (first), gone = (removed), come = (added), tail = spliced->count - head - gone;  \
        __auto_type gap = HPF_RESERVE(spliced, (spliced->count += come - gone) + 1) + head;                  \
        memmove(gap + come, gap + gone, tail * sizeof *gap);                                                 \
        gap;                                                                                                 \
    }))

/* Adds zeroed items until there are at least so many, and gives the first of all. */
#define HPF_COVER(vector, least)                                                                             \
    (__extension__({                                                                                         \
        __auto_type covered = (vector);                                                                      \
        for (const size_t needed = (size_t)(least); covered->count < needed;)                                \
            memset(HPF_EXTEND(covered, 1), 0, sizeof *covered->items);                                       \
        covered->items;                                                                                      \
    }))

/* Sorts items whose first member is their key, a signed word. Items that are in order cost one pass. */
#define HPF_SORT(vector) hpf_vector_sort((vector)->items, (vector)->count, sizeof *(vector)->items)
void hpf_vector_sort(void *items, size_t count, size_t size);

/* Leaves the empty vector. */
#define HPF_FREE(vector)                                                                                     \
    (__extension__({                                                                                         \
        __auto_type freed = (vector);                                                                        \
        free((void *)freed->items);                                                                          \
        freed->items = NULL;                                                                                 \
        freed->count = freed->capacity = 0;                                                                  \
    }))

/* A loop in which `item` points to each in turn. */
#define HPF_EACH(item, vector)                                                                               \
    for (__auto_type item = (vector)->items;                                                                 \
         (uintptr_t)item - (uintptr_t)(vector)->items < (vector)->count * sizeof *item; item++)

static inline void hpf_buffer_append(hpf_buffer *buffer, const void *bytes, size_t size) {
    if (size > 0)
        memcpy(HPF_EXTEND(buffer, size), bytes, size);
}

/* Appends text, with a null after it that does not count. Returns the buffer's whole text. */
char *hpf_buffer_print(hpf_buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool hpf_buffers_are_equal(const hpf_buffer *one, const hpf_buffer *other) {
    return one->count == other->count &&
           (one->count == 0 || memcmp(one->items, other->items, one->count) == 0);
}

/* Room for so many bytes on cache lines of their own. The contents are lost if the buffer has to grow. */
static inline void *hpf_buffer_aligned(hpf_buffer *buffer, size_t size) {
    if (size > buffer->capacity) {
        free(buffer->items);
        *buffer = (hpf_buffer){hpf_aligned_memory(size), 0, size};
    }
    return buffer->items;
}

#endif
