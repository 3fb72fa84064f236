// Explanations: the facts about a file, an array or a loop, written out.
#ifndef HPF_REPORT_EXPLAIN_H
#define HPF_REPORT_EXPLAIN_H

#include "passes/LoopPlan.h"

namespace hpf {

/// In the format that the options ask for.
std::string explain(const Program &P, const std::vector<Construct> &Constructs);

/// Plain text of several lines.
std::string describeArray(const Program &P, const Mapping &M);
std::string describeLoop(const Construct &C);

} // namespace hpf

#endif
