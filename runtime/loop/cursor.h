/* One thread's way through blocks of iterations, tile by tile. */
#ifndef HPF_LOOP_CURSOR_H
#define HPF_LOOP_CURSOR_H

#include "loop/plan.h"

/* All zeros is a cursor without memory. */
typedef struct {
    hpf_tile tile;
    const hpf_plan *plan;
    const hpf_block *block;
    struct {
        size_t run;
        hpf_index done, end, limit; /* trips of the run before the tile and in its band, and in one tile */
    } levels[HPF_MAX_RANK];
    hpf_index band, bands;       /* of the innermost level */
    hpf_run trips[HPF_MAX_RANK]; /* of the tile */
    hpf_buffer room;             /* for the windows */
    HPF_VECTOR(hpf_stage) stages;
} hpf_cursor;

/* Makes this thread's part of the copies that must precede all stores. */
void hpf_cursor_copy(hpf_cursor *cursor, const hpf_plan *plan, int thread);

/* Moves to the block's first tile, or to the next; the latter returns false after the last. */
void hpf_cursor_enter(hpf_cursor *cursor, const hpf_plan *plan, const hpf_block *block);
bool hpf_cursor_advance(hpf_cursor *cursor);

/* After a loop. */
void hpf_cursor_trim(hpf_cursor *cursor);

#endif
