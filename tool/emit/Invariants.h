// Prints what is evaluated before a nest. The body might never get as far as such an expression, so the text
// first tests whatever could make it trap, and is 0 if a test fails.
#ifndef HPF_EMIT_INVARIANTS_H
#define HPF_EMIT_INVARIANTS_H

#include "emit/Rewriter.h"
#include "passes/Magnitudes.h"

namespace hpf {

/// Nonzero if one of the values is huge.
std::string hugeText(Rewriter &R, const Nest &N, const WideValues &Values);

} // namespace hpf

#endif
