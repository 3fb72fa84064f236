/* A bounded cache of lines of mapped data, and how far to read ahead on a miss.
 *
 * A hit changes nothing, and a full cache is emptied. So the contents follow from the sequence of misses
 * alone, and processes that run in step miss together, whichever shortcuts each of them has. */
#ifndef HPF_ACCESS_CACHE_H
#define HPF_ACCESS_CACHE_H

#include "access/hash.h"
#include "access/share.h"
#include <hpf/access.h>

enum { HPF_LINE_SIZE = 1 << HPF_GRAIN_BITS, HPF_FETCH_LINES = 256, HPF_TRAIL_LENGTH = 4 };

typedef struct {
    _Alignas(64) char bytes[HPF_LINE_SIZE];
    uint64_t stored[HPF_LINE_SIZE / 64]; /* a bit for each byte that its owner has yet to get */
    uint64_t key;
    uint64_t stamp; /* of the source that filled it, or 0 */
} hpf_line;

/* All zeros, with a capacity, is the empty cache. */
typedef struct {
    size_t capacity, count;
    hpf_line *lines;
    hpf_hash index;
} hpf_cache;

/* A string of bytes whose lines have the keys from `first_key` on. Lines with another stamp are stale. */
typedef struct {
    uint64_t first_key, stamp;
    size_t size;
} hpf_source;

/* What the misses in one array have shown so far. All zeros is nothing. */
typedef struct {
    hpf_index misses[HPF_TRAIL_LENGTH], stride;
    unsigned miss_count;
} hpf_trail;

/* The lines that hold the offsets first + k * stride, for k in [0, count). */
typedef struct {
    hpf_index first, stride, count;
} hpf_fetch;

static inline size_t hpf_fetch_line(const hpf_fetch *fetch, hpf_index k) {
    return (size_t)(fetch->first + k * fetch->stride) & -(size_t)HPF_LINE_SIZE;
}

static inline hpf_reach hpf_line_reach(char *bytes, size_t offset) {
    const size_t before = offset % HPF_LINE_SIZE;
    return (hpf_reach){bytes + before, before, HPF_LINE_SIZE - before};
}

/* The line that holds the offset, if it has been filled and is not stale. */
static inline hpf_line *hpf_cache_find(const hpf_cache *cache, const hpf_source *source, size_t offset) {
    hpf_line *line = hpf_hash_find(&cache->index, source->first_key + offset / HPF_LINE_SIZE);
    return line && line->stamp == source->stamp ? line : NULL;
}

/* The line for the offset in any state; a new one is not filled. The cache must have room. */
hpf_line *hpf_cache_take(hpf_cache *cache, const hpf_source *source, size_t offset);

/* Whether the largest fetch might not fit. */
static inline bool hpf_cache_is_full(const hpf_cache *cache) {
    return cache->count + HPF_FETCH_LINES > cache->capacity;
}

void hpf_cache_clear(hpf_cache *cache);

/* What to fetch for a read of `size` bytes that misses at `offset`. The first line is the missing one. */
hpf_fetch hpf_cache_plan(const hpf_cache *cache, const hpf_source *source, hpf_trail *trail, size_t offset,
                         size_t size);

#endif
