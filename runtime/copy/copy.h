/* Plain copies of mapped arrays, at the arrays' own addresses, with processes on.
 *
 * A copy is lazy. It stays when the code that wanted it ends, until a parallel loop stores to that part, and
 * the sections get what was stored to it only when something is about to use them. A page can be read exactly
 * if it is valid, and written exactly if it is dirty, so a stray access either is right or faults.
 *
 * The main thread calls these in step, so the state is the same on all processes. Ranges are in bytes. */
#ifndef HPF_COPY_COPY_H
#define HPF_COPY_COPY_H

#include "array/array.h"
#include "copy/intervals.h"
#include <sys/queue.h>

/* So many bytes of one owner are worth a broadcast of their own. */
enum { HPF_LONG_STRETCH = 32 << 10 };

/* A copy that has been lost less often than this may have been wanted only to set the array up. */
enum { HPF_LOSSES_BEFORE_DEFENSE = 2 };

typedef struct hpf_plain_copy {
    hpf_array *array;
    hpf_intervals valid;   /* the pages that have the array's values */
    hpf_intervals dirty;   /* those of them that the sections may be behind */
    hpf_intervals backed;  /* the pages that have memory */
    hpf_index memory;      /* their size */
    bool is_earned;        /* it counts against the budget alone, and not against the pool */
    int losses;            /* how often parallel loops have made it stale, up to the number above */
    int waste;             /* how often in a row they have since done so although it was in demand */
    uint64_t version;      /* of the array, when the sections were last handed over */
    hpf_index crowded_out; /* bytes that have made way for others in the pool */
    /* See demand.h; and the line that last added to it. */
    double demand;
    struct hpf_slow_line *wanted_by;
    TAILQ_ENTRY(hpf_plain_copy) by_use;
} hpf_plain_copy;

/* The array's copy, which starts empty. */
hpf_plain_copy *hpf_copy_of(hpf_array *array);

/* Whether any array has one. */
bool hpf_copies_exist(void);

/* The whole pages that hold these bytes of the array. */
hpf_range hpf_copy_pages(const hpf_array *array, hpf_range bytes);

/* The same with their neighbors, so that a walk by rows does not fetch row by row. */
hpf_range hpf_copy_pages_around(const hpf_array *array, hpf_range bytes);

/* Collective. Makes the pages valid, and dirty too if they may be written. */
void hpf_copy_acquire(hpf_array *array, hpf_range pages, bool writes);

/* For an accessor, if the array has a copy. Returns whether the byte is valid, and gives a range around it of
 * which the same holds. With `writes`, a valid range becomes dirty. */
bool hpf_copy_reach(hpf_array *array, size_t offset, bool writes, hpf_range *around);

/* Whether any of the bytes are valid. */
bool hpf_copy_overlaps(const hpf_array *array, hpf_range bytes);

/* Local. Brings the section up to date. An array on loan is left alone by this and the next. */
void hpf_copy_flush(hpf_array *array);

/* Local. These bytes are about to be stored in the sections. What is dirty stays valid, so flush first. */
void hpf_copy_invalidate(hpf_array *array, hpf_range bytes);

/* Local. Gives back the memory of these pages, after flushing them. */
void hpf_copy_evict(hpf_array *array, hpf_range pages);

/* Local. For an array that ends. */
void hpf_copy_destroy(hpf_array *array);

/* All copies, the one that was acquired least recently first. */
hpf_plain_copy *hpf_copy_oldest(void);
static inline hpf_plain_copy *hpf_copy_newer(const hpf_plain_copy *copy) { return TAILQ_NEXT(copy, by_use); }

#endif
