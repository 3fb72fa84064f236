/* Descriptors of mapped arrays, and their local sections. */
#ifndef HPF_ARRAY_H
#define HPF_ARRAY_H

#include "comm/comm.h"
#include "layout/layout.h"
#include "process/process.h"
#include <hpf/mapping.h>
#include <sys/queue.h>

/* This process's elements. Owned element (p0, p1, ...), by hpf_dim_position, is at
 * origin + (p0 * strides[0] + p1 * strides[1] + ...) * element. The last stride is 1. Contiguous dimensions
 * have room for shadows at positions below 0 and from `owned` on. With processes off, the section is the
 * whole array as C lays it out, and positions are indices. */
typedef struct {
    char *origin;
    hpf_index strides[HPF_MAX_RANK];
    hpf_index owned[HPF_MAX_RANK]; /* all 0 if the process owns nothing */
    hpf_index shadow[HPF_MAX_RANK][2];
    void *storage; /* that `origin` points into, with processes on */
    size_t storage_size;
    size_t windowed; /* at most so many bytes of the shadows have been used by inspectors' windows */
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
    int copied_in;
    /* Both are the same on all processes. `id` is never reused. `version` advances at every possible write
     * and every remapping. Only acquire.c changes it, and the next two. */
    uint64_t id, version;
    bool is_blank;         /* nothing has been stored to the array, which therefore holds zeros */
    uint64_t stored_since; /* the revocation after which an accessor has last stored to it */
    /* What loop/ knows about the shadows of one version, and access/ about its cached lines. Both are freed
     * with free() when the array ends. */
    void *shadow_state;
    struct hpf_edition *edition;
    struct hpf_plain_copy *copy; /* at `address`; NULL until one is wanted */

    /* A layout that loops have wished for, and the nanoseconds that it would lately have saved them. */
    struct {
        hpf_index kind;
        double balance;
    } wish;

    /* Only array/ and mapping/ change the rest. */
    /* The directive in force. Its extents are the shape, which the layout's may exceed. Its tables and its
     * target may be gone, and are not read again. */
    hpf_mapping how;
    /* While the array is displaced, to suit its loops: the layout that its directive gives. Else NULL. */
    const hpf_layout *declared;
    size_t bytes;    /* that the program asked for */
    size_t reserved; /* addresses that belong to the array alone; 0 if they are ordinary memory */
    bool registered;
    bool allocated;           /* may be freed */
    bool doomed;              /* was freed while it was copied in */
    struct hpf_array *target; /* that it is aligned with, or NULL */
    size_t follower_count;    /* arrays whose target it is */
    struct hpf_rows *rows;    /* if it is allocated row by row */
    int row_rank;             /* the dimensions that no table of pointers spans; 0 if that is unknown */
    uint64_t family; /* shared by the arrays behind one table, as the levels of a hierarchy are; or 0 */
    int piece_rank;  /* the first dimensions, which only choose among what the program sees as several arrays
                      */
    HPF_VECTOR(size_t) starts; /* the offsets at which further mapped pointers lead into it */
    bool is_provisional;       /* hpf_map or hpf_complete may still give it another shape */
    TAILQ_ENTRY(hpf_array) by_age;
} hpf_array;

/* The layout that the program sees. */
static inline const hpf_layout *hpf_declared_layout(const hpf_array *array) {
    return array->declared ? array->declared : array->layout;
}

/* The array that holds the address or ends at it, or NULL. Any thread may call this. With processes off, an
 * end pointer finds nothing, since it may be the start of another object. */
hpf_array *hpf_array_find(const volatile void *address);

/* The array that a pointer subscripts. That pointer may stand a little before it, as for indices from 1. */
hpf_array *hpf_array_near(const volatile void *pointer);
/* The same, but NULL too for an array that is copied in. */
static inline hpf_array *hpf_array_find_mapped(const volatile void *pointer) {
    hpf_array *array = hpf_array_near(pointer);
    return array && array->copied_in == 0 ? array : NULL;
}

/* The number of the piece that starts at the address, or -1. Most arrays are one piece. */
static inline hpf_index hpf_piece_number(const hpf_array *array, const volatile void *address) {
    const size_t offset = (uintptr_t)address - (uintptr_t)array->address;
    if (offset == 0 || array->piece_rank == 0 || offset >= array->size)
        return offset == 0 ? 0 : -1;
    const size_t size = (size_t)hpf_layout_stride(array->layout, array->piece_rank - 1) * array->element;
    return offset % size == 0 ? (hpf_index)(offset / size) : -1;
}

/* Names one version of an array that may be gone by the time it is wanted. All zeros names none. */
typedef struct {
    const char *address;
    uint64_t id, version;
} hpf_stamp;

static inline hpf_stamp hpf_stamp_of(const hpf_array *array) {
    return array ? (hpf_stamp){array->address, array->id, array->version} : (hpf_stamp){0};
}

/* The array at whichever version, or NULL. */
hpf_array *hpf_stamp_find(hpf_stamp stamp);

/* Makes the stamp name the array as it is now. Returns whether it did already. */
static inline bool hpf_stamp_renew(hpf_stamp *stamp, const hpf_array *array) {
    const bool was_current = stamp->id == array->id && stamp->version == array->version;
    *stamp = hpf_stamp_of(array);
    return was_current;
}

/* Adds "'a[2][3]'", if the address lies in a mapped array. */
bool hpf_phrase_add_element(hpf_phrase *phrase, uintptr_t address);

/* The processors that layouts are made for. */
static inline int hpf_owner_count(void) { return HPF_PROCESSES ? hpf_process_count() : hpf_thread_count(); }

/* Holds the lock on the arrays until the end of the block, and then sets errno to `error`, which starts as
 * its present value. With processes off, any thread may free an array. */
#define HPF_LOCK_ARRAYS(error)                                                                               \
    int error __attribute__((cleanup(hpf_arrays_unlock), unused)) = hpf_arrays_lock()
int hpf_arrays_lock(void);
void hpf_arrays_unlock(const int *error);

/* Under that lock. The arrays in the order of their registration, which is the same on all processes. */
hpf_array *hpf_array_next(const hpf_array *array);
#define HPF_EACH_ARRAY(array) for (hpf_array *array = NULL; (array = hpf_array_next(array));)

/* Local, processes on. Widens the section's shadows to at least these widths, keeping the owned elements and
 * the shadows' contents, and without holding two copies of a large section. */
void hpf_array_grow_shadows(hpf_array *array, const hpf_index widths[][2]);
/* In step, for an array whose rows are not divided. Gives back the memory of the shadows. */
void hpf_array_clear_shadows(hpf_array *array);

/* With processes on, the addresses of mapped arrays have no more bits than this. */
enum { HPF_ADDRESS_BITS = 47 };

/* Collective, processes on. Chooses where the addresses of mapped arrays lie. */
void hpf_arena_start(void);
/* Local. Takes the memory from these whole pages of the array's own addresses. */
void hpf_arena_discard(const hpf_array *array, size_t offset, size_t size);

#endif
