/* Whether plain copies pay.
 *
 * A copy is often worth its price only over many runs of a loop, or of several. So each array keeps a
 * balance, its demand: what running as written would lately have saved, less what it would have cost the
 * parallel loops that store to the array. The copy is fetched when the balance reaches its price, and
 * defended against those loops until the balance is spent. That costs at most a small multiple of the best
 * choice in hindsight.
 *
 * The main thread calls these in step. Amounts are nanoseconds. */
#ifndef HPF_COPY_DEMAND_H
#define HPF_COPY_DEMAND_H

#include "copy/needs.h"

/* For a loop that gains so much from running as written. Books the gain in the name of the line, and returns
 * whether the copies are now worth their price. */
bool hpf_demand_add(const hpf_wanted *wanted, double gain, struct hpf_slow_line *line);

/* For a parallel loop that would lose so much. Books the loss, and returns the line for whose sake the loop
 * should run as written all the same, or NULL. `regret` is the loop's own, and starts as 0. */
struct hpf_slow_line *hpf_demand_spend(const hpf_wanted *wanted, double loss, double *regret);

/* Whether there is any demand to spend, and whether the array's would be defended. */
bool hpf_demand_exists(void);
bool hpf_demand_defends(const hpf_array *array);

#endif
