/* Subscripts as functions of a level's trips, which count from 0 in steps of 1 whatever the loop does. */
#ifndef HPF_LOOP_TERM_H
#define HPF_LOOP_TERM_H

#include "layout/runs.h"

/* The values floor((scale * t + c) / divisor) for c in [low, high], where t is the trip of `level`. The
 * scale is 0 exactly if the level is -1. */
typedef struct {
    int level;
    hpf_index scale, low, high, divisor;
} hpf_term;

static inline hpf_term hpf_term_constant(hpf_range values) {
    return (hpf_term){-1, 0, values.begin, values.end - 1, 1};
}

/* Whether each trip has one value, and consecutive trips have equidistant ones. */
static inline bool hpf_term_is_exact(hpf_term term) { return term.low == term.high && term.divisor == 1; }

static inline bool hpf_terms_move_alike(hpf_term a, hpf_term b) {
    return a.level == b.level && a.scale == b.scale && a.divisor == b.divisor;
}

/* The least term that has the values of two which move alike. */
static inline hpf_term hpf_term_hull(hpf_term term, hpf_term other) {
    term.low = hpf_min(term.low, other.low);
    term.high = hpf_max(term.high, other.high);
    return term;
}

static inline hpf_term hpf_term_shift(hpf_term term, hpf_index by) {
    term.low += by * term.divisor;
    term.high += by * term.divisor;
    return term;
}

/* The hull of the values over some trips of the term's level, or over a box with a range for each level. */
static inline hpf_range hpf_term_over(hpf_term term, hpf_range trips) {
    hpf_index one = term.scale * trips.begin, other = term.scale * (trips.end - 1);
    hpf_index low = hpf_min(one, other) + term.low, high = hpf_max(one, other) + term.high;
    if (term.divisor == 1)
        return (hpf_range){low, high + 1};
    return (hpf_range){hpf_floor_div(low, term.divisor), hpf_floor_div(high, term.divisor) + 1};
}

static inline hpf_range hpf_term_in(hpf_term term, const hpf_range box[]) {
    return hpf_term_over(term, term.level < 0 ? (hpf_range){0, 1} : box[term.level]);
}

/* The trips of a term with a level at which some value, or every value, lies in `values`. */
hpf_range hpf_term_touching(hpf_term term, hpf_range values);
hpf_range hpf_term_within(hpf_term term, hpf_range values);

/* Ranges that hold the values over the trips, and perhaps those in between. */
hpf_runs hpf_term_image(hpf_term term, const hpf_runs *trips, hpf_range limits);
/* The trips in `domain` at which some value is in `values`. With `roughly`, an inexact term may give more. */
hpf_runs hpf_term_preimage(hpf_term term, const hpf_runs *values, hpf_range domain, bool roughly);

hpf_range hpf_runs_hull(const hpf_runs *runs);
/* Keeps the indices that `other` has too, with their positions. */
void hpf_runs_restrict(hpf_runs *runs, const hpf_runs *other);
/* Appends the indices in `range`, with their positions. */
void hpf_runs_clip(const hpf_runs *runs, hpf_range range, hpf_runs *result);
/* Keeps the indices whose ordinals in list order are in `ordinals`, with their positions. */
void hpf_runs_slice(hpf_runs *runs, hpf_range ordinals);

/* Uneven work is cut into HPF_DEALT_PIECES pieces for each sharer, which are dealt out forwards and backwards
 * in turn. That is exact if the work grows evenly, and close if it grows with a power. */
enum { HPF_DEALT_PIECES = 4 };
static inline int hpf_dealt_piece(int sharer, int sharers, int turn) {
    return turn * sharers + (turn % 2 ? sharers - 1 - sharer : sharer);
}
/* Keeps the indices that are dealt to one sharer. */
void hpf_runs_deal(hpf_runs *runs, int sharer, int sharers);

#endif
