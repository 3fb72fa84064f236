/* Directives for tests, and writing and checking arrays of longs through their local sections. */
#ifndef HPF_TEST_SECTIONS_H
#define HPF_TEST_SECTIONS_H

#include "access/access.h"
#include "array/acquire.h"
#include "comm/comm.h"
#include "random_mappings.h"
#include <hpf/runtime.h>
#include <stdio.h>

/* The members that follow the name and rank. */
#define DIRECTIVE(name, rank, ...)                                                                           \
    (&(hpf_mapping){.hpf_name = name,                                                                        \
                    .hpf_at = {__FILE__, __LINE__},                                                          \
                    .hpf_element = sizeof(long),                                                             \
                    .hpf_rank = rank,                                                                        \
                    __VA_ARGS__})
#define BLOCKS {.hpf_kind = HPF_BLOCK}
#define CYCLES(k) {.hpf_kind = HPF_CYCLIC, .hpf_sized = 1, .hpf_length = k}
#define WHOLE {.hpf_kind = HPF_WHOLE}
#define TABLE(kind, table) {kind, 0, sizeof table / sizeof *table, table, -(int)sizeof *table}
#define VECTOR(name, extent, ...) DIRECTIVE(name, 1, .hpf_extents = {extent}, .hpf_formats = {__VA_ARGS__})
#define MATRIX(name, n, m, ...) DIRECTIVE(name, 2, .hpf_extents = {n, m}, .hpf_formats = {__VA_ARGS__})
#define ALIGNED_VECTOR(name, extent, target, scale, offset)                                                  \
    DIRECTIVE(name, 1, .hpf_extents = {extent}, .hpf_kind = HPF_ALIGNED, .hpf_target = target,               \
              .hpf_target_rank = 1, .hpf_alignments = {{0, scale, offset}})

static inline int processors(void) { return HPF_PROCESSES ? hpf_process_count() : hpf_thread_count(); }

static inline int owner_of(const void *address, hpf_index offset) {
    const hpf_layout *layout = hpf_array_find(address)->layout;
    hpf_index index[HPF_MAX_RANK];
    element_at(layout, offset, index);
    return hpf_layout_owner(layout, index);
}

/* The element at a row-major offset, or NULL if another process has it. */
static inline long *local_element(const hpf_array *array, hpf_index offset) {
    if (!HPF_PROCESSES)
        return (long *)array->section.origin + offset;
    hpf_index index[HPF_MAX_RANK];
    element_at(array->layout, offset, index);
    if (hpf_layout_owner(array->layout, index) != hpf_process_rank())
        return NULL;
    return (long *)array->section.origin + local_offset(array->layout, array->section.strides, index);
}

/* Element k becomes factor * (k + 1), for k below `count`. */
static inline void fill(void *address, hpf_index count, long factor) {
    hpf_array *array = hpf_array_find(address);
    for (hpf_index k = 0; k < count; k++) {
        long *element = local_element(array, k);
        if (element)
            *element = factor * (k + 1);
    }
    hpf_commit(array);
}

static inline bool holds(const void *address, hpf_index count, long factor) {
    const hpf_array *array = hpf_array_find(address);
    for (hpf_index k = 0; k < count; k++) {
        const long *element = local_element(array, k);
        if (element && *element != factor * (k + 1))
            return false;
    }
    return true;
}

static inline int array_count(void) {
    int count = 0;
    HPF_EACH_ARRAY(array)
        count++;
    return count;
}

/* A line of /proc/self/status, such as "VmHWM: %zu", in bytes. */
static inline size_t memory_figure(const char *format) {
    FILE *status = fopen("/proc/self/status", "r");
    CHECK(status);
    char line[256];
    size_t kibibytes = 0;
    while (fgets(line, sizeof line, status))
        sscanf(line, format, &kibibytes);
    fclose(status);
    return kibibytes << 10;
}

#endif
