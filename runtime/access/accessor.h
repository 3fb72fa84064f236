/* What each thread of the team keeps for its accesses to mapped arrays. */
#ifndef HPF_ACCESS_ACCESSOR_H
#define HPF_ACCESS_ACCESSOR_H

#include "access/cache.h"
#include "access/log.h"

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

#endif
