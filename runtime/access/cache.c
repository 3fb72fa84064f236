/* Storage for cache lines, and read-ahead. */
#include "access/accessor.h"

hpf_line *hpf_cache_take(hpf_cache *cache, const hpf_line_source *source, size_t offset) {
    const uint64_t key = source->first_key + offset / HPF_LINE_SIZE;
    hpf_line *line = hpf_hash_find(&cache->index, key);
    if (line)
        return line;
    if (!cache->lines)
        cache->lines = hpf_storage_require(cache->capacity * sizeof *cache->lines, "a cache");
    line = &cache->lines[cache->count++];
    memset(line->stored, 0, sizeof line->stored);
    line->key = key;
    line->stamp = 0;
    hpf_hash_set(&cache->index, key, line);
    return line;
}

void hpf_cache_clear(hpf_cache *cache) {
    cache->count = 0;
    hpf_hash_clear(&cache->index);
}

/* How many of the walk's lines, from its first on, are all cached or all missing. */
static hpf_index count_alike(const hpf_cache *cache, const hpf_line_source *source, hpf_fetch walk,
                             bool cached) {
    hpf_index count = 0;
    for (size_t offset = (size_t)walk.first; count < walk.count && offset < source->size; count++) {
        if ((hpf_cache_find(cache, source, offset) != NULL) != cached)
            break;
        offset += (size_t)walk.stride;
    }
    return count;
}

/* The cache itself shows how long a walk has lasted: its earlier lines lie behind the miss. Fetching as many
 * ahead doubles the fetch with each miss of the walk, for any number of walks at a time, and leaves scattered
 * reads at one line each. Replaces `best`, which starts at the miss, if this stride gives a longer fetch. */
static void try_stride(const hpf_cache *cache, const hpf_line_source *source, hpf_index stride,
                       hpf_fetch *best) {
    if (labs(stride) < HPF_LINE_SIZE || best->count == HPF_FETCH_LINES)
        return;
    const hpf_fetch behind = {best->first - stride, -stride, HPF_FETCH_LINES};
    hpf_fetch ahead = {best->first, stride, count_alike(cache, source, behind, true)};
    if (ahead.count > best->count)
        ahead.count = count_alike(cache, source, ahead, false);
    if (ahead.count > best->count)
        *best = ahead;
}

/* A walk goes forwards, backwards, or by the stride of a column, which earlier misses suggest. */
hpf_fetch hpf_cache_plan(const hpf_cache *cache, const hpf_line_source *source, hpf_trail *trail,
                         size_t offset, size_t size) {
    const size_t needed = (offset % HPF_LINE_SIZE + size - 1) / HPF_LINE_SIZE + 1;
    hpf_fetch fetch = {(hpf_index)offset, HPF_LINE_SIZE, (hpf_index)hpf_least(needed, HPF_FETCH_LINES)};
    fetch.count = count_alike(cache, source, fetch, false);
    try_stride(cache, source, HPF_LINE_SIZE, &fetch);
    try_stride(cache, source, -HPF_LINE_SIZE, &fetch);
    try_stride(cache, source, trail->stride, &fetch);
    for (int i = 0; i < HPF_TRAIL_LENGTH; i++)
        try_stride(cache, source, fetch.first - trail->misses[i], &fetch);
    trail->misses[trail->miss_count++ % HPF_TRAIL_LENGTH] = fetch.first;
    if (labs(fetch.stride) > HPF_LINE_SIZE)
        trail->stride = fetch.stride;
    return fetch;
}
