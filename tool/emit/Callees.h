// Prints a copy of a function for one call, in which it reads mapped arrays through the loop's views.
#ifndef HPF_EMIT_CALLEES_H
#define HPF_EMIT_CALLEES_H

#include "emit/Rewriter.h"

namespace hpf {

/// How the function reaches one element.
struct PassedElement {
    const clang::Expr *Element;
    std::string Pointer; ///< Into the view, with the subscripts that the caller knows.
    /// The other subscripts, as the function spells them, each with its stride; an empty stride is 1.
    std::vector<std::pair<const clang::Expr *, std::string>> Rest;
};

/// Puts the copy ahead of the caller, and returns the call of it.
std::string callWithViews(Rewriter &Caller, const clang::CallExpr *Call,
                          const std::vector<PassedElement> &Passed);

} // namespace hpf

#endif
