/* When nests wait, for how long, and in which tiles they then run.
 *
 * Every choice follows from what all processes know. In a team, the leader changes the state only while the
 * others are gathered, so they read it freely at all other times. */
#include "base/hash.h"
#include "chain/deferred.h"
#include "process/parallel.h"
#include "process/team.h"
#include <hpf/watch.h>
#include <limits.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    USUAL_CACHE = 512 << 10,
    SMALLEST_DATA = 8, /* caches: less than this gains nothing from tiles */
    WINDOW = 4,        /* caches: the shared level behind a thread's own holds about as much for it */
    MOST_STEPS = 20,
    MOST_EROSION = 4,
    LONGEST_REST = 1 << 16
};

enum { OUTERMOST = 1, NESTED };

static hpf_chain waiting;
static struct {
    bool reaches_scalars;
    bool took, is_full;  /* the answer for the last nest */
    int rest, last_rest; /* nests to pass over, after chains that gained nothing */
} state;
static _Atomic hpf_index early_iterations;
static hpf_hash joiners;
static _Thread_local bool passed;

/* The bytes of cache that each thread has to itself. */
static hpf_index cache_size(void) {
    static int agreed;
    if (agreed == 0) {
        const char *setting = getenv("HPF_CACHE_SIZE");
        long size = setting ? strtol(setting, NULL, 10) : sysconf(_SC_LEVEL2_CACHE_SIZE);
        agreed = hpf_all_min(size > 0 ? (int)hpf_min(size, INT_MAX) : USUAL_CACHE);
    }
    return agreed;
}

static hpf_index share_of(size_t bytes) {
    return (hpf_index)(bytes / (size_t)hpf_process_count() / (size_t)hpf_thread_count());
}

int hpf_chain_begin(int outer) {
    if (outer || !hpf_in_step())
        return outer ? NESTED : 0;
    HPF_LOCK_ARRAYS(error);
    size_t total = 0;
    HPF_EACH_ARRAY(array)
        total += array->is_template ? 0 : array->size;
    bool is_large = share_of(total) > SMALLEST_DATA * cache_size();
    state.rest = state.last_rest = 0;
    return is_large ? OUTERMOST : 0;
}

void hpf_chain_end(const int *began) {
    if (*began == OUTERMOST)
        hpf_chain_flush(HPF_ELEMENTS);
}

/* The bytes of all arrays of the chain, each counted once. */
static size_t data_size(void) {
    const hpf_array *seen[HPF_MOST_VIEWS];
    int count = 0;
    size_t size = 0;
    for (int n = 0; n < waiting.count; n++)
        for (int v = 0; v < waiting.loops[n]->nest.hpf_view_count && count < HPF_MOST_VIEWS; v++) {
            const hpf_array *array = waiting.loops[n]->targets[v].array;
            int k = 0;
            while (k < count && seen[k] != array)
                k++;
            if (array && k == count)
                size += (seen[count++] = array)->size;
        }
    return size;
}

/* Chooses the tiles, and returns whether a longer chain would gain nothing.
 *
 * Between the first deferred loop's tile and the last one's lies a window of rows that should stay in the
 * cache. If whole rows are too long for that, level 1 is cut in strips. */
static bool choose_tiles(void) {
    const hpf_deferred *largest = hpf_chain_largest(&waiting);
    const hpf_part *part = largest->plan->parts;
    hpf_index skews[HPF_TILED_LEVELS] = {0, 0}, least = 1, steps = 0;
    double erosion = 0;
    bool delays = false;
    for (int n = 0; n < waiting.count; n++) {
        const hpf_deferred *deferred = waiting.loops[n];
        if (deferred->delayed >= 0) {
            least = hpf_max(least, deferred->lag);
            delays = true;
        }
        if (2 * deferred->trips < largest->trips)
            continue;
        steps += deferred->reach[0] > 0;
        erosion += deferred->erosion;
        for (int level = 0; level < HPF_TILED_LEVELS; level++)
            skews[level] += deferred->reach[level] * (deferred->delayed < 0 ? 1 : 2);
    }
    hpf_index columns = part->depth < 2 ? 1 : largest->shares[1];
    hpf_index row = hpf_max(share_of(data_size()) / largest->shares[0], 1), window = WINDOW * cache_size();
    bool overflows = row * (skews[0] + 2) > window;
    waiting.tile[1] = HPF_FAR;
    if (overflows && part->depth > 1 && !delays) {
        waiting.tile[1] = hpf_max(window / (skews[0] + 2) / hpf_max(row / columns, 1), 1);
        row = hpf_max(row / columns, 1) * waiting.tile[1];
        overflows = waiting.tile[1] < skews[1];
    }
    /* Delayed stores lag by a whole tile. */
    waiting.tile[0] = hpf_max(cache_size() / (delays ? 16 : 4) / row, least);
    /* The late iterations of each loop grow with the chain's length, and the trips to memory fall. */
    return (overflows && steps >= 2) || steps >= MOST_STEPS || (double)steps * erosion >= MOST_EROSION ||
           waiting.count == HPF_MOST_DEFERRED;
}

