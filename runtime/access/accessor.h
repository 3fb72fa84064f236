/* What each thread of the team keeps for its accesses to mapped arrays. */
#ifndef HPF_ACCESS_ACCESSOR_H
#define HPF_ACCESS_ACCESSOR_H

#include "array/share.h"
#include "base/hash.h"
#include "callees/summaries.h"
#include "comm/log.h"
#include <hpf/access.h>
#include <hpf/loop.h>

/* cache.c. A bounded cache of lines of mapped data, and how far to read ahead on a miss.
 *
 * A hit changes nothing, and a full cache is emptied. So the contents follow from the sequence of misses
 * alone, and processes that run in step miss together, whichever shortcuts each of them has. */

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
} hpf_line_source;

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
static inline hpf_line *hpf_cache_find(const hpf_cache *cache, const hpf_line_source *source, size_t offset) {
    hpf_line *line = hpf_hash_find(&cache->index, source->first_key + offset / HPF_LINE_SIZE);
    return line && line->stamp == source->stamp ? line : NULL;
}

/* The line for the offset in any state; a new one is not filled. The cache must have room. */
hpf_line *hpf_cache_take(hpf_cache *cache, const hpf_line_source *source, size_t offset);

/* Whether the largest fetch might not fit. */
static inline bool hpf_cache_is_full(const hpf_cache *cache) {
    return cache->count + HPF_FETCH_LINES > cache->capacity;
}

void hpf_cache_clear(hpf_cache *cache);

/* What to fetch for a read of `size` bytes that misses at `offset`. The first line is the missing one. */
hpf_fetch hpf_cache_plan(const hpf_cache *cache, const hpf_line_source *source, hpf_trail *trail,
                         size_t offset, size_t size);

/* accessor.c */

/* An array that the thread has used since it last forgot. */
typedef struct {
    uintptr_t address;
    size_t size;
    hpf_array *array;
    hpf_trail trail; /* of its fetches in a loop */
} hpf_recent;

enum { HPF_RECENT_COUNT = 16, HPF_SLOT_COUNT = 1 << HPF_SLOT_BITS };

typedef struct {
    hpf_shortcuts shortcuts;
    hpf_shortcut *filled[2 * HPF_SLOT_COUNT];
    int filled_count;

    hpf_recent recent[HPF_RECENT_COUNT];
    size_t recent_count; /* ever added: the oldest make way */

    hpf_buffer assembly; /* a value whose bytes lie in several places */

    /* For the running loop. */
    bool in_loop;
    uint64_t written; /* hpf_array_bit of each array that it has stored to */
    unsigned accesses_since_poll, quiet_polls;
    hpf_cache remote;
} hpf_accessor;

static inline uint64_t hpf_array_bit(const hpf_array *array) { return (uint64_t)1 << array->id % 64; }

/* The accessor of a thread of the team. The main thread's also serves sequential code. */
hpf_accessor *hpf_accessor_of(int thread);

/* The calling thread's accessor, for an access at a mapped address. Stops the run if it may not have one. */
hpf_accessor *hpf_accessor_for(uintptr_t address);
/* Makes it the calling thread's, for its iterations of a loop. */
void hpf_accessor_attach(hpf_accessor *accessor);
void hpf_accessor_detach(void);

/* The array that holds all of these bytes. Stops the run if there is none. */
hpf_recent *hpf_accessor_find(hpf_accessor *accessor, uintptr_t address, size_t size);

/* Sends accesses near `address` to the memory that it reaches, and stores to `mirror` as well. */
void hpf_shortcut_add(hpf_accessor *accessor, hpf_shortcut slots[], uintptr_t address, hpf_reach reach,
                      const char *mirror);
void hpf_shortcuts_drop(hpf_accessor *accessor);

/* element.c. Copying to and from mapped addresses through the caches, in step or in a loop. */

