// Tells the user what the plans do: -Rhpf remarks, and warnings about what is costly.
#ifndef HPF_REPORT_REMARKS_H
#define HPF_REPORT_REMARKS_H

#include "passes/LoopPlan.h"

namespace hpf {

/// Who runs the iterations, in a few words.
std::string describeHome(const LoopPlan &Plan);

/// A store to unmapped memory that makes every process run all iterations, or null.
const clang::Expr *unfollowedStore(const LoopPlan &Plan);

void reportPlans(const Unit &U, const std::vector<Construct> &Constructs);

} // namespace hpf

#endif
