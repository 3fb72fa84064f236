/* Nests that the program did not mark, and sweeps: nests whose iterations depend on others at constant
 * distances. A sweep is described as any nest is, and runs like one, but for the order of its tiles:
 *
 *     if (hpf_worth_dividing(...) && hpf_sweep_fits(&nest, &sweep)) {
 *         hpf_loop *loop = hpf_sweep_begin(&nest, &sweep);
 *         #pragma omp parallel num_threads(hpf_loop_threads(loop))      (threads on)
 *         while ((tile = hpf_sweep_next(&strip)))
 *             <loops over views>
 *         hpf_loop_end(loop);
 *         hpf_sweep_restore();
 *     } else
 *         <the loop as it is written>
 */
#ifndef HPF_SWEEP_H
#define HPF_SWEEP_H

#include "region.h"

/* Whether the thread is in step, the pointer is into a mapped array, and about so many accesses are enough to
 * gain from dividing them. If in step, collective. */
int hpf_worth_dividing(const volatile void *hpf_home, double hpf_accesses);

/* Collective. Whether one pass of a split nest would have only counted tiles, and little traffic beside the
 * work of the whole nest, whose region may be null. */
int hpf_pass_fits(const hpf_nest *hpf_description, const hpf_region *hpf_text);

/* Entries of a table of pointers that a nest uses. */
typedef struct {
    int hpf_fixed;       /* hpf_first_row names their array after so many subscripts, each of one value */
    hpf_index hpf_width; /* by which subscripts within a row differ at most */
    hpf_index hpf_subscripts[HPF_MAX_RANK][2]; /* the first and the last */
} hpf_used_rows;

/* Local. Whether the entries lead to the rows of mapped arrays in order, so that different subscripts name
 * different elements of this size. */
int hpf_rows_are_in_order(const volatile void *hpf_table, int hpf_depth, hpf_bytes hpf_element, int hpf_count,
                          const hpf_used_rows *hpf_used);

typedef struct {
    int hpf_flags;
    int hpf_innermost; /* the level that the body runs innermost */
    int hpf_weight;    /* an iteration takes as long as so many of a simple stencil */
    /* In trips, from an iteration to a later one that touches the same element: [hpf_count][depth]. */
    int hpf_count;
    const int *hpf_distances;
} hpf_sweep;

enum {
    HPF_MAY_REMAP = 1, /* arrays that do not suit a pipeline may lie in blocks until hpf_sweep_restore */
    HPF_RELAY = 2 /* variables pass from each iteration to the next; there is one level, and one thread */
};

/* Collective. Whether the arrays lie so that the nest can run as a sweep. */
int hpf_sweep_fits(const hpf_nest *hpf_description, const hpf_sweep *hpf_order);
void hpf_sweep_restore(void);

/* Collective, right after hpf_sweep_fits has said yes. Whether the nest is better run as written; its region
 * is then open. */
int hpf_sweep_declines(hpf_region *hpf_text);

/* Collective; borrows both until hpf_loop_end. */
hpf_loop *hpf_sweep_begin(const hpf_nest *hpf_description, const hpf_sweep *hpf_order);

/* Where a tile leans. Trip t of the level around the innermost runs the innermost one's trips from
 * hpf_begin - hpf_slope * t to before hpf_end - hpf_slope * t, as far as the tile has them. */
typedef struct {
    hpf_index hpf_begin, hpf_end, hpf_slope, hpf_columns;
} hpf_strip;

/* Every thread calls this until it returns null. It waits for whatever the tile depends on. Tiles are
 * counted, and their steps are the levels'. */
const hpf_tile *hpf_sweep_next(hpf_strip *hpf_lean);

HPF_INLINE hpf_span hpf_strip_row(const hpf_strip *hpf_lean, hpf_index hpf_row) {
    hpf_span hpf_result;
    hpf_result.hpf_begin = hpf_lean->hpf_begin - hpf_lean->hpf_slope * hpf_row;
    hpf_result.hpf_end = hpf_lean->hpf_end - hpf_lean->hpf_slope * hpf_row;
    hpf_result.hpf_stride = 1;
    if (hpf_result.hpf_begin < 0)
        hpf_result.hpf_begin = 0;
    if (hpf_result.hpf_end > hpf_lean->hpf_columns)
        hpf_result.hpf_end = hpf_lean->hpf_columns;
    return hpf_result;
}

/* A band of rows runs in lockstep, each row `hpf_lag` trips behind the one before it; that is at least the
 * slope. Returns the first row's trips for which all rows have one, and have had one before. */
HPF_INLINE hpf_span hpf_strip_band(const hpf_strip *hpf_lean, hpf_index hpf_row, int hpf_rows, int hpf_lag) {
    hpf_span hpf_result = hpf_strip_row(hpf_lean, hpf_row);
    hpf_result.hpf_begin =
        hpf_strip_row(hpf_lean, hpf_row + hpf_rows - 1).hpf_begin + (hpf_index)(hpf_rows - 1) * hpf_lag + 1;
    return hpf_result;
}

/* The trips of a row that do not run in lockstep: all of them if `hpf_part` is 0, those before the band's
 * common ones if it is 1, and else those after. The row lags so far behind the band's first. */
HPF_INLINE hpf_span hpf_strip_rest(const hpf_strip *hpf_lean, hpf_index hpf_row, hpf_span hpf_common,
                                   hpf_index hpf_lag, int hpf_part) {
    hpf_span hpf_result = hpf_strip_row(hpf_lean, hpf_row);
    if (hpf_part == 1)
        hpf_result.hpf_end = hpf_common.hpf_begin - hpf_lag;
    else if (hpf_part > 1)
        hpf_result.hpf_begin = hpf_common.hpf_end - hpf_lag;
    return hpf_result;
}

/* In a relay. A process takes the variables before its tile, if it has one, and all pass them on after
 * hpf_sweep_next has returned null. Then everyone has their last values. */
void hpf_relay_take(void *hpf_variables, hpf_bytes hpf_size);
void hpf_relay_pass(void *hpf_variables, hpf_bytes hpf_size);

#endif
