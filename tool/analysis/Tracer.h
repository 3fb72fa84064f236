// Follows a pointer argument through its function, and through those that this calls, to loads and stores.
#ifndef HPF_ANALYSIS_TRACER_H
#define HPF_ANALYSIS_TRACER_H

#include "analysis/Evaluator.h"

namespace hpf {

/// What leads from the argument to an element: an offset for the pointer, and then a subscript for each
/// dimension of what it points to. What the function's own loops change is opaque, with their bounds.
struct TouchedElement {
    std::vector<Poly> Offsets;
    bool Stores;
};

/// None if a function keeps the pointer, compares it, or moves it in a way that cannot be followed.
std::optional<std::vector<TouchedElement>> touchesOf(Nest &N, const Evaluator &Values,
                                                     const clang::CallExpr *Call, unsigned Number);

/// The argument before it decays, or is converted to `void *`.
const clang::Expr *asWritten(const clang::Expr *Argument);

} // namespace hpf

#endif
