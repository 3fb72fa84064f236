// Flat subscripts, such as `(i + 1) * m + j`, as subscripts of several dimensions.
#ifndef HPF_ADVICE_FLAT_H
#define HPF_ADVICE_FLAT_H

#include "analysis/Nest.h"

namespace hpf {

struct Unflattened {
    Access Split;              ///< With a subscript for each dimension.
    std::vector<Poly> Extents; ///< Of all dimensions but the first; none if the subscript stays whole.
};

/// Splits off each dimension whose subscript provably stays within its extent. So two accesses with the same
/// extents meet only if they do in each dimension.
Unflattened unflatten(const Access &A);

} // namespace hpf

#endif
