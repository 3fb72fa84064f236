// Ranges are computed in signed 64-bit arithmetic, which an unsigned invariant can exceed. The run tests
// those that a range rests on, and does without the range if one is huge.
#ifndef HPF_IR_MAGNITUDES_H
#define HPF_IR_MAGNITUDES_H

#include "ir/Loop.h"
#include <llvm/ADT/SetVector.h>

namespace hpf {

/// Values from 2 to this power on are huge.
constexpr int HugeBit = 62;

using WideValues = llvm::SetVector<const Atom *>;

/// Adds the unsigned 64-bit invariants on which the range of the value depends.
void addWideValues(const Poly &Value, WideValues &Found);
/// Whether the loop compares its index as an unsigned 64-bit number.
bool comparesWide(const Loop &L);
/// Whether it can cover such numbers in few trips, so that the values between its ends cannot be listed.
bool mayLeap(const Loop &L);

} // namespace hpf

#endif
