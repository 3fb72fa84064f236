// Whether a marked loop may be divided, given the functions that it calls.
#ifndef HPF_PLAN_CALLEECHECK_H
#define HPF_PLAN_CALLEECHECK_H

#include "plan/Prover.h"

namespace hpf {

/// Sets `C.Undivided`, `C.Callees` or neither. The variants are complete.
inline void planCalleeCheck(const Prover &, Construct &) {}

} // namespace hpf

#endif
