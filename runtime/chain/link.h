/* Chains: nests that wait, and then run together (time tiling).
 *
 * First each thread runs, with no message and no barrier, the iterations of all links that depend on nothing
 * but its own. They are *early*, and are taken in skewed tiles. Then the links run in order as ordinary loops
 * that skip those iterations. What they have left is a wedge along the borders between threads, and wherever
 * subscripts wrap around; so shadows need not be deeper, and every element is computed once.
 *
 *     chain.c   when nests wait, and for how long
 *     link.c    a waiting nest
 *     order.c   a thread's early iterations, and their skews
 *     run.c     both phases
 *     stores.c  the stores of a forall that reads what it overwrites */
#ifndef HPF_CHAIN_LINK_H
#define HPF_CHAIN_LINK_H

#include "chain/box.h"
#include "loop/plan.h"
#include <hpf/chain.h>

enum {
    HPF_MOST_LINKS = 96,
    HPF_MOST_LINK_VIEWS = 64,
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
    hpf_view *views;
    hpf_subscript (*subscripts)[HPF_MAX_RANK];
} hpf_link;

typedef struct {
    hpf_link *links[HPF_MOST_LINKS];
    int count;
    hpf_index tile[HPF_TILED_LEVELS]; /* trips; HPF_FAR for a level that stays whole */
} hpf_chain;

/* link.c. Returns null, on all processes, for a nest that cannot wait. */
hpf_link *hpf_link_create(const hpf_nest *nest, hpf_body *body, const void *captured, size_t size);
void hpf_link_destroy(hpf_link *link);

/* order.c. What one thread does early for a link. A trip at a tiled level belongs to tile number
 * (trip + skew) / tile. The delayed stores of the trips in `stored` are made one tile later. */
typedef struct {
    hpf_box early, stored;
    hpf_index skews[HPF_TILED_LEVELS];
} hpf_lead;
void hpf_chain_order(const hpf_chain *chain, int thread, hpf_lead leads[]);
/* The link with the most iterations, whose levels the tiles follow. */
const hpf_link *hpf_chain_largest(const hpf_chain *chain);

/* run.c. All threads of a team call it. Returns this thread's early iterations after the first link. */
hpf_index hpf_chain_run(const hpf_chain *chain, int thread);

#endif
