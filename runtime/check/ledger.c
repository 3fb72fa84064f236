/* One run of a marked loop: gathers the traces of its threads, and the stores of the other processes. */
#include "base/hash.h"
#include "check/trace.h"
#include "comm/comm.h"
#include "process/parallel.h"
#include "process/process.h"
#include <hpf/access.h>

/* The stores of other processes are taken in turns, of this many bytes or of one process. */
enum { BYTES_IN_TURN = 4 << 20 };

struct hpf_ledger {
    const hpf_claim *claim;
    const hpf_nest *nest;
    bool is_divided;
    int threads;
    hpf_trace *traces[];
};

/* The processes must be starting the same loop, on the same iterations and arrays. */
static void compare_steps(const hpf_site *site, const hpf_nest *nest) {
    uint64_t detail = hpf_mix(hpf_digest(site->hpf_file, strlen(site->hpf_file)), (uint64_t)site->hpf_line);
    for (const hpf_level *level = nest->hpf_levels; level < nest->hpf_levels + nest->hpf_depth; level++)
        detail = hpf_mix(hpf_mix(hpf_mix(detail, level->hpf_first), level->hpf_step), level->hpf_trips);
    for (int view = 0; view < nest->hpf_view_count; view++)
        if (HPF_IN_ARENA(nest->hpf_views[view].hpf_root))
            detail = hpf_mix(detail, (uintptr_t)nest->hpf_views[view].hpf_root);
    hpf_check_place(site->hpf_file, site->hpf_line);
    hpf_steps_compare("starting a parallel loop", detail);
}

hpf_ledger *hpf_check_begin(const hpf_claim *claim, const hpf_nest *nest) {
    const bool is_divided = nest && hpf_in_step();
    if (HPF_PROCESSES && is_divided)
        compare_steps(&claim->hpf_at, nest);
    const int threads = is_divided ? hpf_thread_count() : 1;
    hpf_ledger *ledger = hpf_new(1, sizeof *ledger + (size_t)threads * sizeof(hpf_trace *));
    *ledger = (hpf_ledger){claim, nest, is_divided, threads};
    return ledger;
}

int hpf_check_enter(hpf_ledger *ledger) {
    const int thread = ledger->is_divided ? hpf_omp_thread() : 0;
    ledger->traces[thread] = hpf_trace_open(ledger->claim, ledger->is_divided, __builtin_frame_address(0));
    return thread;
}

/* Plain memory lies at other addresses in each process, so its walks travel as offsets from a root of the
 * nest. They then carry the root's number in place of their origin. */
static void pack_stores(const hpf_ledger *ledger, const hpf_walk_list *own, hpf_walks *packed) {
    const size_t size = hpf_walk_size(ledger->claim);
    for (size_t at = 0; at < own->size; at += size) {
        const hpf_walk *walk = (const hpf_walk *)(own->bytes + at);
        if (walk->kind != HPF_WALK_WRITE || (!HPF_IN_ARENA(walk->address) && walk->reference->hpf_root < 0))
            continue;
        hpf_walk *copy = memcpy(hpf_walks_add(packed, ledger->claim), walk, size);
        copy->origin = 0;
        if (HPF_IN_ARENA(walk->address))
            continue;
        copy->origin = (uintptr_t)HPF_ROOT(walk->reference->hpf_root);
        copy->address -= (uintptr_t)ledger->nest->hpf_roots[walk->reference->hpf_root].hpf_pointer;
    }
}

static void unpack_stores(const hpf_ledger *ledger, char *bytes, size_t size) {
    for (size_t at = 0; at < size; at += hpf_walk_size(ledger->claim)) {
        hpf_walk *walk = (hpf_walk *)(bytes + at);
        if (walk->origin)
            walk->address += (uintptr_t)ledger->nest->hpf_roots[walk->origin - 1].hpf_pointer;
    }
}

static void compare(const hpf_ledger *ledger, const hpf_walk_list lists[], int count, hpf_verdict *verdict) {
    hpf_overlap overlap;
    if (!verdict->line && hpf_overlap_find(ledger->claim, lists, count, &overlap))
        hpf_verdict_of_overlap(verdict, ledger->claim, &overlap);
}

/* Collective. `lists` starts with those of the threads, and has room for one of each process. */
static void compare_with_others(const hpf_ledger *ledger, hpf_walk_list lists[], hpf_verdict *verdict) {
    const int count = hpf_process_count(), self = hpf_process_rank();
    HPF_AUTO hpf_walks packed = {0};
    for (int thread = 0; thread < ledger->threads; thread++)
        pack_stores(ledger, &lists[thread], &packed);
    HPF_AUTO size_t *sizes = hpf_all_gather_each(&packed.count, sizeof packed.count);
    for (int first = 0, end = 0; first < count; first = end) {
        size_t total = 0;
        HPF_AUTO size_t *turn = hpf_new((size_t)count, sizeof *turn);
        for (; end < count && (total == 0 || total + sizes[end] <= BYTES_IN_TURN); end++)
            total += turn[end] = sizes[end];
        HPF_AUTO char *all = hpf_resize(NULL, total, 1);
        const char *next = all;
        hpf_all_gather_in_order(all, packed.items, turn);
        unpack_stores(ledger, all, total);
        int used = ledger->threads;
        for (int process = first; process < end; next += turn[process++])
            if (process != self)
                lists[used++] = (hpf_walk_list){next, turn[process], process};
        compare(ledger, lists, used, verdict);
    }
}

static void judge(const hpf_ledger *ledger, bool is_shared, hpf_verdict *verdict) {
    HPF_AUTO hpf_walk_list *lists =
        hpf_new((size_t)ledger->threads + (is_shared ? (size_t)hpf_process_count() : 0), sizeof *lists);
    for (int thread = 0; thread < ledger->threads; thread++) {
        const hpf_trace *trace = ledger->traces[thread];
        if (!trace)
            continue;
        lists[thread] = (hpf_walk_list){trace->walks.items, trace->walks.count, hpf_process_rank()};
        if (trace->stray.count > 0 && !verdict->line)
            hpf_verdict_of_stray(verdict, ledger->claim, (const hpf_walk *)trace->stray.items,
                                 HPF_PROCESSES ? hpf_process_rank() : thread);
    }
    if (is_shared && !(ledger->claim->hpf_flags & HPF_CLAIM_READS))
        compare_with_others(ledger, lists, verdict);
    else
        compare(ledger, lists, ledger->threads, verdict);
}

void hpf_check_end(hpf_ledger *const *checked) {
    HPF_KEEP_ERRNO;
    hpf_ledger *ledger = *checked;
    const int count = hpf_process_count();
    const bool is_shared = ledger->is_divided && count > 1;
    hpf_verdict verdict;
    verdict.line = 0;
    judge(ledger, is_shared, &verdict);
    const int finder = is_shared ? hpf_first_process(verdict.line != 0) : count;
    if (finder < count)
        hpf_broadcast(&verdict, sizeof verdict, finder);
    if (verdict.line)
        hpf_verdict_announce(&verdict, ledger->claim, is_shared);
    for (int thread = 0; thread < ledger->threads; thread++)
        hpf_trace_destroy(ledger->traces[thread]);
    free(ledger);
}
