// Lets a vectorized loop update a scatter. Elsewhere each update tests whether its element is in the thread's
// dense copy; for such a loop the copy is first made to cover the bounds of the subscripts.
#ifndef HPF_PASSES_DENSECOPIES_H
#define HPF_PASSES_DENSECOPIES_H

#include "passes/Prover.h"

namespace hpf {

/// Whether the loop walks along the scatter's rows, within known bounds, and no two iterations share an
/// element.
bool isVectorizableScatter(const Prover &Prove, const Reduction &R, const Loop &L);

/// Sets the bounds of the roots that vectorized loops update. Unless `IsPossible`, those loops stay scalar.
void planDenseCopies(LoopPlan &Plan, bool IsPossible);

bool isInVectorLoop(const LoopPlan &Plan, const clang::Expr *Use);

} // namespace hpf

#endif
