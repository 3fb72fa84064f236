/* Combining a buffer of each process into one result that all get, with the same bits, and in the same order
 * in every run. The caller does the arithmetic. */
#ifndef HPF_TRANSPORT_ALL_REDUCE_H
#define HPF_TRANSPORT_ALL_REDUCE_H

#include <stdbool.h>
#include <stddef.h>

/* The caller sets the fields down to `processes`, and the others to zero. */
typedef struct {
    char *result, *spare; /* `size` bytes each; they may change places */
    size_t size;
    size_t grain; /* a long buffer is cut at multiples of this; 0: never */
    int process, processes;

    int distance;      /* progress */
    size_t begin, end; /* see below */
} hpf_all_reduce;

/* Collective. Returns true when the bytes [begin, end) of `spare` are to be combined into those of `result`,
 * and false when `result` is final. A process sends at most 1 + 2 log2(processes) messages, which for a long
 * buffer with a grain hold less than three times its size. */
bool hpf_all_reduce_next(hpf_all_reduce *all);

#endif
