// What a loop costs when it runs as written, and which mapped memory it may touch; both in terms of values
// that can be computed before it. The costs are guesses. The needs must never be too small.
#ifndef HPF_PASSES_FOOTPRINT_H
#define HPF_PASSES_FOOTPRINT_H

#include "passes/Duplicates.h"
#include <llvm/ADT/SetVector.h>

namespace hpf {

/// `HasOwnStarts` says of a parallel loop whether starting it is a cost that this region is to weigh.
Footprint footprintOf(const Duplicates &Text, const clang::FunctionDecl *Function, const clang::Stmt *Loop,
                      llvm::function_ref<bool(const Construct &)> HasOwnStarts);

} // namespace hpf

#endif
