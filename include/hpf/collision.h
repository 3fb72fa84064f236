/* Testing a claim of independence that depends on data, before its loop runs. A probe is the part of the loop
 * that computes the addresses in doubt. It stores nothing:
 *
 *     hpf_collisions_begin(&test);
 *     while ((threads = hpf_collisions_round(&test))) {
 *         #pragma omp parallel num_threads(threads)                     (threads on)
 *         {
 *             hpf_prober *mine = hpf_prober_enter();
 *             while (hpf_prober_next(mine)) {
 *                 i = mine->hpf_iteration;
 *                 hpf_prober_note(mine, 0, &a[at[i]], &a[at[i]] + 1);
 *             }
 *             hpf_prober_leave(mine);
 *         }
 *     }
 *     if (hpf_collisions_found(&test)) <the loop as written> else <the parallel loop>
 *
 * There is no round while the verdict of an earlier run stands. */
#ifndef HPF_COLLISION_H
#define HPF_COLLISION_H

#include "access.h"
#include "region.h"

enum {
    HPF_PROBED_READ,
    HPF_PROBED_STORE,
    HPF_PROBED_INPUT /* a read that addresses depend on, so not even its own iteration may store there */
};

/* A reference that the probe follows. */
typedef struct {
    int hpf_kind;
    const char *hpf_action; /* as "stores to 'a[at[i]]'" */
} hpf_probed;

/* Static, one for each probe. */
typedef struct {
    hpf_loop_site hpf_loop;
    int hpf_is_silent; /* it has warned, or another probe has the last word */
    int hpf_repeats;   /* some place has been touched twice, perhaps by one iteration */
    int hpf_streak;    /* runs in a row that could reuse no verdict */
} hpf_probe_site;

typedef struct {
    hpf_probe_site *hpf_site;
    const hpf_level *hpf_iterations;
    const char *hpf_index_name, *hpf_remedy;
    const hpf_probed *hpf_references;
    int hpf_grain_bits;               /* bytes are told apart in aligned groups of 1 << hpf_grain_bits */
    const hpf_inspector *hpf_reading; /* all that the probe reads; null if that is not known */
    hpf_region *hpf_text;             /* the loop's, which learns what its tests cost; or null */
} hpf_collision_test;

/* One thread's part of a round. */
typedef struct {
    hpf_index hpf_iteration, hpf_step, hpf_left;
    int hpf_pauses;
    hpf_indirection *hpf_way; /* takes note of loads, as for an inspector */
} hpf_prober;

/* Collective, with the same results on all processes. A thread that is alone runs its loops in order, so it
 * gets no round and finds nothing. The second returns how many threads to start, or 0 at the end. */
void hpf_collisions_begin(const hpf_collision_test *hpf_test);
int hpf_collisions_round(const hpf_collision_test *hpf_test);
int hpf_collisions_found(const hpf_collision_test *hpf_test);

hpf_prober *hpf_prober_enter(void);
void hpf_prober_leave(hpf_prober *hpf_mine);

HPF_INLINE int hpf_prober_next(hpf_prober *hpf_mine) {
    if (hpf_mine->hpf_left == 0 || hpf_mine->hpf_pauses)
        return 0;
    hpf_mine->hpf_left--;
    hpf_mine->hpf_iteration = (hpf_index)((hpf_bytes)hpf_mine->hpf_iteration + (hpf_bytes)hpf_mine->hpf_step);
    return 1;
}

/* In this iteration, that reference touches the addresses [hpf_begin, hpf_end), which may be none. */
void hpf_prober_note(hpf_prober *hpf_mine, int hpf_number, hpf_bytes hpf_begin, hpf_bytes hpf_end);

/* Joins neighboring addresses in `hpf_latest`, which starts as zeros and must be noted at the iteration's
 * end. */
HPF_INLINE void hpf_prober_join(hpf_prober *hpf_mine, int hpf_number, hpf_note *hpf_latest,
                                const volatile void *hpf_address, hpf_bytes hpf_size) {
    const hpf_bytes hpf_at = (hpf_bytes)hpf_address;
    if (hpf_at < hpf_latest->hpf_begin || hpf_at > hpf_latest->hpf_end) {
        if (hpf_latest->hpf_end)
            hpf_prober_note(hpf_mine, hpf_number, hpf_latest->hpf_begin, hpf_latest->hpf_end);
        hpf_latest->hpf_begin = hpf_latest->hpf_end = hpf_at;
    }
    if (hpf_at + hpf_size > hpf_latest->hpf_end)
        hpf_latest->hpf_end = hpf_at + hpf_size;
}

/* Whether two references meet in different iterations of the level. Their roots lie `hpf_apart` bytes apart,
 * their subscripts differ by `hpf_shift`, and both grow by `hpf_slope` with the index. */
HPF_INLINE int hpf_walks_meet(hpf_bytes hpf_apart, hpf_index hpf_shift, hpf_index hpf_slope,
                              hpf_bytes hpf_size, const hpf_level *hpf_along) {
    hpf_bytes hpf_distance = hpf_apart + (hpf_bytes)hpf_shift * hpf_size,
              hpf_stride = (hpf_bytes)hpf_slope * (hpf_bytes)hpf_along->hpf_step * hpf_size;
    hpf_distance = (hpf_index)hpf_distance < 0 ? 0 - hpf_distance : hpf_distance;
    hpf_stride = (hpf_index)hpf_stride < 0 ? 0 - hpf_stride : hpf_stride;
    return hpf_distance != 0 && hpf_distance <= hpf_stride * (hpf_bytes)(hpf_along->hpf_trips - 1) &&
           hpf_distance % hpf_stride == 0;
}

/* Stops the run, since iterations meet at these references. A thread that is alone runs its loops in order,
 * and goes on. */
void hpf_refute(const hpf_site *hpf_at, const char *hpf_store, const char *hpf_other);

#endif
