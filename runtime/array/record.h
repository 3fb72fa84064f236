/* What array/ knows about an array beyond its descriptor, and what its files ask of each other. */
#ifndef HPF_RECORD_H
#define HPF_RECORD_H

#include "array/array.h"
#include "process/process.h"
#include <hpf/mapping.h>

typedef struct hpf_record {
    hpf_array array;
    /* The directive in force. Its extents are the shape, which the layout's may exceed. Its tables and its
     * target may be gone, and are not read again. */
    hpf_mapping how;
    size_t bytes;    /* that the program asked for */
    size_t reserved; /* addresses that belong to the array alone; 0 if they are ordinary memory */
    bool registered;
    bool allocated; /* may be freed */
    bool doomed;    /* was freed during a loan */
    void *storage;  /* of the section */
    size_t storage_size;
    uint64_t blank_version;    /* the array holds only zeros while this is its version */
    struct hpf_record *target; /* that it is aligned with, or NULL */
    size_t follower_count;     /* arrays whose target it is */
    struct hpf_rows *rows;     /* if it is allocated row by row */
    struct hpf_record *previous, *next;
} hpf_record;

static inline bool hpf_in_step(void) { return hpf_thread_state() == HPF_IN_STEP; }
static inline size_t hpf_round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

/* registry.c */

/* Takes the lock that everything below needs until the end of the block, and then sets errno to `error`,
 * which starts as its present value. With processes off, any thread may free an array. */
#define HPF_LOCK_ARRAYS(error)                                                                               \
    int error __attribute__((cleanup(hpf_arrays_unlock), unused)) = hpf_arrays_lock()
int hpf_arrays_lock(void);
void hpf_arrays_unlock(const int *error);

static inline hpf_record *hpf_record_find(const volatile void *address) {
    return (hpf_record *)hpf_array_find(address);
}
/* The array that starts at the address, or NULL. */
hpf_record *hpf_record_at(const void *address);
/* The registered arrays are linked in the order of their registration. */
hpf_record *hpf_record_first(void);
/* Destroys the records that overlap the new one: their memory has gone without notice. */
void hpf_record_register(hpf_record *record);
/* Accepts a record that is not registered. */
void hpf_record_unregister(hpf_record *record);

/* arena.c */

/* Collective. Gives the record `size` or more addresses that hold no memory, and registers it. */
void hpf_arena_reserve(hpf_record *record, size_t size, size_t alignment);
void hpf_arena_release(hpf_record *record);

/* relocate.c */

/* Makes the relocations that have waited for an array which now has its address. */
void hpf_relocations_resume(void);

/* storage.c */

/* Zeroes private memory, and gives back its whole pages if it is large. */
void hpf_memory_clear(void *memory, size_t size);
/* Aligned memory that free() accepts, or NULL. */
void *hpf_memory_create(size_t alignment, size_t size);

/* section.c */

/* Local. Makes a zeroed section for the layout, and forgets the old one. Returns false for lack of memory. */
bool hpf_section_create(hpf_record *record);
/* The same, but stops the run. */
void hpf_section_require(hpf_record *record);
/* Local. Copies the owned elements from the whole array as C lays it out. */
void hpf_section_load(hpf_record *record, const void *image);

/* directive.c */

/* The size of a shape without derived extents. */
size_t hpf_shape_size(const hpf_mapping *how);
/* Derives the missing extent from `bytes`, and gives the extents that hold them all. */
void hpf_shape_fit(hpf_mapping *how, size_t bytes, hpf_index extents[]);
/* A reference to the layout that the directive gives to these extents. Stops the run if it is invalid; with
 * `strict`, also if the shape leaves the target, which may be NULL. */
const hpf_layout *hpf_directive_layout(const hpf_mapping *how, const hpf_index extents[],
                                       const hpf_record *target, bool strict);
/* The same for the array's own directive, whose tables are gone, with another first extent. */
const hpf_layout *hpf_directive_resize(const hpf_record *record, const hpf_mapping *how,
                                       const hpf_index extents[]);
/* The array or template that the directive aligns with, or NULL. */
hpf_record *hpf_directive_target(const hpf_mapping *how);

/* record.c */

/* A record with no address and no section yet. It takes over the reference to the layout. */
hpf_record *hpf_record_create(const hpf_mapping *how, size_t bytes, const hpf_layout *layout,
                              hpf_record *target);
/* The same, from a directive alone. */
hpf_record *hpf_record_describe(const hpf_mapping *how, size_t bytes, bool strict);
/* Processes off. The array is this ordinary memory. */
void hpf_record_adopt(hpf_record *record, const void *memory);
/* Collective, processes on. Gives the array its section and its addresses. If a process has no memory for
 * that, destroys the record and returns false, or stops the run unless it `may_fail`. */
bool hpf_record_place(hpf_record *record, size_t alignment, bool may_fail);
/* Leaves ordinary memory alone. */
void hpf_record_destroy(hpf_record *record);
/* Sets the target, which may be NULL; to NULL if the target follows the array. */
void hpf_record_attach(hpf_record *record, hpf_record *target);
/* The array's followers stay where they are, and from now on follow what it was aligned with. */
void hpf_record_dismiss_followers(hpf_record *record);

/* remap.c */

/* Collective, processes on. Copies the bytes that both arrays have into a new array. */
void hpf_record_copy(hpf_record *to, hpf_record *from);
/* Collective. Takes over the reference to a layout of the same extents, and moves the array and its
 * followers. */
void hpf_record_move(hpf_record *record, const hpf_layout *layout);
/* Collective. Moves the followers of an array whose layout has changed. */
void hpf_record_lead(hpf_record *record);
/* Collective. Gives the array the directive's mapping, and keeps its shape. */
void hpf_record_remap(hpf_record *record, const hpf_mapping *how);

/* allocate.c */

/* In step. Allocates the array that a new record describes; or destroys the record and returns NULL. */
void *hpf_record_allocate(hpf_record *record, size_t alignment, bool zeroed);
/* Ends an allocated array, memory and all. */
void hpf_record_free(hpf_record *record);

/* rows.c */

/* The size of the live row that starts at the address, or 0. */
size_t hpf_row_size(const hpf_record *record, const void *address);
/* Frees a live row, and the array with its last. */
void hpf_row_free(hpf_record *record, const void *address);

#endif
