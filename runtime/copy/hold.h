/* Holds: the parts of plain copies that running code relies on, and the memory that all copies may take.
 *
 * The main thread calls these in step. */
#ifndef HPF_COPY_HOLD_H
#define HPF_COPY_HOLD_H

#include "copy/copy.h"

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
    bool is_loan; /* the whole array counts as plain memory */
} hpf_hold;

/* Collective. Whether the holds fit the budget, beside those that are open. */
bool hpf_holds_fit(const hpf_hold wanted[], int count);

/* The size of the array's largest open hold. */
hpf_index hpf_held_size(const hpf_array *array);

/* Collective. Acquires the pages, after evicting other copies if there is no room. */
void hpf_holds_open(const hpf_hold wanted[], int count);

/* Holds the arrays that are created after the one with this id, whole. Each new array is shown to the second
 * function, which is collective. */
void hpf_hold_new_arrays(uint64_t newest);
void hpf_holds_adopt(hpf_array *array);

/* Local. How many are open. The second closes those after so many. */
int hpf_hold_count(void);
void hpf_holds_close(int kept);

/* Around whatever uses the sections of any array; they nest. The first flushes all copies. The second, which
 * is collective, invalidates those of arrays that have changed, and makes the open holds good again. */
void hpf_sections_take(void);
void hpf_sections_leave(void);
bool hpf_sections_are_taken(void);

/* Whether accessors in step must look at the array's copy. */
static inline bool hpf_copy_is_in_use(const hpf_array *array) {
    return array->copy && array->copy->valid.count > 0 && !hpf_sections_are_taken();
}

#endif
