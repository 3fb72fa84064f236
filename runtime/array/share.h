/* From a byte of a mapped array to its owner and to memory, with processes on.
 *
 * A process's share of an array is the bytes that it owns, in the order of their addresses and without gaps.
 * Any process can work out a position in any share; only the owner knows where its section keeps it. */
#ifndef HPF_ARRAY_SHARE_H
#define HPF_ARRAY_SHARE_H

#include "array/array.h"

#define HPF_ALL_BYTES ((hpf_range){0, HPF_INDEX_MAX})

/* A byte's place in memory, and how far contiguous bytes reach: `before` it, and `after` its start. */
typedef struct {
    char *memory;
    size_t before, after;
} hpf_reach;

static inline hpf_reach hpf_reach_limit(hpf_reach reach, size_t before, size_t after) {
    return (hpf_reach){reach.memory, hpf_least(reach.before, before), hpf_least(reach.after, after)};
}

/* The same for a byte's place in its owner's share. */
typedef struct {
    int owner;
    size_t position, before, after;
} hpf_stretch;

/* Gives the indices of the element that holds a byte, and returns the byte's offset within that. */
size_t hpf_offset_split(const hpf_array *array, size_t offset, hpf_index index[]);
hpf_stretch hpf_share_locate(const hpf_array *array, size_t offset);
size_t hpf_share_size(const hpf_array *array, int process);
/* How many of this process's bytes come before `offset`, which may be the array's size. */
size_t hpf_share_below(const hpf_array *array, size_t offset);

/* For a position in this process's share. */
hpf_reach hpf_share_reach(const hpf_array *array, size_t position);

typedef enum { HPF_FROM_SECTION, HPF_TO_SECTION } hpf_direction;
/* Copies between memory and this process's share, from a position in that on. */
void hpf_share_copy(const hpf_array *array, size_t position, hpf_direction way, const void *memory,
                    size_t size);
/* Copies this process's bytes among the array's [offset, offset + size), to or from their places in an image
 * of that range, and skips the others. */
void hpf_image_copy(const hpf_array *array, size_t offset, hpf_direction way, const void *image, size_t size);

/* Collective; see gather.c. Copies the stretches of `size` bytes at these offsets, as far as the array has
 * them, to `image`, one after another, with one collective. */
void hpf_shares_gather(const hpf_array *array, const size_t offsets[], size_t count, size_t size, char *image,
                       bool everywhere);
/* The same for one range of any size. Unless `everywhere`, only process 0 gets the bytes, and needs room for
 * them. */
void hpf_shares_read(const hpf_array *array, size_t offset, char *to, size_t size, bool everywhere);

#endif
