// Whether the updates of one array may meet, by more than isl can tell from their subscripts as they stand.
#ifndef HPF_PLAN_OVERLAPS_H
#define HPF_PLAN_OVERLAPS_H

#include "analysis/Dependences.h"

namespace hpf {

/// False also for the forms that name each element once in any sensible program, for which a reduction would
/// only cost: the rows of a flat array, a rotation, and the stretches from `start[i]` to `start[i + 1]`.
bool updatesMayMeet(const Nest &N, const Dependences &Test, llvm::ArrayRef<const Access *> Updates);

/// Whether the subscripts may give several iterations one element, as `i / 8` and `i % k` do. Both together,
/// as in `a[i / m][i % m]`, are taken for the digits of the index.
bool foldsIterations(const Nest &N, const Access &A);

} // namespace hpf

#endif
