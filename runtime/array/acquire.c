/* Keeps sections, plain copies, deferred loops and versions in agreement. */
#include "array/acquire.h"
#include "array/copy.h"
#include "base/hooks.h"
#include <hpf/chain.h>

/* Every loop writes these, so they share no cache line with what its threads read. */
static struct {
    _Alignas(128) int depth; /* of hpf_acquire_all */
    uint64_t revocations;
} now = {.revocations = 1};

void hpf_revoke_bytes(void) {
    if (!HPF_PROCESSES)
        return;
    now.revocations++;
    HPF_HOOK(drop_shortcuts);
}

void hpf_commit_move(hpf_array *array) {
    array->version++;
    hpf_revoke_bytes();
}

void hpf_commit(hpf_array *array) {
    array->is_blank = false;
    hpf_commit_move(array);
}

void hpf_acquire_memory(int touched) { HPF_HOOK(flush_deferred_loops, touched); }

/* The copy of an array that is copied in is all there is of it. */
static bool has_copy_beside(const hpf_array *array) { return array->copy && array->copied_in == 0; }

void hpf_acquire(hpf_array *array, hpf_range bytes, hpf_residence where, bool writes) {
    if (where == HPF_IN_COPY) {
        hpf_acquire_memory(HPF_ELEMENTS);
        hpf_copy_fetch(array, bytes, writes);
        if (writes)
            hpf_commit(array);
    } else if (has_copy_beside(array)) {
        hpf_copy_write_back(array->copy, HPF_ALL_BYTES);
        if (writes)
            hpf_copy_invalidate(array->copy, bytes);
    }
}

bool hpf_all_are_acquired(void) { return now.depth > 0; }

void hpf_acquire_all(void) {
    if (!HPF_PROCESSES || now.depth++ > 0 || !hpf_copy_oldest())
        return;
    HPF_EACH_COPY(copy) {
        hpf_acquire(copy->array, HPF_ALL_BYTES, HPF_IN_SECTIONS, false);
        copy->version = copy->array->version;
    }
    hpf_revoke_bytes();
}

void hpf_commit_all(void) {
    if (!HPF_PROCESSES || --now.depth > 0 || (!hpf_copy_oldest() && hpf_hold_count() == 0))
        return;
    hpf_revoke_bytes();
    HPF_EACH_COPY(copy)
        if (copy->version != copy->array->version && has_copy_beside(copy->array))
            hpf_copy_invalidate(copy, HPF_ALL_BYTES);
    hpf_holds_renew();
}

bool hpf_copy_is_in_use(const hpf_array *array) {
    return array->copy && array->copy->valid.count > 0 && now.depth == 0;
}

/* Processes differ in how many of their stores come this way, so only the first after a revocation counts. */
bool hpf_acquire_byte(hpf_array *array, size_t offset, bool writes, hpf_reach *reach) {
    if (writes && array->stored_since != now.revocations) {
        array->stored_since = now.revocations;
        array->is_blank = false;
        array->version++;
    }
    hpf_range around = {0, (hpf_index)array->size};
    const bool is_in_copy = hpf_copy_is_in_use(array) && hpf_copy_reach(array, offset, writes, &around);
    *reach = (hpf_reach){array->address + offset, offset - (size_t)around.begin, (size_t)around.end - offset};
    return is_in_copy;
}
