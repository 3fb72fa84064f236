/* One thread's partial results for a stretch of a reduction array, in memory of their own that never moves.
 *
 * The stretch may reach beyond the array. But a cell that differs from the identity was updated, so its
 * element exists, and so do all between two such. */
#ifndef HPF_ACCESS_DENSE_H
#define HPF_ACCESS_DENSE_H

#include "access/log.h"
#include <hpf/loop.h>

/* The most bytes that a copy has, unless its thread has so many iterations that sparse cells would take more.
 */
enum { HPF_DENSE_LIMIT = 64 << 20 };

/* The addresses [begin, end) of some elements; empty when begin >= end. */
typedef struct {
    uintptr_t begin, end;
} hpf_addresses;

static inline bool hpf_addresses_are_empty(hpf_addresses range) { return range.begin >= range.end; }

static inline size_t hpf_addresses_size(hpf_addresses range) {
    return hpf_addresses_are_empty(range) ? 0 : range.end - range.begin;
}

static inline hpf_addresses hpf_addresses_hull(hpf_addresses one, hpf_addresses other) {
    if (hpf_addresses_are_empty(one) || hpf_addresses_are_empty(other))
        return hpf_addresses_are_empty(one) ? other : one;
    return (hpf_addresses){one.begin < other.begin ? one.begin : other.begin,
                           one.end > other.end ? one.end : other.end};
}

/* All zeros is an empty copy. */
typedef struct {
    hpf_dense way;
    char *room;   /* reserved addresses, which outlast a loop */
    size_t limit; /* what they were reserved for */
    size_t peak;  /* the largest size since they were reserved */
} hpf_dense_copy;

static inline hpf_addresses hpf_dense_addresses(const hpf_dense_copy *copy) {
    return (hpf_addresses){copy->way.hpf_begin, copy->way.hpf_begin + copy->way.hpf_size};
}

static inline char *hpf_dense_cell(const hpf_dense_copy *copy, uintptr_t address) {
    return (char *)(address + copy->way.hpf_shift);
}

/* Returns false if the system has no room. Only an empty copy may get a greater limit. */
bool hpf_dense_reserve(hpf_dense_copy *copy, size_t limit);
/* After hpf_dense_reserve. Adds cells that hold the identity, until the copy covers `range`. It must have
 * stayed within its limit until it was last trimmed, and may then grow to that size again. */
void hpf_dense_cover(hpf_dense_copy *copy, const hpf_root *root, hpf_addresses range);
/* Drops the cells at both ends that hold the identity. */
void hpf_dense_trim(hpf_dense_copy *copy, const hpf_root *root);
/* Moves cells from the front of the copy to the log, with their offsets from `base` as places, until the log
 * has `quota` bytes. Long stretches of the identity are left out. Returns whether any cells are left. */
bool hpf_dense_pack(hpf_dense_copy *copy, const hpf_root *root, uintptr_t base, hpf_log *log, size_t quota);
/* Empties the copy. Unless it was large, it keeps its memory for the next loop. */
void hpf_dense_clear(hpf_dense_copy *copy);

#endif
