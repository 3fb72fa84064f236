/* Chains: deferred loops, which wait and then run together (time tiling).
 *
 * First each thread runs, with no message and no barrier, the iterations of all of them that depend on
 * nothing but its own. They are *early*, and are taken in skewed tiles. Then the loops run in order as
 * ordinary ones that skip those iterations. What they have left is a wedge along the borders between threads,
 * and wherever subscripts wrap around; so shadows need not be deeper, and every element is computed once.
 *
 *     chain.c      when nests wait, and for how long
 *     deferred.c   a waiting nest
 *     order.c      a thread's early iterations, and their skews
 *     run.c        both phases
 *     stores.c     the stores of a forall that reads what it overwrites */
#ifndef HPF_CHAIN_DEFERRED_H
#define HPF_CHAIN_DEFERRED_H

#include "loop/plan.h"
#include <hpf/chain.h>

/* Trips, with a range for each level. All zeros is an empty box. */
typedef struct {
    int depth;
    hpf_range levels[HPF_MAX_RANK];
} hpf_box;

enum { HPF_MOST_PIECES = 2 * HPF_MAX_RANK };

static inline hpf_box hpf_box_of(int depth, const hpf_range levels[]) {
    hpf_box box = {.depth = depth};
    for (int level = 0; level < depth; level++)
        box.levels[level] = levels[level];
    return box;
}

static inline hpf_index hpf_box_size(const hpf_box *box) {
    hpf_index size = box->depth > 0;
    for (int level = 0; level < box->depth; level++)
        size *= hpf_range_size(box->levels[level]);
    return size;
}

static inline hpf_box hpf_box_meet(hpf_box box, const hpf_box *other) {
    for (int level = 0; level < box.depth; level++)
        box.levels[level] = hpf_range_meet(box.levels[level], other->levels[level]);
    return box;
}

/* Cuts what is left of the box without the hole into disjoint pieces, and returns their number. */
static inline int hpf_box_subtract(hpf_box box, const hpf_box *hole, hpf_box pieces[HPF_MOST_PIECES]) {
    hpf_box common = hpf_box_meet(box, hole);
    if (hpf_box_size(&common) == 0) {
        pieces[0] = box;
        return hpf_box_size(&box) > 0;
    }
    int count = 0;
    for (int level = 0; level < box.depth; level++) {
        hpf_range all = box.levels[level], inner = common.levels[level];
        hpf_range sides[] = {{all.begin, inner.begin}, {inner.end, all.end}};
        for (int side = 0; side < 2; side++) {
            box.levels[level] = sides[side];
            if (!hpf_range_is_empty(sides[side]))
                pieces[count++] = box;
        }
        box.levels[level] = inner;
    }
    return count;
}

enum {
    HPF_MOST_DEFERRED = 96,
    HPF_MOST_VIEWS = 64,
    HPF_TILED_LEVELS = 2 /* tiles advance along level 0, in strips of level 1 */
};

typedef struct {
    hpf_nest nest;
    hpf_body *body;
    void *captured;
    hpf_target *targets;
    hpf_plan *plan; /* of its own, since the frames are those of its arrays */
    int delayed;    /* the view whose stores must wait until the old values have been read, or -1 */
    hpf_index lag;  /* for how many trips of level 0 at least */
    bool reaches_scalars;

    /* Of the plan's main part, and the same on all processes. */
    hpf_index trips, shares[HPF_MAX_RANK]; /* of one thread, in all and at each level */
    hpf_index reach[HPF_TILED_LEVELS];     /* in trips, from an iteration to the elements that it reads */
    double erosion; /* the share of a thread's iterations that have another's elements in reach */

    hpf_level levels[HPF_MAX_RANK];
    int homes[HPF_MOST_VIEWS];
    hpf_view *views;
    hpf_subscript (*subscripts)[HPF_MAX_RANK];
} hpf_deferred;

typedef struct {
    hpf_deferred *loops[HPF_MOST_DEFERRED];
    int count;
    hpf_index tile[HPF_TILED_LEVELS]; /* trips; HPF_FAR for a level that stays whole */
} hpf_chain;

/* deferred.c. Returns null, on all processes, for a nest that cannot wait. */
hpf_deferred *hpf_deferred_create(const hpf_nest *nest, hpf_body *body, const void *captured, size_t size);
void hpf_deferred_destroy(hpf_deferred *deferred);

/* order.c. What one thread does early for a deferred loop. A trip at a tiled level belongs to tile number
 * (trip + skew) / tile. The delayed stores of the trips in `stored` are made one tile later. */
typedef struct {
    hpf_box early, stored;
    hpf_index skews[HPF_TILED_LEVELS];
} hpf_lead;
void hpf_chain_order(const hpf_chain *chain, int thread, hpf_lead leads[]);
/* The deferred loop with the most iterations, whose levels the tiles follow. */
const hpf_deferred *hpf_chain_largest(const hpf_chain *chain);

/* run.c. All threads of a team call it. Returns this thread's early iterations after the first deferred loop.
 */
hpf_index hpf_chain_run(const hpf_chain *chain, int thread);

/* chain.c */
void hpf_chain_unload(hpf_module library);

/* stores.c. The delayed stores of a deferred loop, in buffers that stand in for the array. */

/* One element for each trip of a box. All zeros is an empty batch. */
typedef struct {
    hpf_box box;
    hpf_buffer data;
} hpf_batch;

typedef HPF_VECTOR(hpf_batch) hpf_batches;

/* Turns the window of a tile with these trips from the array to the batch. */
void hpf_batch_redirect(hpf_batch *batch, const hpf_deferred *deferred, const hpf_box *box,
                        hpf_window *window);

/* Stores the batch's trips in `wanted` through the array's window for the tile `whole`. */
void hpf_batch_store(const hpf_batch *batch, const hpf_deferred *deferred, const hpf_box *wanted,
                     const hpf_box *whole, const hpf_window *window);

/* Appends an empty batch, or copies of a batch's trips outside `except`. */
static inline hpf_batch *hpf_batches_add(hpf_batches *list) { return HPF_PUSH(list, (hpf_batch){0}); }
void hpf_batches_keep(hpf_batches *list, const hpf_batch *batch, const hpf_deferred *deferred,
                      const hpf_box *except);
void hpf_batches_destroy(hpf_batches *list);

#endif
