/* From a byte of a mapped array to its owner and to memory, with processes on.
 *
 * A process's share of an array is the bytes that it owns, in the order of their addresses and without gaps.
 * Any process can work out a position in any share; only the owner knows where its section keeps it. */
#ifndef HPF_ACCESS_SHARE_H
#define HPF_ACCESS_SHARE_H

#include "array/array.h"

static inline size_t hpf_least(size_t a, size_t b) { return a < b ? a : b; }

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

hpf_stretch hpf_share_locate(const hpf_array *array, size_t offset);
size_t hpf_share_size(const hpf_array *array, int process);
/* How many of this process's bytes come before `offset`, which may be the array's size. */
size_t hpf_share_below(const hpf_array *array, size_t offset);

/* These take positions in this process's share. */
hpf_reach hpf_share_reach(const hpf_array *array, size_t position);
void hpf_share_read(const hpf_array *array, size_t position, void *to, size_t size);
void hpf_share_write(const hpf_array *array, size_t position, const void *from, size_t size);

/* These copy this process's bytes among the array's [offset, offset + size), to or from their places in an
 * image of that range, and skip the others. */
void hpf_share_export(const hpf_array *array, size_t offset, void *image, size_t size);
void hpf_share_import(const hpf_array *array, size_t offset, const void *image, size_t size);

#endif
