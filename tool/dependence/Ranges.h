// Bounds the values of subscripts, and splits flat ones.
#ifndef HPF_DEPENDENCE_RANGES_H
#define HPF_DEPENDENCE_RANGES_H

#include "analysis/Nest.h"

namespace hpf {

/// A lower or an upper bound of `P` over all iterations, in terms of invariants and the index of `Kept`.
std::optional<Poly> extreme(const Nest &N, Poly P, bool Upper, const Loop *Kept = nullptr);

/// The strides that flat references to the same array suggest, largest first: `m` for `u[i * m + j]`.
std::vector<Poly> flatStrides(const Nest &N, const Access &A);

/// One value for each stride and one for the rest, such that they add up to `Flat`.
std::vector<Poly> splitFlat(Poly Flat, const std::vector<Poly> &Strides);

} // namespace hpf

#endif
