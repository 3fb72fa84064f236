/* What the tests of the accessors share: arrays of many layouts with a plain twin, and loops run by hand. */
#ifndef HPF_TEST_ACCESS_FIXTURES_H
#define HPF_TEST_ACCESS_FIXTURES_H

#include "access/access.h"
#include "array/array.h"
#include "comm/comm.h"
#include "random_mappings.h"
#include <hpf/runtime.h>
#include <stdlib.h>
#include <string.h>

enum { BY_ROWS, BY_ELEMENTS, BY_SEVENS, IN_TILES, IN_MIXED_TILES, BY_COLUMNS, REPLICATED, LAYOUT_COUNT };

/* Zeros, with shadows wherever the layout allows them. */
static inline void *create_mapped(int layout, hpf_index rows, hpf_index columns, size_t element) {
    static const hpf_format formats[LAYOUT_COUNT][2] = {
        [BY_ROWS] = {{.hpf_kind = HPF_BLOCK}, {.hpf_kind = HPF_WHOLE}},
        [BY_ELEMENTS] = {{.hpf_kind = HPF_CYCLIC}},
        [BY_SEVENS] = {{.hpf_kind = HPF_CYCLIC, .hpf_sized = 1, .hpf_length = 7}},
        [IN_TILES] = {{.hpf_kind = HPF_BLOCK}, {.hpf_kind = HPF_BLOCK}},
        [IN_MIXED_TILES] = {{.hpf_kind = HPF_CYCLIC, .hpf_sized = 1, .hpf_length = 2},
                            {.hpf_kind = HPF_BLOCK}},
        [BY_COLUMNS] = {{.hpf_kind = HPF_WHOLE}, {.hpf_kind = HPF_CYCLIC}}};
    const bool flat = layout == BY_ELEMENTS || layout == BY_SEVENS;
    const hpf_mapping how = {.hpf_name = "a",
                             .hpf_at = {__FILE__, __LINE__},
                             .hpf_element = element,
                             .hpf_rank = flat ? 1 : 2,
                             .hpf_extents = {flat ? rows * columns : rows, columns},
                             .hpf_formats = {formats[layout][0], formats[layout][1]},
                             .hpf_shadow = {{1, 1}, {2, 1}}};
    void *mapped = hpf_calloc(&how, (size_t)(rows * columns), element);
    CHECK(mapped);
    return mapped;
}

static inline void check_twins(const void *mapped, const void *plain, size_t size) {
    CHECK(hpf_memcmp(mapped, plain, size) == 0);
}

static inline void check_same_everywhere(uint64_t value) {
    uint64_t first = value;
    hpf_broadcast(&first, sizeof first, 0);
    CHECK(first == value);
}

static inline uint64_t version_of(const void *mapped) { return hpf_array_find(mapped)->version; }

typedef void iteration(hpf_index i);

static inline void run_thread(int thread, hpf_index count, iteration *body) {
    const int threads = hpf_thread_count();
    hpf_access_enter(thread);
    for (hpf_index i = 0; i < count; i++)
        if (i / 3 % (threads * (hpf_index)hpf_process_count()) == hpf_process_rank() * threads + thread)
            body(i);
    hpf_access_leave();
}

/* Deals the iterations out in threes, whoever owns what. The caller ends with hpf_access_end. */
static inline void run_divided(const hpf_nest *nest, hpf_index count, iteration *body) {
    hpf_access_begin(nest, HPF_PROCESSES);
#if HPF_THREADS
#pragma omp parallel for num_threads(hpf_thread_count()) schedule(static, 1)
#endif
    for (int thread = 0; thread < hpf_thread_count(); thread++)
        run_thread(thread, count, body);
    hpf_access_finish();
}

static inline void run_loop(const hpf_nest *nest, hpf_index count, iteration *body) {
    run_divided(nest, count, body);
    hpf_access_end();
}

#endif
