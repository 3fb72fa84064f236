// Reductions that no clause names: arrays that an `independent` loop only updates, as in `count[key[i]]++`.
#ifndef HPF_PASSES_IMPLIEDREDUCTIONS_H
#define HPF_PASSES_IMPLIEDREDUCTIONS_H

#include "passes/LoopPlan.h"

namespace hpf {

/// Those whose updates may meet in different iterations. Reports nothing.
std::vector<Reduction> findImpliedReductions(const Program &P, const Directive &Mark);

/// The roots that might be other names for the array of an implied reduction, or for one that a loop which
/// may run twice stores to.
struct AliasCheck {
    struct Pair {
        const Access *Update, *Other;
        bool NeedsProof; ///< Or else two pointers to plain memory need only differ.
        Obstacle Failure;
    };
    std::vector<Pair> Pairs;
};

void planAliasCheck(Construct &C);

} // namespace hpf

#endif