/* Waits twice as long as the last time before it tries again. */
static void rest(void) { state.rest = state.last_rest = (int)hpf_min(2 * state.last_rest + 1, LONGEST_REST); }

/* For the leader, while the team is gathered. */
static void offer(const hpf_nest *nest, hpf_body *body, const void *captured, size_t size, int effects) {
    HPF_KEEP_ERRNO;
    state.took = state.is_full = false;
    if (state.rest > 0) {
        state.rest--;
        return;
    }
    hpf_deferred *deferred = hpf_deferred_create(nest, body, captured, size);
    state.took = deferred != NULL;
    if (deferred) {
        waiting.loops[waiting.count++] = deferred;
        state.reaches_scalars |= effects & HPF_REACHES_SCALARS || deferred->reaches_scalars;
        state.is_full = choose_tiles();
    } else if (waiting.count == 0) {
        rest();
    }
}

int hpf_defer(const hpf_nest *nest, hpf_body *body, const void *captured, size_t size, int effects) {
    if (hpf_watches(HPF_WATCH_FLAGS | (effects & HPF_SETS_ERRNO ? HPF_WATCH_ERRNO : 0))) {
        hpf_chain_flush(HPF_ELEMENTS);
        return false;
    }
    if (hpf_team_follows()) {
        hpf_team_wait();
    } else {
        hpf_team_gather();
        offer(nest, body, captured, size, effects);
        hpf_team_release();
    }
    const bool took = state.took;
    if (!took || state.is_full)
        hpf_chain_flush(HPF_ELEMENTS);
    return took;
}

/* Planning a deferred loop costs about as much as reading a fraction of the cache. */
static void retire(hpf_index early) {
    hpf_index share = share_of(data_size()), trip = hpf_max(share / hpf_chain_largest(&waiting)->trips, 1);
    bool gained = share > SMALLEST_DATA * cache_size() &&
                  early / hpf_thread_count() * trip >= waiting.count * cache_size() / 4;
    if (hpf_all_min(!gained))
        rest();
    else
        state.last_rest = 0;
    while (waiting.count > 0)
        hpf_deferred_destroy(waiting.loops[--waiting.count]);
    state.reaches_scalars = false;
}

static void run_in_team(int thread) {
    HPF_KEEP_ERRNO;
    hpf_index before = early_iterations;
    early_iterations += hpf_chain_run(&waiting, thread);
    if (hpf_team_follows()) {
        hpf_team_wait();
    } else {
        hpf_team_gather();
        retire(early_iterations - before);
        hpf_team_release();
    }
}

void hpf_chain_flush(int touched) {
    bool takes_part = hpf_in_step() || hpf_team_follows();
    if (!takes_part || waiting.count == 0 || (touched == HPF_SCALARS && !state.reaches_scalars))
        return;
#if HPF_THREADS
    if (omp_get_num_threads() > 1) {
        run_in_team(omp_get_thread_num());
        return;
    }
    int threads = hpf_team_begin();
#pragma omp parallel num_threads(threads)
    {
        hpf_team_enter(threads);
        run_in_team(omp_get_thread_num());
        hpf_team_leave(threads);
    }
    hpf_team_end(threads);
#else
    run_in_team(0);
#endif
}

void hpf_chain_register(hpf_function callee) { hpf_hash_set(&joiners, (uintptr_t)callee, &joiners); }

void hpf_chain_unload(hpf_module library) { hpf_hash_remove(&joiners, library.begin, library.end); }

void hpf_chain_pass(hpf_function callee) {
    bool joins = hpf_hash_find(&joiners, (uintptr_t)callee) != NULL;
    if (!joins)
        hpf_chain_flush(HPF_ELEMENTS);
    passed = joins;
}

int hpf_chain_join(void) {
    bool joins = passed;
    passed = false;
    return joins;
}

hpf_index hpf_chain_early_iterations(void) { return early_iterations; }
