// Results that depend on the order of a loop's iterations although those are independent: an extreme that
// meets a NaN, zeros of both signs or a value too large for it, and what is left in a `new` variable.
//
// Such values are rare. A loop that can run twice is vectorized, watches for them, and runs again as written
// after one. Any other notes in which iteration it met them.
#ifndef HPF_PASSES_ORDER_H
#define HPF_PASSES_ORDER_H

#include "passes/Prover.h"

namespace hpf {

/// If a reduction of the nest minds the order: the guards under which a second run stores what the first did.
std::optional<std::vector<Guard>> guardsToRepeat(const Prover &Prove);

/// Whether the body notes the iteration of some values for the reduction, and so must keep its order in a
/// tile.
bool tracksOrder(const Nest &N, const Reduction &R);

/// Whether a `new` variable is needed later, and the copy of the last iteration is what the plain loop
/// leaves. The levels are complete.
bool leavesLastCopy(const Kernel &Plan, const clang::VarDecl *Variable);

/// Whether code after the nest may read a `new` array, or the scratch behind such a pointer.
bool isReadLater(const Nest &N, const clang::VarDecl *Variable);

/// Whether the loop's last trip alone might not leave all that later code reads of a `new` array. It then
/// cannot be an inner level.
bool cutsLastCopy(const Nest &N, const Loop &L);

/// Whether all code after the loop, in other files too, finds in `new` arrays what the plain loop leaves.
bool leavesAllCopies(const Kernel &Plan);

/// Sets `C.Undivided`, `C.Repeated` or neither. The versions are complete.
void planOrder(const std::vector<Guard> &ToRepeat, Construct &C);

} // namespace hpf

#endif
