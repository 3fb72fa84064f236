/* The new values of a forall that one thread runs. */
#include "base/base.h"
#include "layout/runs.h"
#include "process/process.h"
#include <hpf/forall.h>

/* A strip and the elements that it comes from fit the nearest cache. */
enum { STRIP_BYTES = 8 << 10, SMALL_SPARE = 16 << 20 };

/* The block that the main thread has used last, if it is small or its size keeps coming back. A time step
 * would otherwise fault in new pages each time. */
static char *spare;
static size_t spare_size;

hpf_temporary hpf_temporary_create(hpf_index first, hpf_index trips, hpf_bytes each, hpf_index lag) {
    HPF_KEEP_ERRNO;
    const hpf_index strip = hpf_max(hpf_max(lag, 1), each ? (hpf_index)(STRIP_BYTES / each) : trips);
    const bool is_whole = strip >= trips / 2;
    hpf_temporary saved = {.hpf_ahead = {first, first, 1},
                           .hpf_each = each,
                           .hpf_first = first,
                           .hpf_end = first + trips,
                           .hpf_length = is_whole ? trips : strip};
    if (__builtin_mul_overflow(is_whole ? trips : 2 * strip, each, &saved.hpf_size))
        hpf_fail_alone(NULL, "out of memory: a forall needs %td times %zu bytes", trips, each);
    if (hpf_in_step() && spare && spare_size >= saved.hpf_size) {
        saved.hpf_block = spare;
        saved.hpf_size = spare_size;
        spare = NULL;
    } else {
        saved.hpf_size += saved.hpf_size == 0;
        saved.hpf_block = hpf_storage_require(saved.hpf_size, "a forall's new values");
    }
    return saved;
}

int hpf_temporary_next(hpf_temporary *saved) {
    const hpf_index begin = saved->hpf_ahead.hpf_end, done = begin - saved->hpf_first;
    saved->hpf_behind = saved->hpf_ahead;
    saved->hpf_done = saved->hpf_new;
    saved->hpf_ahead = (hpf_span){begin, begin + hpf_min(saved->hpf_length, saved->hpf_end - begin), 1};
    if (begin == saved->hpf_end)
        return saved->hpf_behind.hpf_begin < begin;
    saved->hpf_new = (void *)((uintptr_t)saved->hpf_block +
                              (size_t)(done % (2 * saved->hpf_length) - done) * saved->hpf_each);
    return true;
}

void hpf_temporary_destroy(hpf_temporary *saved) {
    static size_t last_large_size;
    HPF_KEEP_ERRNO;
    if (!hpf_in_step() || (saved->hpf_size > SMALL_SPARE && saved->hpf_size != last_large_size)) {
        if (hpf_in_step())
            last_large_size = saved->hpf_size;
        hpf_storage_destroy(saved->hpf_block, saved->hpf_size);
        return;
    }
    if (spare)
        hpf_storage_destroy(spare, spare_size);
    spare = saved->hpf_block;
    spare_size = saved->hpf_size;
}
