/* Sets of indices in one dimension, as lists of runs. */
#ifndef HPF_RUNS_H
#define HPF_RUNS_H

#include <hpf/base.h>
#include <stdbool.h>
#include <stddef.h>

/* Indices [begin, end); empty when begin >= end. */
typedef struct {
    hpf_index begin, end;
} hpf_range;

/* The indices first + k * step, at the positions local + k * local_step, for k in [0, count). `step` and
 * `count` are positive; `local_step` is any number. */
typedef struct {
    hpf_index first, step, count;
    hpf_index local, local_step;
} hpf_run;

/* Disjoint runs, sorted by `first`; they may interleave. All zeros is the empty list. */
typedef struct {
    hpf_run *items;
    size_t count, capacity;
} hpf_runs;

/* Ignores an empty run. The caller keeps the order, or sorts afterwards. */
void hpf_runs_append(hpf_runs *runs, hpf_run run);
void hpf_runs_sort(hpf_runs *runs);
void hpf_runs_destroy(hpf_runs *runs);
/* The number of indices. */
hpf_index hpf_runs_size(const hpf_runs *runs);

/* The indices that both have, in closed form: `in_a` with a's positions and `in_b` with b's. */
bool hpf_run_intersect(hpf_run a, hpf_run b, hpf_run *in_a, hpf_run *in_b);

/* The same for lists. The results, either of which may be NULL, start empty and correspond item by item. Runs
 * whose ranges do not overlap are not compared. */
void hpf_runs_intersect(const hpf_runs *a, const hpf_runs *b, hpf_runs *in_a, hpf_runs *in_b);

/* The k in `domain` for which scale * k + offset is in `runs`, at that index's position. `scale` may be
 * negative or 0. The result starts empty. */
void hpf_runs_preimage(const hpf_runs *runs, hpf_index scale, hpf_index offset, hpf_range domain,
                       hpf_runs *result);

/* The k in `domain` for which scale * k + offset is in `range`. `scale` is not 0. */
hpf_range hpf_range_preimage(hpf_range range, hpf_index scale, hpf_index offset, hpf_range domain);

/* Of numbers that are not negative. */
hpf_index hpf_gcd(hpf_index a, hpf_index b);

static inline hpf_index hpf_floor_div(hpf_index a, hpf_index b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
static inline hpf_index hpf_ceil_div(hpf_index a, hpf_index b) {
    return a / b + (a % b != 0 && (a < 0) == (b < 0));
}
static inline hpf_index hpf_min(hpf_index a, hpf_index b) { return a < b ? a : b; }
static inline hpf_index hpf_max(hpf_index a, hpf_index b) { return a > b ? a : b; }

#endif
