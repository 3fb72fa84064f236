/* What the files that carry out directives and allocations ask of each other. */
#ifndef HPF_RUNTIME_MAPPING_H
#define HPF_RUNTIME_MAPPING_H

#include "array/create.h"
#include <hpf/orders.h>

/* declare.c */

void hpf_arrays_unload(hpf_module library);

/* relocate.c */

/* Makes the relocations that have waited for an array which now has its address. */
void hpf_relocations_resume(void);

/* directive.c */

/* The size of a shape without derived extents. */
size_t hpf_shape_size(const hpf_mapping *how);
/* Whether all extents are known, but perhaps a vector's first, and so many bytes hold them. */
bool hpf_shape_fits(const hpf_mapping *how, size_t bytes);
/* Derives the missing extent from `bytes`, and gives the extents that hold them all. */
void hpf_shape_fit(hpf_mapping *how, size_t bytes, hpf_index extents[]);
/* A reference to the layout that the directive gives to these extents. Stops the run if it is invalid; with
 * `strict`, also if the shape leaves the target, which may be NULL. */
const hpf_layout *hpf_directive_layout(const hpf_mapping *how, const hpf_index extents[],
                                       const hpf_array *target, bool strict);
/* The same for the array's own directive, whose tables are gone, with another first extent. */
const hpf_layout *hpf_directive_resize(const hpf_array *array, const hpf_mapping *how,
                                       const hpf_index extents[]);
/* The array or template that the directive aligns with, or NULL. */
hpf_array *hpf_directive_target(const hpf_mapping *how);
/* An array as hpf_array_create makes, from a directive alone. */
hpf_array *hpf_array_describe(const hpf_mapping *how, size_t bytes, bool strict);

/* remap.c */

/* Collective, processes on. Copies the bytes that both arrays have into a new array. */
void hpf_array_copy_values(hpf_array *to, hpf_array *from);
/* Collective. Takes over the reference to a layout of the same extents, and moves the array and its
 * followers. */
void hpf_array_move(hpf_array *array, const hpf_layout *layout);
/* Collective. The same for the array alone, and behind the program's back. The second undoes that, if need
 * be. */
void hpf_array_displace(hpf_array *array, const hpf_layout *layout);
void hpf_array_restore(hpf_array *array);
/* Collective. Moves the followers of an array whose layout has changed. */
void hpf_array_lead(hpf_array *array);
/* Collective. Gives the array the directive's mapping, and keeps its shape. */
void hpf_array_remap(hpf_array *array, const hpf_mapping *how);

/* Collective. Gives the array the shape and the mapping of a model without memory, and destroys that. */
void hpf_array_become(hpf_array *array, hpf_array *model);

/* allocate.c */

/* No machine has that much memory, so the plain program's allocation fails too. */
static inline bool hpf_is_hopeless(size_t size) { return size > HPF_ARENA_SIZE / 2; }
static inline bool hpf_is_power_of_two(size_t number) { return number != 0 && (number & (number - 1)) == 0; }

/* In step. Gives a new array its memory; or destroys it and returns NULL. */
void *hpf_array_allocate(hpf_array *array, size_t alignment, bool zeroed);
/* Ends an allocated array, memory and all. */
void hpf_array_free(hpf_array *array);

/* The rest serves orders, in step and under the lock. An allocation is made once for each index of the first
 * `span` dimensions. */

/* A hierarchy halves its sizes, so it has no more levels. */
enum { HPF_MOST_LEVELS = 64 };

/* orders.c */

/* A block that is an array by itself. */
void *hpf_allocate_block(const hpf_order *order, size_t alignment, size_t size, bool zeroed);

/* tables.c */

typedef struct {
    uint64_t id;
    HPF_VECTOR(hpf_stamp) arrays; /* those of several rows, the oldest first */
} hpf_family;

/* Where in its array a row or a table belongs. */
typedef struct {
    hpf_family *family;
    hpf_index index[HPF_MAX_RANK], extents[HPF_MAX_RANK];
} hpf_position;

void *hpf_table_allocate(const hpf_order *order, int span, size_t alignment, size_t size);
/* Notes a first table that came from elsewhere, if the shape tells its length. */
void hpf_table_adopt(const hpf_order *order);
/* Any thread may call this, for any memory that is freed. */
void hpf_table_forget(const void *address);
/* Returns false if no table is known that the allocation is for. */
bool hpf_position_find(const hpf_order *order, int span, hpf_position *at);

/* rows.c */

void *hpf_plain_zeros(size_t alignment, size_t size);
void *hpf_row_allocate(const hpf_order *order, int span, size_t alignment, size_t size);
int hpf_rows_span(const hpf_array *array);

/* The size of the live row that starts at the address, or 0. */
size_t hpf_row_size(const hpf_array *array, const void *address);
/* Frees a live row, and the array with its last. */
void hpf_row_free(hpf_array *array, const void *address);

#endif
