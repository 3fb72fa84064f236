// Finds the nests that may cross the distribution of an array that they store to.
#ifndef HPF_PASSES_REMAPPING_H
#define HPF_PASSES_REMAPPING_H

#include "ir/Module.h"

namespace hpf {

/// Lets the run remap the arrays of such nests, where that pays.
void planRemapping(const Program &P, Module &M);

} // namespace hpf

#endif
