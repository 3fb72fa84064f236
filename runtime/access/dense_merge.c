/* One process combines each copy straight into the array. Several first agree on the hull of all copies. */
#include "access/dense_merge.h"
#include "process/process.h"
#include "transport/transport.h"
#include <stdlib.h>

/* Up to this, an all-reduce is as cheap as any message. */
enum { SHORT_HULL = 4096 };

static const hpf_root *root_of(const hpf_dense_merge *merge) { return &merge->nest->hpf_roots[merge->root]; }

static hpf_partial_array *partial_of(const hpf_dense_merge *merge, hpf_scope *scope) {
    return hpf_scope_partial(scope, merge->nest, merge->root);
}

/* What the processes agree on, as the greatest of each. Addresses differ between them, but offsets do not. */
enum { BEFORE, AFTER, SIZE, HAS_CELLS, LACKS_ROOM, FACT_COUNT };

static bool agree(hpf_dense_merge *merge, hpf_addresses own, bool has_cells) {
    const uintptr_t base = (uintptr_t)root_of(merge)->hpf_pointer;
    hpf_partial_array *first = partial_of(merge, merge->scopes);
    first->form = HPF_PARTIAL_COPIED; /* so that it is cleared, even if the thread had no updates */
    const bool is_empty = hpf_addresses_are_empty(own);
    int64_t facts[FACT_COUNT] = {[BEFORE] = is_empty ? INT64_MIN : (int64_t)(base - own.begin),
                                 [AFTER] = is_empty ? INT64_MIN : (int64_t)(own.end - base),
                                 [SIZE] = (int64_t)hpf_addresses_size(own),
                                 [HAS_CELLS] = has_cells,
                                 [LACKS_ROOM] = !hpf_dense_reserve(&first->dense, HPF_DENSE_LIMIT)};
    hpf_all_max(facts, FACT_COUNT);

    /* An all-reduce moves the hull about twice, and a gather what each process has. */
    const int64_t size = facts[SIZE] == 0 ? 0 : facts[BEFORE] + facts[AFTER];
    const bool pays = size <= SHORT_HULL || 3 * size <= 2 * facts[SIZE] * hpf_process_count();
    if (size == 0 || size > HPF_DENSE_LIMIT || !pays || facts[LACKS_ROOM]) {
        merge->stage = HPF_MERGE_DONE;
        return size > 0 || facts[HAS_CELLS];
    }
    merge->hull = (hpf_addresses){base - (uintptr_t)facts[BEFORE], base + (uintptr_t)facts[AFTER]};
    hpf_dense_cover(&first->dense, root_of(merge), merge->hull);
    merge->next++;
    merge->memory = hpf_resize(NULL, (size_t)size, 1);
    merge->all = (hpf_all_reduce){.result = hpf_dense_cell(&first->dense, merge->hull.begin),
                                  .spare = merge->memory,
                                  .size = (size_t)size,
                                  .grain = root_of(merge)->hpf_element,
                                  .process = hpf_process_rank(),
                                  .processes = hpf_process_count()};
    first->dense.way.hpf_size = 0;
    return facts[HAS_CELLS];
}

bool hpf_dense_merge_begin(hpf_dense_merge *merge, const hpf_nest *nest, int root, hpf_scope scopes[],
                           int scope_count) {
    *merge = (hpf_dense_merge){
        .nest = nest, .root = root, .scopes = scopes, .next = scopes, .end = scopes + scope_count};
    hpf_addresses own = {0};
    bool has_cells = false;
    for (hpf_scope *scope = scopes; scope < merge->end; scope++) {
        hpf_partial_array *partial = partial_of(merge, scope);
        hpf_dense_trim(&partial->dense, root_of(merge));
        own = hpf_addresses_hull(own, hpf_dense_addresses(&partial->dense));
        has_cells |= partial->cells.first != NULL;
    }
    return hpf_process_count() > 1 ? agree(merge, own, has_cells) : has_cells;
}

static size_t next_of_threads(hpf_dense_merge *merge, void **into, void **from) {
    size_t size = 0;
    for (; size == 0 && merge->next < merge->end; merge->next++) {
        hpf_dense_copy *copy = &partial_of(merge, merge->next)->dense;
        const uintptr_t address = copy->way.hpf_begin;
        size = copy->way.hpf_size;
        copy->way.hpf_size = 0;
        *into =
            (void *)(merge->memory ? (uintptr_t)merge->all.result + address - merge->hull.begin : address);
        *from = hpf_dense_cell(copy, address);
    }
    return size;
}

static size_t next_of_processes(hpf_dense_merge *merge, void **into, void **from) {
    hpf_all_reduce *all = &merge->all;
    while (hpf_all_reduce_next(all)) {
        *into = all->result + all->begin;
        *from = all->spare + all->begin;
        if (all->end > all->begin)
            return all->end - all->begin;
    }
    merge->stage = HPF_MERGE_DONE;
    *into = (void *)merge->hull.begin;
    *from = all->result;
    return all->size;
}

size_t hpf_dense_merge_next(hpf_dense_merge *merge, void **into, void **from) {
    if (merge->stage == HPF_MERGE_THREADS) {
        const size_t size = next_of_threads(merge, into, from);
        if (size > 0)
            return size;
        merge->stage = merge->memory ? HPF_MERGE_PROCESSES : HPF_MERGE_DONE;
    }
    if (merge->stage == HPF_MERGE_PROCESSES)
        return next_of_processes(merge, into, from);
    free(merge->memory);
    return 0;
}
