// Splits an independent nest into several passes.
#ifndef HPF_PASSES_SPLIT_H
#define HPF_PASSES_SPLIT_H

#include "passes/DependenceList.h"

namespace hpf {

/// A version in which each recurrence is a sweep, and each pass has one home; none if that gains nothing over
/// `Unsplit`. The outermost loop is independent, if the assumptions hold.
std::optional<Version> planSplit(const Prover &Prove, const Kernel &Unsplit,
                                 const Assumptions &Independence = {});

} // namespace hpf

#endif
