// Keeps a view that would travel from the iterations whose tests never lead to it.
#ifndef HPF_PASSES_LIMITS_H
#define HPF_PASSES_LIMITS_H

#include "passes/Prover.h"

namespace hpf {

void limitViews(const Prover &Prove, Kernel &Plan);

} // namespace hpf

#endif
