/* Plain copies of mapped arrays, at the arrays' own addresses, with processes on.
 *
 * A copy is lazy. It stays when the code that wanted it ends, until a parallel loop stores to that part, and
 * the sections get what was stored to it only when something is about to use them. A page can be read exactly
 * if it is valid, and written exactly if it is dirty, so a stray access either is right or faults.
 *
 * The main thread calls these in step, so the state is the same on all processes. Ranges are in bytes. */
#ifndef HPF_ARRAY_COPY_H
#define HPF_ARRAY_COPY_H

#include "array/array.h"

/* So many bytes of one owner are worth a broadcast of their own. */
enum { HPF_LONG_STRETCH = 32 << 10 };

/* A copy that has been lost less often than this may have been wanted only to set the array up. */
enum { HPF_LOSSES_BEFORE_DEFENSE = 2 };

typedef struct hpf_plain_copy {
    hpf_array *array;
    hpf_intervals valid;  /* the pages that have the array's values */
    hpf_intervals dirty;  /* those of them that the sections may be behind */
    hpf_intervals backed; /* the pages that have memory */
    hpf_index memory;     /* their size */
    bool is_earned;       /* it counts against the budget alone, and not against the pool */
    int losses;           /* how often parallel loops have made it stale, up to the number above */
    int waste;            /* how often in a row they have since done so although it was in demand */
    uint64_t version;     /* of the array, when all sections were last acquired */
    int idle, returns; /* the divided loops since it was last wanted; how often that has cost it its memory */
    hpf_index crowded_out; /* bytes that have made way for others in the pool */
    /* See written/demand.h; and the line that last added to it. */
    double demand;
    struct hpf_slow_line *wanted_by;
    TAILQ_ENTRY(hpf_plain_copy) by_use;
} hpf_plain_copy;

/* The array's copy, which starts empty. */
hpf_plain_copy *hpf_copy_of(hpf_array *array);

/* The whole pages that hold these bytes of the array. */
hpf_range hpf_copy_pages(const hpf_array *array, hpf_range bytes);

/* The same with their neighbors, so that a walk by rows does not fetch row by row. */
hpf_range hpf_copy_pages_around(const hpf_array *array, hpf_range bytes);

/* Whether any of the bytes are valid. */
bool hpf_copy_overlaps(const hpf_array *array, hpf_range bytes);

/* The next four are for acquire.c. */

/* Collective. Makes the pages valid, and dirty too if they may be written. */
void hpf_copy_fetch(hpf_array *array, hpf_range pages, bool writes);

/* For an accessor, if the array has a copy. Returns whether the byte is valid, and gives a range around it of
 * which the same holds. With `writes`, a valid range becomes dirty. */
bool hpf_copy_reach(hpf_array *array, size_t offset, bool writes, hpf_range *around);

/* Local. Brings the section up to date with these pages. */
void hpf_copy_write_back(hpf_plain_copy *copy, hpf_range pages);

/* Local. These bytes are about to be stored in the sections. What is dirty stays valid, so write back first.
 */
void hpf_copy_invalidate(hpf_plain_copy *copy, hpf_range bytes);

/* Local. Gives back the memory of these pages, after writing them back. */
void hpf_copy_evict(hpf_array *array, hpf_range pages);

/* Local. For an array that ends. */
void hpf_copy_destroy(hpf_array *array);

/* All copies, the one that was acquired least recently first. */
hpf_plain_copy *hpf_copy_oldest(void);
#define HPF_EACH_COPY(copy)                                                                                  \
    for (hpf_plain_copy *copy = hpf_copy_oldest(); copy; copy = TAILQ_NEXT(copy, by_use))

/* hold.c. Holds: the parts of plain copies that running code relies on, and the memory that all copies may
 * take.
 *
 * The main thread calls these in step. */

/* Copies up to this size in all need not be earned. The cache of elements takes about as much. */
enum { HPF_COPY_POOL = 32 << 20 };

/* Collective. The most that all copies may take: HPF_COPY_LIMIT, or half of a process's share of its node. */
hpf_index hpf_copy_budget(void);
/* Any thread. The same, as this process alone would have it. */
hpf_index hpf_copy_own_budget(void);

typedef struct {
    hpf_array *array;
    hpf_range pages;
    bool writes;
    bool is_copy_in; /* the whole array counts as plain memory */
} hpf_hold;

/* Collective. Whether the holds fit the budget, beside those that are open. */
bool hpf_holds_fit(const hpf_hold wanted[], size_t count);

/* The size of the array's largest open hold. */
hpf_index hpf_held_size(const hpf_array *array);

/* Collective. Acquires the pages, after evicting other copies if there is no room. */
void hpf_holds_open(const hpf_hold wanted[], size_t count);

/* Holds the arrays that are created after the one with this id, whole. Each new array is shown to the second
 * function, which is collective. */
void hpf_hold_new_arrays(uint64_t newest);
void hpf_holds_adopt(hpf_array *array);

/* Local. How many are open. The second closes those after so many. */
int hpf_hold_count(void);
void hpf_holds_close(int kept);

/* Collective. Acquires the pages of the open holds again. */
void hpf_holds_renew(void);

/* Local. Before each divided loop: gives back the large copies that nothing has wanted for long. */
void hpf_copies_age(void);
/* How many arrays are copied in. */
int hpf_copied_in_count(void);

#endif
