/* What running as written needs, and whether it pays. */
#ifndef HPF_WRITTEN_DEMAND_H
#define HPF_WRITTEN_DEMAND_H

#include "array/copy.h"
#include "meter/slow.h"
#include <hpf/region.h>

/* needs.c. From what a region says that it may touch to pages of arrays. */

typedef struct {
    HPF_VECTOR(hpf_hold); /* at most two for each array: what is read, and what is written */
    hpf_index size;       /* of all their pages */
    uint64_t newest;      /* the greatest id of any array, if the region may also touch newer ones; else 0 */
} hpf_wanted;

/* Local; any thread. Whether a glance shows that nothing is mapped. */
bool hpf_needs_are_plain(const hpf_region *region);

/* Local, in step. The result is the same on all processes, and stands until the next call. */
const hpf_wanted *hpf_needs_resolve(const hpf_region *region);

/* demand.c. Whether plain copies pay.
 *
 * A copy is often worth its price only over many runs of a loop, or of several. So each array keeps a
 * balance, its demand: what running as written would lately have saved, less what it would have cost the
 * parallel loops that store to the array. The copy is fetched when the balance reaches its price, and
 * defended against those loops until the balance is spent. That costs at most a small multiple of the best
 * choice in hindsight.
 *
 * The main thread calls these in step. Amounts are nanoseconds. */

/* For a loop that gains so much from running as written. Books the gain in the name of the line, and returns
 * whether the copies are now worth their price. */
bool hpf_demand_add(const hpf_wanted *wanted, double gain, hpf_slow_line *line);

/* For a parallel loop that would lose so much. Books the loss, and returns the line for whose sake the loop
 * should run as written all the same, or NULL. `regret` is the loop's own, and starts as 0. */
hpf_slow_line *hpf_demand_spend(const hpf_wanted *wanted, double loss, double *regret);

/* For a parallel loop whose loss has no bound. A copy of what it mostly overwrites cannot outlast it, so the
 * demand for that counts no longer. */
void hpf_demand_cancel(const hpf_wanted *wanted);

/* Whether there is any demand to spend, and whether the array's would be defended. */
bool hpf_demand_exists(void);
bool hpf_demand_defends(const hpf_array *array);

#endif
