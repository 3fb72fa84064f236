/* Sets of indices in one dimension, as lists of runs. */
#ifndef HPF_RUNS_H
#define HPF_RUNS_H

#include "base/vector.h"

/* Stands for "no bound". Subscripts whose values pass it are refused, so sums of a few never overflow. */
#define HPF_FAR ((hpf_index)1 << 58)

/* Indices [begin, end); empty when begin >= end. */
typedef struct {
    hpf_index begin, end;
} hpf_range;
typedef HPF_VECTOR(hpf_range) hpf_ranges;

/* The indices first + k * step, at the positions local + k * local_step, for k in [0, count). `step` and
 * `count` are positive; `local_step` is any number. */
typedef struct {
    hpf_index first, step, count;
    hpf_index local, local_step;
} hpf_run;

/* Disjoint runs, sorted by `first`; they may interleave. */
typedef HPF_VECTOR(hpf_run) hpf_runs;

static inline hpf_range hpf_run_hull(hpf_run run) {
    return (hpf_range){run.first, run.first + (run.count - 1) * run.step + 1};
}

/* Ignores an empty run. The caller keeps the order, or sorts afterwards. */
void hpf_runs_append(hpf_runs *runs, hpf_run run);
/* A list of hpf_range_run, or the empty list. */
hpf_runs hpf_runs_of(hpf_range range);
/* Frees the lists of several dimensions. */
void hpf_runs_destroy(hpf_runs lists[], int count);
/* The number of indices. */
hpf_index hpf_runs_size(const hpf_runs *runs);

/* The indices that both have, in closed form: `in_a` with a's positions and `in_b` with b's. */
bool hpf_run_intersect(hpf_run a, hpf_run b, hpf_run *in_a, hpf_run *in_b);

/* The same for lists. The results, either of which may be NULL, start empty and correspond item by item. Runs
 * whose ranges do not overlap are not compared. */
void hpf_runs_intersect(const hpf_runs *a, const hpf_runs *b, hpf_runs *in_a, hpf_runs *in_b);

/* The k in `domain` for which scale * k + offset is in `runs`, at that index's position. `scale` may be
 * negative or 0. */
hpf_runs hpf_runs_preimage(const hpf_runs *runs, hpf_index scale, hpf_index offset, hpf_range domain);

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

static inline hpf_index hpf_abs(hpf_index a) { return a < 0 ? -a : a; }

static inline bool hpf_range_is_empty(hpf_range range) { return range.begin >= range.end; }
static inline hpf_index hpf_range_size(hpf_range range) { return hpf_max(range.end - range.begin, 0); }

static inline hpf_range hpf_range_meet(hpf_range a, hpf_range b) {
    return (hpf_range){hpf_max(a.begin, b.begin), hpf_min(a.end, b.end)};
}

static inline hpf_range hpf_range_hull(hpf_range a, hpf_range b) {
    if (hpf_range_is_empty(a) || hpf_range_is_empty(b))
        return hpf_range_is_empty(a) ? b : a;
    return (hpf_range){hpf_min(a.begin, b.begin), hpf_max(a.end, b.end)};
}

static inline bool hpf_range_holds(hpf_range outer, hpf_range inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/* A box has a range for each dimension or level. */
static inline bool hpf_box_is_empty(const hpf_range box[], int rank) {
    for (int k = 0; k < rank; k++)
        if (hpf_range_is_empty(box[k]))
            return true;
    return false;
}

/* The run's items number `items.begin` to `items.end`, as far as it has them. */
static inline hpf_run hpf_run_part(hpf_run run, hpf_range items) {
    items = hpf_range_meet(items, (hpf_range){0, run.count});
    if (hpf_range_is_empty(items))
        return (hpf_run){0};
    return (hpf_run){run.first + items.begin * run.step, run.step, items.end - items.begin,
                     run.local + items.begin * run.local_step, run.local_step};
}

/* The range as one run, in which each index is its own position. */
static inline hpf_run hpf_range_run(hpf_range range) {
    return (hpf_run){range.begin, 1, hpf_range_size(range), range.begin, 1};
}

/* Part number `part` of `parts` blocks of one length, of which the last may be shorter or empty. */
static inline hpf_range hpf_range_part(hpf_range all, hpf_index part, hpf_index parts) {
    const hpf_index length = hpf_ceil_div(hpf_range_size(all), parts), begin = all.begin + part * length;
    return (hpf_range){hpf_min(begin, all.end), hpf_min(begin + length, all.end)};
}

/* intervals.c. Sets of offsets, as sorted ranges that do not touch. */

typedef hpf_ranges hpf_intervals;

/* Turns ranges that are not empty, in any order, into such a set. */
void hpf_ranges_unite(hpf_ranges *ranges);
void hpf_intervals_add(hpf_intervals *set, hpf_range range);
void hpf_intervals_remove(hpf_intervals *set, hpf_range range);

/* The first part of `within` that the set has, or that it lacks. Empty if there is none. */
hpf_range hpf_intervals_part(const hpf_intervals *set, hpf_range within);
hpf_range hpf_intervals_gap(const hpf_intervals *set, hpf_range within);

/* How many offsets of `within` the set lacks. */
hpf_index hpf_intervals_missing(const hpf_intervals *set, hpf_range within);

/* The longest range around the offset that the set has, or that it lacks; returns which. */
bool hpf_intervals_around(const hpf_intervals *set, hpf_index offset, hpf_range *result);

#endif
