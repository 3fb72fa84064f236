// Flat subscripts that provably stay within their rows.
#ifndef HPF_DEPENDENCE_ROWS_H
#define HPF_DEPENDENCE_ROWS_H

#include "dependence/Dependences.h"

namespace hpf {

/// Whether each subscript but the first lies within the extent that the strides give it.
bool staysInRows(const Nest &N, const Delinearized &Flat);

/// Two flat accesses whose strides only the run knows, split into the same dimensions. They are one element
/// only if they agree in each.
std::optional<std::pair<Access, Access>> splitAlike(const Nest &N, const Access &A, const Access &B);

} // namespace hpf

#endif
