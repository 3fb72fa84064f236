/* Creating and destroying arrays, for the files of array/ and mapping/. */
#ifndef HPF_ARRAY_CREATE_H
#define HPF_ARRAY_CREATE_H

#include "array/array.h"

/* registry.c. Everything below needs HPF_LOCK_ARRAYS. */

/* The array that starts at the address, or NULL. */
hpf_array *hpf_array_at(const void *address);
/* Destroys the arrays that overlap the new one: their memory has gone without notice. */
void hpf_array_register(hpf_array *array);
/* Accepts an array that is not registered. */
void hpf_array_unregister(hpf_array *array);

/* arena.c */

/* Collective. Gives the array `size` or more addresses that hold no memory, and registers it. */
void hpf_arena_reserve(hpf_array *array, size_t size, size_t alignment);
void hpf_arena_release(hpf_array *array);

/* vacancy.c */

/* Collective. The longest range of addresses that exists and is free in every process, between multiples of 4
 * GiB. Stops the run if there is none. */
hpf_range hpf_vacancy_find(void);

/* section.c */

/* Local. Makes a zeroed section for the layout, and forgets the old one. Returns false for lack of memory. */
bool hpf_section_create(hpf_array *array);
/* The same, but stops the run. */
void hpf_section_require(hpf_array *array);
/* Takes over the storage of a section that an array has moved out of. */
void hpf_section_retire(const hpf_section *section);
/* Local. Copies the owned elements from the whole array as C lays it out. */
void hpf_section_load(hpf_array *array, const void *image);

/* create.c */

/* An array with no address and no section yet. It takes over the reference to the layout. */
hpf_array *hpf_array_create(const hpf_mapping *how, size_t bytes, const hpf_layout *layout,
                            hpf_array *target);
/* Processes off. The array is this ordinary memory. */
void hpf_array_adopt(hpf_array *array, const void *memory);
/* Collective, processes on. Gives the array its section and its addresses. If a process has no memory for
 * that, destroys the array and returns false, or stops the run unless it `may_fail`. */
bool hpf_array_place(hpf_array *array, size_t alignment, bool may_fail);
/* Leaves ordinary memory alone. */
void hpf_array_destroy(hpf_array *array);
/* Sets the target, which may be NULL; to NULL if the target follows the array. */
void hpf_array_attach(hpf_array *array, hpf_array *target);
/* The array's followers stay where they are, and from now on follow what it was aligned with. */
void hpf_array_dismiss_followers(hpf_array *array);

#endif
