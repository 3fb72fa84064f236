/* Descriptors of mapped arrays, and their local sections. */
#ifndef HPF_ARRAY_H
#define HPF_ARRAY_H

#include "layout/layout.h"
#include <stdint.h>

/* This process's elements. Owned element (p0, p1, ...), by hpf_dim_position, is at
 * origin + (p0 * strides[0] + p1 * strides[1] + ...) * element. The last stride is 1. Contiguous dimensions
 * have room for shadows at positions below 0 and from `owned` on. With processes off, the section is the
 * whole array as C lays it out, and positions are indices. */
typedef struct {
    char *origin;
    hpf_index strides[HPF_MAX_RANK];
    hpf_index owned[HPF_MAX_RANK]; /* all 0 if the process owns nothing */
    hpf_index shadow[HPF_MAX_RANK][2];
    uint64_t id; /* new whenever `origin` or a stride changes; local to this process */
} hpf_section;

typedef struct hpf_array {
    char *address;
    size_t size; /* in bytes: the product of the layout's extents and `element` */
    size_t element;
    const char *name;
    hpf_site site;
    const hpf_layout *layout; /* over processes if they are on, else over threads */
    hpf_section section;
    bool is_template;
    /* While positive, the array is replicated at `address` for a foreign function and counts as plain
     * memory; the section is out of date. */
    int loans;
    /* Both are the same on all processes. `id` is never reused. `version` advances at every possible write
     * and every remapping. */
    uint64_t id, version;
    /* What loop/ knows about valid shadows; freed with free() when the array is remapped or destroyed. */
    void *shadow_state;
    struct hpf_plain_copy *copy; /* at `address`; NULL until one is wanted */
} hpf_array;

/* The array that holds the address or ends at it, or NULL. Any thread may call this. With processes off, an
 * end pointer finds nothing, since it may be the start of another object. */
hpf_array *hpf_array_find(const volatile void *address);

/* Calls `visit` for every array, in the same order on all processes. */
void hpf_arrays_visit(void (*visit)(hpf_array *array, void *context), void *context);

/* Local, processes on. Widens the section's shadows to at least these widths, keeping the owned elements and
 * the shadows' contents, and without holding two copies of a large section. */
void hpf_array_grow_shadows(hpf_array *array, const hpf_index widths[][2]);

/* Zeroed memory for sections and large buffers: aligned, untouched, and on huge pages where that pays.
 * Returns NULL on failure. */
void *hpf_storage_create(size_t size);
/* Gives back memory from the front of storage: its bytes before `to` will not be used again. `from` is the
 * `to` of the previous call, or 0. */
void hpf_storage_discard(void *storage, size_t from, size_t to);
void hpf_storage_destroy(void *storage, size_t size);

size_t hpf_page_size(void);
/* Asks for huge pages if the memory is large. */
void hpf_memory_advise(const void *memory, size_t size);

/* Whether nothing has been stored to the array, which therefore holds zeros. */
bool hpf_array_is_blank(const hpf_array *array);

/* With processes on, the addresses of mapped arrays have no more bits than this. */
enum { HPF_ADDRESS_BITS = 47 };

/* Collective, processes on. Chooses where the addresses of mapped arrays lie. */
void hpf_arena_start(void);
/* Local. Takes the memory from these whole pages of the array's own addresses. */
void hpf_arena_discard(const hpf_array *array, size_t offset, size_t size);

#endif
