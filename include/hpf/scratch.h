/* Private copies of what a pointer leads to: a block, or a table of rows of any depth. */
#ifndef HPF_SCRATCH_H
#define HPF_SCRATCH_H

#include "base.h"

/* What is sure about the bytes of a box: they can be read; every iteration stores to them. */
enum { HPF_EXISTS = 1, HPF_STORED = 2 };

/* For each level of a table, the bytes [begin, end) from each of its pointers. A block has one level. */
typedef struct {
    int hpf_flags;
    hpf_index hpf_bytes_of[HPF_MAX_RANK][2];
} hpf_box;

/* The least box around all that are not empty. */
hpf_box hpf_box_around(int hpf_depth, int hpf_count, const hpf_box *hpf_boxes);
/* How many bytes of a block from malloc can be used; 0 for null. */
hpf_index hpf_block_size(const volatile void *hpf_block);

/* `new`. A thread's copy is one piece of memory, in which rows that overlap still do:
 *
 *     scratch = hpf_scratch_begin(w, ...);
 *     each thread: copy = hpf_scratch_copy(scratch); w = copy + scratch->hpf_origin; for a table,
 * hpf_scratch_link after the last iteration: memcpy(hpf_scratch_last(scratch), copy, scratch->hpf_size);
 *         free(copy);
 *     hpf_scratch_leave(scratch);
 *     hpf_scratch_end(&scratch);
 *
 * The copy is handed to no function of ours, so that a compiler knows that no other pointer leads there. */
typedef struct {
    hpf_bytes hpf_size; /* 0 if the pointer is null */
    hpf_index hpf_origin;
} hpf_scratch;

/* Borrows the boxes. What no box says to exist may be unreadable, and is then zero in the copies. */
hpf_scratch *hpf_scratch_begin(const volatile void *hpf_pointer, int hpf_depth, int hpf_count,
                               const hpf_box *hpf_boxes);
void *hpf_scratch_copy(const hpf_scratch *hpf_of) __attribute__((__malloc__));
void hpf_scratch_link(const hpf_scratch *hpf_of, void *hpf_copy);
void *hpf_scratch_last(hpf_scratch *hpf_of);
/* Collective in step. Gives the original what the last iteration's copy has had stored. */
void hpf_scratch_leave(hpf_scratch *hpf_of);
void hpf_scratch_end(hpf_scratch *const *hpf_of);

/* `reduction`. A thread's partial results are the box's rows, one after another. These give their bytes; the
 * bytes of a table that leads to them; and the table, which is built in `hpf_room`. */
hpf_bytes hpf_rows_size(int hpf_depth, const hpf_box *hpf_all);
hpf_bytes hpf_table_size(int hpf_depth, const hpf_box *hpf_all);
void *hpf_table_over(int hpf_depth, const hpf_box *hpf_all, void *hpf_rows, void *hpf_room);
/* Where a byte of those rows lies in the program's own table. */
void *hpf_table_cell(int hpf_depth, const hpf_box *hpf_all, const volatile void *hpf_table, hpf_bytes hpf_at);

#endif
