// Bounds the values of subscripts.
#ifndef HPF_DEPENDENCE_RANGES_H
#define HPF_DEPENDENCE_RANGES_H

#include "analysis/Nest.h"

namespace hpf {

/// A lower or an upper bound of `P` over all iterations, in terms of invariants and the index of `Kept`.
std::optional<Poly> extreme(const Nest &N, Poly P, bool Upper, const Loop *Kept = nullptr);

} // namespace hpf

#endif
