// Describes references to the runtime, as views.
#ifndef HPF_PASSES_VIEWS_H
#define HPF_PASSES_VIEWS_H

#include "passes/Common.h"

namespace hpf {

/// A smaller modulus would cut a loop into too many parts.
constexpr int64_t ShortestPeriod = 8;

/// How many subscripts lead from the root to an element.
inline unsigned rankOf(const Root &Base, unsigned Tables) {
    return subscriptCount(Base.Value->getType(), Tables);
}

/// A view of one reference, with its root, its subscripts' values and their strides, but not yet their
/// ranges. None if the place is not known, or its root cannot be evaluated before the nest.
std::optional<View> shapeOf(const Nest &N, const Access &A);

/// Describes the subscripts in terms of the levels. False if the runtime could not tell which elements to
/// fetch.
bool describeSubscripts(const Kernel &Plan, View &V);

/// Chooses how the counted body indexes the view, and merges it into one that differs by constants, if the
/// plan has one. Returns its number, or none if the body cannot spell its subscripts.
/// Unless `MayPrint`, it can spell only those that the reference itself does.
std::optional<unsigned> addView(Kernel &Plan, View V, bool MayPrint = true);

/// Whether an invariant can be evaluated before the nest for this access.
bool isAvailableEarly(const Nest &N, const Access &A, const Poly &Value);
bool isAvailableEarly(const Nest &N, const Access &A, const Root &Base);

/// Adds the wide values in the subscripts of an access, as far as they can be evaluated before the nest.
void addWideValues(const Nest &N, const Access &A, WideValues &Found);

} // namespace hpf

#endif
