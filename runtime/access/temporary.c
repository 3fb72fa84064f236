/* Temporaries hold the bytes that a callee may touch, and give back those that it has changed. */
#include "access/temporary.h"
#include "access/access.h"
#include "access/element.h"
#include "copy/hold.h"
#include "process/process.h"
#include "transport/transport.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *address;
    size_t size;
    char *memory;         /* in the section, in a kept copy, or in `temporary` */
    hpf_buffer temporary; /* stays for the next loan in this place */
    char *original;       /* what the temporary held at first, or null while it is read-only */
    bool is_temporary;
    char **watched; /* if set, this is no loan, but a pointer that the callee may aim at one */
} loan;

enum { KEPT_COUNT = 4 };

/* The open loans are the first `count`. Kept copies are the latest read-only ones of unchanging arrays. */
typedef struct {
    loan *loans;
    int count, capacity;
    loan kept[KEPT_COUNT];
} lender;

static __thread lender *own;

static lender *own_lender(void) { return own ? own : (own = hpf_new(1, sizeof *own)); }

static loan *open_loan(char *address, size_t size) {
    if (own_lender()->count == own->capacity) {
        own->loans = hpf_resize(own->loans, (size_t)++own->capacity, sizeof *own->loans);
        own->loans[own->count] = (loan){0};
    }
    loan *opened = &own->loans[own->count++];
    *opened = (loan){.address = address, .size = size, .temporary = opened->temporary};
    return opened;
}

static bool covers(const loan *lent, const char *address, size_t size) {
    return address >= lent->address && address + size <= lent->address + lent->size;
}

static void require_room(const loan *lent) {
    const hpf_index size = (hpf_index)lent->size;
    if (size <= HPF_COPY_POOL || size <= hpf_copy_own_budget() / hpf_thread_count())
        return;
    const hpf_array *array = hpf_array_find(lent->address);
    hpf_fail_alone(
        &array->site,
        "a function in a parallel loop needs a copy of '%s' (%td MiB) in every thread, but copies may "
        "take %td MiB; raise HPF_COPY_LIMIT, or compile the function with hpfcc",
        array->name, size >> 20, hpf_copy_own_budget() >> 20);
}

static void fill(loan *lent) {
    require_room(lent);
    lent->memory = hpf_buffer_like(&lent->temporary, (uintptr_t)lent->address, lent->size);
    lent->is_temporary = true;
    hpf_range_read(lent->memory, lent->address, lent->size);
}

/* Arguments that name the same bytes must get the same memory. */
static char *lend_temporary(char *address, size_t size, int flags) {
    loan *lent = NULL;
    for (int k = 0; k < own_lender()->count; k++)
        if (own->loans[k].is_temporary && covers(&own->loans[k], address, size))
            lent = &own->loans[k];
    if (!lent)
        fill(lent = open_loan(address, size));
    if (!(flags & HPF_READ_ONLY) && !lent->original)
        lent->original = memcpy(hpf_resize(NULL, lent->size, 1), lent->memory, lent->size);
    return lent->memory + (address - lent->address);
}

static bool is_in_use(const loan *kept) {
    for (int k = 0; k < own->count; k++)
        if (own->loans[k].size > 0 && covers(kept, own->loans[k].address, own->loans[k].size))
            return true;
    return false;
}

/* The copy that has these bytes, or has now been given them; null if all are in use. A copy that has just
 * served again is the last to make way. */
static char *find_kept(char *address, size_t size) {
    loan *kept = own_lender()->kept;
    int found = 0;
    while (found < KEPT_COUNT && !covers(&kept[found], address, size))
        found++;
    if (found == KEPT_COUNT) {
        if (is_in_use(&kept[--found]))
            return NULL;
        kept[found].address = address;
        kept[found].size = size;
        fill(&kept[found]);
    }
    const loan used = kept[found];
    memmove(kept + 1, kept, (size_t)found * sizeof *kept);
    kept[0] = used;
    return used.memory + (address - used.address);
}

/* The section's memory for these bytes, if it has them all side by side. */
static char *find_owned(const hpf_array *array, size_t offset, size_t size) {
    const hpf_stretch stretch = hpf_share_locate(array, offset);
    if (array->loans > 0 || stretch.owner != hpf_process_rank() || stretch.after < size)
        return NULL;
    const hpf_reach reach = hpf_share_reach(array, stretch.position);
    return reach.after < size ? NULL : reach.memory;
}

static char *lend_range(hpf_accessor *accessor, const hpf_array *array, size_t start, size_t size,
                        int flags) {
    char *address = array->address + start, *memory = find_owned(array, start, size);
    if (memory && !(flags & HPF_READ_ONLY))
        accessor->written |= hpf_array_bit(array);
    if (!memory && flags & HPF_UNCHANGING)
        memory = find_kept(address, size);
    return memory ? (open_loan(address, size)->memory = memory) : lend_temporary(address, size, flags);
}

void *hpf_temporary_lend(char *address, const hpf_known *callee, int parameter, size_t footprint, int flags) {
    hpf_accessor *accessor = hpf_accessor_for((uintptr_t)address);
    const hpf_array *array = hpf_accessor_find(accessor, (uintptr_t)address, 0)->array;
    const size_t offset = (size_t)(address - array->address);
    size_t start = footprint ? offset : 0;
    hpf_index low, high;
    if (hpf_summary_reaches(callee, parameter, &low, &high)) {
        start = offset - hpf_least(offset, (size_t)-low);
        footprint = offset - start + (size_t)high;
    }
    const size_t size = hpf_least(footprint ? footprint : array->size, array->size - start);
    /* Stores to a whole copy go through a temporary, so that the other processes learn of them. */
    if ((array->loans > 0 && flags & HPF_READ_ONLY) || size == 0)
        return address;
    const int saved = errno;
    char *memory = lend_range(accessor, array, start, size, flags);
    errno = saved;
    return memory + (offset - start);
}

void *hpf_loan_origin(const volatile void *address) {
    void *origin = (void *)address;
    for (int k = 0; k < hpf_temporary_count(); k++) {
        const loan *lent = &own->loans[k];
        const size_t offset = (uintptr_t)address - (uintptr_t)lent->memory;
        if (offset < lent->size)
            return lent->address + offset;
        if (offset == lent->size && lent->size > 0)
            origin = lent->address + offset;
    }
    return origin;
}

void hpf_loan_watch(volatile void *pointer) {
    if (hpf_thread_state() != HPF_IN_STEP)
        open_loan(NULL, 0)->watched = (char **)pointer;
}

int hpf_temporary_count(void) { return own ? own->count : 0; }

void hpf_temporaries_return(int kept) {
    const int saved = errno;
    for (int k = kept; k < hpf_temporary_count(); k++)
        if (own->loans[k].watched)
            *own->loans[k].watched = hpf_loan_origin(*own->loans[k].watched);
    for (; hpf_temporary_count() > kept; own->count--) {
        loan *closed = &own->loans[own->count - 1];
        if (closed->original) /* other iterations may be storing the other bytes */
            hpf_store_changes(HPF_DIRECT, closed->address, closed->original, closed->memory, closed->size);
        free(closed->original);
    }
    errno = saved;
}

void hpf_temporaries_drop(void) {
    if (!own)
        return;
    for (int k = 0; k < own->capacity; k++)
        hpf_buffer_destroy(&own->loans[k].temporary);
    for (int k = 0; k < KEPT_COUNT; k++)
        hpf_buffer_destroy(&own->kept[k].temporary);
    free(own->loans);
    free(own);
    own = NULL;
}
