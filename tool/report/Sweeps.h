// Remarks on nests without a directive, and on sweeps.
#ifndef HPF_REPORT_SWEEPS_H
#define HPF_REPORT_SWEEPS_H

#include "passes/LoopPlan.h"

namespace hpf {

/// Says nothing about a construct that is not provisional.
void reportProvisional(const Construct &C);

} // namespace hpf

#endif