void hpf_elements_read(hpf_accessor *accessor, uintptr_t address, void *to, size_t size);
void hpf_elements_write(hpf_accessor *accessor, uintptr_t address, const void *from, size_t size);

/* Room for `size` bytes in the buffer, aligned as they would be at `address`. */
char *hpf_buffer_like(hpf_buffer *buffer, uintptr_t address, size_t size);

/* replica.c. Sequential code's view of the arrays that are not copied in; for the main thread, in step. */

/* Collective on a miss. `size` is how much the caller wants from `offset` on. */
hpf_reach hpf_replica_load(hpf_array *array, size_t offset, size_t size);
/* Local. Acquires the byte, and tells where a store to it goes: to the result, and to *mirror. */
hpf_reach hpf_replica_store(hpf_array *array, size_t offset, char **mirror);

/* remote.c. A thread's cache of other processes' elements, for one loop. `stretch` is where the access
 * starts. */

/* `size` is how much the caller wants. The bytes include the thread's own stores. */
hpf_reach hpf_remote_load(hpf_accessor *accessor, hpf_recent *recent, hpf_stretch stretch, size_t size);

/* Stores some of the bytes, and returns how many. It fetches nothing. */
size_t hpf_remote_store(hpf_accessor *accessor, const hpf_array *array, hpf_stretch stretch, const char *from,
                        size_t size);

/* Empties the cache, and returns when the owners have made its stores. */
void hpf_remote_flush(hpf_accessor *accessor);

/* service.c. Fetching and storing other processes' elements during a loop, and answering their requests.
 *
 * The iterations of a loop are independent, so an owner may answer at any moment: the bytes that the asking
 * iteration uses are not changing. */

/* The main thread brackets a loop that serves with these, on all processes. It calls hpf_service_agree last
 * before the end, once all its process's requests have been answered. */
void hpf_service_begin(void);
void hpf_service_end(void);
bool hpf_service_is_on(void);

/* Any thread. Answers waiting requests, and returns whether there were any. */
bool hpf_service_poll(void);

/* Collective. Answers requests until every process has called it. Returns the or of their bits. */
uint64_t hpf_service_agree(uint64_t bits);

/* Returns these lines of the owner's share, one after another, valid until this thread's next request. */
const char *hpf_service_fetch(int owner, const hpf_array *array, const hpf_fetch *fetch);

/* Sends stores to their owner. A record's place is the array's address plus a position in the share. */
void hpf_service_store(int owner, const hpf_log *stores);
/* Returns when the owners have made this thread's stores. */
void hpf_service_wait(void);

/* notes.c. Stores to plain memory in a loop that is divided among processes. Each process has its own copy of
 * that memory, so threads note which bytes they store, and afterwards all processes get them. */

/* The main thread brackets each divided loop with these. The end is collective if there can be notes. */
void hpf_notes_begin(const hpf_nest *nest);
void hpf_notes_end(void);

/* Sets hpf_thread_notes for a thread of the team. */
void hpf_notes_attach(int thread);

/* Notes a store by a thread whose hpf_thread_notes is set. */
void hpf_notes_add(int root, uintptr_t address, size_t size);

/* Each process has its own copy of an array that is copied in, too. This notes a store to one by a thread of
 * the team. It needs no root, since its address is the same everywhere. */
void hpf_notes_add_to_replica(uintptr_t address, size_t size);

/* temporary.c. Copy-in/copy-out for a function in a parallel loop, which gets its data in the section, or
 * else in a temporary. */

/* As hpf_copy_in, for an address in the arena, by a thread that runs iterations. */
void *hpf_temporary_copy_in(char *address, const hpf_known *callee, int parameter, size_t footprint,
                            int flags);

/* How many temporaries this thread has. The second gives back those after so many. */
int hpf_temporary_count(void);
void hpf_temporaries_return(int kept);

/* After a thread's iterations: frees the copies that it has kept of unchanging arrays. */
void hpf_temporaries_drop(void);

#endif
