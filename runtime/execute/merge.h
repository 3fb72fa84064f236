/* Combining partial results in a fixed tree, so that every process and every run gets the same bits. */
#ifndef HPF_EXECUTE_MERGE_H
#define HPF_EXECUTE_MERGE_H

#include "comm/comm.h"

/* All zeros is a merge without memory. */
typedef struct {
    hpf_buffer slots; /* `spacing` apart: one for each thread, and one to receive in */
    size_t spacing;
    int threads, next_thread;
    hpf_all_reduce all; /* its result and its range of bytes also hold for the threads' steps */
} hpf_merge_tree;

/* A thread that merges alone passes process 0 of 1. */
void hpf_merge_start(hpf_merge_tree *merge, size_t size, int threads, int process, int processes);

/* As hpf_loop_merge. */
bool hpf_merge_next(hpf_merge_tree *merge, void **into, void **from);

/* Frees the memory if there is more of it than `kept` bytes. */
void hpf_merge_trim(hpf_merge_tree *merge, size_t kept);

#endif
