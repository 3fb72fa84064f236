// Whether the accesses to one array may meet, by more than isl can tell from their subscripts as they stand.
#ifndef HPF_DEPENDENCE_OVERLAPS_H
#define HPF_DEPENDENCE_OVERLAPS_H

#include "analysis/Nest.h"
#include "dependence/Dependences.h"

namespace hpf {

/// False also for the forms that name each element once in any sensible program, for which a reduction would
/// only cost: the rows of a flat array, a rotation, and the stretches from `start[i]` to `start[i + 1]`.
bool updatesMayConflict(const Nest &N, llvm::ArrayRef<const Access *> Updates);

/// Whether a subscript has a quotient or a remainder that changes in the nest.
bool divides(const Access &A);

/// Whether the subscripts may give several iterations one element, as `i / 8` and `i % k` do. Both together,
/// as in `a[i / m][i % m]`, are taken for the digits of the index.
bool foldsIterations(const Nest &N, const Access &A);

/// As `u[next][i]` and `u[now][i - 1]`: in some dimension, their subscripts are different invariants.
bool namesTwoPlanes(const Access &A, const Access &B);

/// As `a[i]` and `a[i + k]`: in some dimension, both subscripts change with the loop.
bool moveTogether(const Access &A, const Access &B, const Loop &Carrier);

/// An invariant that is not 0 if iterations meet at the two, given one root. None if they never do, or no
/// formula tells.
std::optional<Poly> whenDependent(const Nest &N, const Access &A, const Access &B, const Loop &Carrier);

// Ranges.cpp: bounds the values of subscripts.
/// A lower or an upper bound of `P` over all iterations, in terms of invariants and the index of `Kept`.
std::optional<Poly> extreme(const Nest &N, Poly P, bool Upper, const Loop *Kept = nullptr);

} // namespace hpf

#endif
