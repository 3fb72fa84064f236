/* Copies that a view reads in place of its array: the old values of a forall, and transposed tiles. */
#ifndef HPF_LOOP_COPIES_H
#define HPF_LOOP_COPIES_H

#include "loop/plan.h"

/* One thread's copy of one view. All zeros is a copy without memory. */
typedef struct {
    char *memory;
    size_t capacity;
    hpf_frame frame;
    /* A rolling copy. Rows are values of the first subscript. `frame` has room for `room` of them from
     * `first_row` on, and holds those before `held_end`. Rows from `tail_begin` on, which the next thread may
     * store, wait in `tail`. */
    hpf_range values[HPF_MAX_RANK]; /* all that the thread reads */
    hpf_index room, first_row, held_end, tail_begin;
    hpf_frame tail;
} hpf_stage;

/* Uninitialized, aligned to a cache line and padded to whole ones; for free(). */
void *hpf_aligned_memory(size_t size);

/* The values that each subscript takes in the box, as far as the array has them. */
void hpf_use_values(const hpf_use *use, const hpf_range box[], hpf_range values[]);

/* HPF_WHOLE_COPY, in the use's buffer: one thread lays it out in `copy_frame`, and all fill it. */
size_t hpf_whole_copy_size(const hpf_use *use, const hpf_part *part);
void hpf_whole_copy_place(hpf_use *use, const hpf_part *part);
void hpf_whole_copy_fill(const hpf_use *use, const hpf_part *part, int thread, int threads);

/* HPF_ROLLING_COPY. Saves the rows of the thread's block that other threads may store. */
void hpf_stage_start(hpf_stage *stage, const hpf_use *use, const hpf_block *block);

/* The frame in which a tile, whose trips lie in the box, reads the use. Copies what that takes. */
const hpf_frame *hpf_stage_frame(hpf_stage *stage, const hpf_use *use, const hpf_range box[]);

/* Frees the memory, unless it is small enough to keep for the next loop. */
void hpf_stage_trim(hpf_stage *stage);

#endif
