// Plans nests whose iterations depend on others at constant distances, and nests without a directive.
#ifndef HPF_PASSES_SWEEPS_H
#define HPF_PASSES_SWEEPS_H

#include "passes/DependenceList.h"

namespace hpf {

/// One pass over the statements that `Step` includes, in which `DependenceList` are all dependences. None,
/// with the reason in `Obstacle`, unless their distances are constant along the outermost loop at least.
std::optional<Kernel> planSweep(const Prover &Prove, const Kernel &Step,
                                const std::vector<Dependence> &DependenceList, bool MayRemap,
                                std::string &Obstacle);

/// None if no step has a home that the run could test.
std::optional<Version> provisional(std::vector<Kernel> Steps, Assumptions Assumed);

/// Whether every subscript that may be distributed in the plan's home is fixed, or follows a level.
bool followsOwnership(const Kernel &Plan);

/// What the plan's first home names, or null.
const Reference *homeOf(const Kernel &Plan);

/// Whether the loop moves the reference along one of `Dimensions`, which are bits as in a LayoutHint.
bool movesAlong(const Reference &Ref, const Loop &L, unsigned Dimensions);

} // namespace hpf

#endif
