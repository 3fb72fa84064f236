// How references move through memory in a loop, and the order of levels that follows from that.
#ifndef HPF_PASSES_STRIDES_H
#define HPF_PASSES_STRIDES_H

#include "passes/LoopPlan.h"

namespace hpf {

/// Whether successive iterations of the loop reach places that may be far apart, as down a column.
bool jumps(const Access &A, const Loop &L);

/// Chooses the level that the counted body runs innermost, if another suits the memory better than the last.
/// The levels must be independent.
void planInterchange(LoopPlan &Plan);

/// The loop whose header stands around the statements of an innermost loop: itself, or a level moved there.
const Loop &runningInnermost(const LoopPlan &Plan, const Loop &Innermost);

} // namespace hpf

#endif
