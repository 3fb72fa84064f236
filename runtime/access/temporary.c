/* Temporaries hold the bytes that a callee may touch, and give back those that it has changed. */
#include "access/temporary.h"
#include "access/access.h"
#include "access/element.h"
#include "process/process.h"
#include "transport/transport.h"
#include <stdlib.h>
#include <string.h>

typedef struct loan {
    struct loan *previous;
    char *address;
    size_t size;
    char *memory;
    hpf_buffer temporary;
    char *original; /* what the temporary held at first, or null while it is read-only */
} loan;

static __thread loan *newest;
static __thread int loan_count;

static loan *open_loan(char *address, size_t size) {
    loan *opened = hpf_new(1, sizeof *opened);
    *opened = (loan){.previous = newest, .address = address, .size = size};
    newest = opened;
    loan_count++;
    return opened;
}

/* Arguments that name the same bytes must get the same memory. */
static loan *find_temporary(const char *address, size_t size) {
    for (loan *open = newest; open; open = open->previous)
        if (address >= open->address && address + size <= open->address + open->size)
            return open;
    return NULL;
}

static char *lend_temporary(char *address, size_t size, int flags) {
    loan *lent = find_temporary(address, size);
    if (!lent) {
        lent = open_loan(address, size);
        lent->memory = hpf_buffer_like(&lent->temporary, (uintptr_t)address, size);
        hpf_range_read(lent->memory, address, size);
    }
    if (!(flags & HPF_READ_ONLY) && !lent->original)
        lent->original = memcpy(hpf_resize(NULL, lent->size, 1), lent->memory, lent->size);
    return lent->memory + (address - lent->address);
}

/* The section's memory for these bytes, if it has them all side by side. */
static char *find_owned(const hpf_array *array, size_t offset, size_t size) {
    const hpf_stretch stretch = hpf_share_locate(array, offset);
    if (array->loans > 0 || stretch.owner != hpf_process_rank() || stretch.after < size)
        return NULL;
    const hpf_reach reach = hpf_share_reach(array, stretch.position);
    return reach.after < size ? NULL : reach.memory;
}

static char *lend_in_loop(hpf_accessor *accessor, const hpf_array *array, size_t offset, size_t size,
                          int flags) {
    size_t start = offset;
    if (size == 0) {
        const hpf_layout *layout = array->layout;
        size = array->element * (layout->rank > 1 ? (size_t)layout->dims[layout->rank - 1].extent : 1);
        start = hpf_least(offset - offset % size, array->size - size);
    }
    char *memory = find_owned(array, start, size);
    if (!memory)
        memory = lend_temporary(array->address + start, size, flags);
    else if (!(flags & HPF_READ_ONLY))
        accessor->written |= hpf_array_bit(array);
    return memory + (offset - start);
}

void *hpf_temporary_lend(char *address, hpf_function callee, int parameter, size_t footprint, int flags) {
    (void)callee, (void)parameter;
    hpf_accessor *accessor = hpf_accessor_for((uintptr_t)address);
    const hpf_array *array = hpf_accessor_find(accessor, (uintptr_t)address, 0)->array;
    const size_t offset = (size_t)(address - array->address);
    const size_t size = hpf_least(footprint, array->size - offset);
    /* Stores to a whole copy go through a temporary, so that the other processes learn of them. */
    if ((array->loans > 0 && flags & HPF_READ_ONLY) || array->size == 0 || (footprint > 0 && size == 0))
        return address;
    return lend_in_loop(accessor, array, offset, size, flags);
}

int hpf_temporary_count(void) { return loan_count; }

void hpf_temporaries_return(int kept) {
    for (; loan_count > kept; loan_count--) {
        loan *closed = newest;
        newest = closed->previous;
        if (closed->original) /* other iterations may be storing the other bytes */
            hpf_store_changes(HPF_DIRECT, closed->address, closed->original, closed->memory, closed->size);
        hpf_buffer_destroy(&closed->temporary);
        free(closed->original);
        free(closed);
    }
}
