/* Lending mapped data, as ordinary memory, to functions that know nothing of mappings. */
#include "access/access.h"
#include "access/element.h"
#include "access/notes.h"
#include "access/replica.h"
#include "access/temporary.h"
#include "diagnostics/profile.h"
#include "process/process.h"
#include "transport/transport.h"
#include <hpf/chain.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct loan {
    struct loan *previous;
    uint64_t array_id;
    char *address;
    size_t size;
    char *memory; /* a temporary, or `address` if the whole array is replicated */
    hpf_buffer temporary;
    char *original; /* what the temporary held at first, or null while it is read-only */
} loan;

static hpf_hash accepted; /* from a function to the bits of its parameters */
static __thread loan *newest;
static __thread int loan_count;

void hpf_function_accepts(hpf_function callee, unsigned long parameters) {
    if (parameters)
        hpf_hash_set(&accepted, (uintptr_t)callee, (void *)parameters);
}

static bool accepts(hpf_function callee, int parameter) {
    const uintptr_t parameters = (uintptr_t)hpf_hash_find(&accepted, (uintptr_t)callee);
    return (size_t)parameter < CHAR_BIT * sizeof parameters && (parameters >> parameter & 1);
}

static loan *open_loan(const hpf_array *array, char *address, size_t size) {
    loan *opened = hpf_new(1, sizeof *opened);
    *opened = (loan){.previous = newest, .array_id = array->id, .address = address, .size = size};
    newest = opened;
    loan_count++;
    return opened;
}

static void replicate(hpf_array *array) {
    open_loan(array, array->address, array->size)->memory = array->address;
    hpf_array_unprotect(array);
    hpf_replica_read(array, 0, array->address, array->size, true);
    array->loans++;
    hpf_notes_count_replicas(1);
    hpf_access_forget();
}

/* Arguments that name the same bytes must get the same memory. */
static loan *find_temporary(const char *address, size_t size) {
    for (loan *open = newest; open; open = open->previous)
        if (address >= open->address && address + size <= open->address + open->size)
            return open;
    return NULL;
}

static char *lend_temporary(const hpf_array *array, char *address, size_t size, int flags) {
    loan *lent = find_temporary(address, size);
    if (!lent) {
        lent = open_loan(array, address, size);
        lent->memory = hpf_buffer_like(&lent->temporary, (uintptr_t)address, size);
        hpf_range_read(lent->memory, address, size);
    }
    if (!(flags & HPF_READ_ONLY) && !lent->original)
        lent->original = memcpy(hpf_resize(NULL, lent->size, 1), lent->memory, lent->size);
    return lent->memory + (address - lent->address);
}

static void *lend_mapped(char *address, size_t footprint, int flags, hpf_site site) {
    hpf_accessor *accessor = hpf_accessor_for((uintptr_t)address);
    hpf_array *array = hpf_accessor_find(accessor, (uintptr_t)address, 0)->array;
    const size_t offset = (size_t)(address - array->address);
    const size_t size = hpf_least(footprint, array->size - offset);
    if (array->loans > 0 || array->size == 0 || (footprint > 0 && size == 0))
        return address;
    if (size > 0)
        return lend_temporary(array, address, size, flags);
    hpf_warn(&site, "'%s' is replicated on every process for a call that does not know its mapping",
             array->name);
    replicate(array);
    return address;
}

void *hpf_lend(const volatile void *address, hpf_function callee, int parameter, size_t footprint, int flags,
               const char *file, int line) {
    if (!HPF_PROCESSES || !HPF_IN_ARENA(address) || accepts(callee, parameter))
        return (void *)address;
    if (hpf_thread_state() != HPF_IN_STEP)
        return hpf_temporary_lend((char *)address, callee, parameter, footprint, flags);
    hpf_chain_settle(HPF_ELEMENTS);
    HPF_PROFILE_BLOCK(file, line, "loan");
    return lend_mapped((char *)address, footprint, flags, (hpf_site){file, line});
}

/* A read-only loan comes back too: the program's own code, in a callback, may have stored to the replica. */
static void take_back_replica(hpf_array *array) {
    hpf_share_import(array, 0, array->address, array->size);
    array->loans--;
    hpf_notes_count_replicas(-1);
    hpf_array_protect(array);
    hpf_replica_invalidate(array);
}

static void close_newest(void) {
    hpf_chain_settle(HPF_SCALARS); /* the loan is plain memory, which the callee's nests may wait to read */
    loan *closed = newest;
    newest = closed->previous;
    loan_count--;
    /* A callback may have freed the array. */
    hpf_array *array = hpf_array_find(closed->address);
    if (array && array->id == closed->array_id) {
        if (closed->memory == closed->address)
            take_back_replica(array);
        else if (closed->original)
            hpf_range_write(closed->address, closed->memory, closed->size);
    }
    hpf_buffer_destroy(&closed->temporary);
    free(closed->original);
    free(closed);
}

int hpf_loans_begin(void) { return hpf_thread_state() == HPF_IN_STEP ? loan_count : hpf_temporary_count(); }

void hpf_loans_end(const int *mark) {
    if (hpf_thread_state() != HPF_IN_STEP) {
        hpf_temporaries_return(*mark);
        return;
    }
    while (loan_count > *mark)
        close_newest();
}
