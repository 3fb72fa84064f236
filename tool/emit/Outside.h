// What the outside world asks of sequential code, with processes on.
#ifndef HPF_EMIT_OUTSIDE_H
#define HPF_EMIT_OUTSIDE_H

#include "emit/Rewriter.h"

namespace hpf {

/// The runtime's function that takes the place of a function of <hpf/calls.def>, if one does.
std::optional<std::string> standIn(Rewriter &R, const clang::DeclRefExpr *Name, bool IsConstant);

/// Adds to a node a point at which signal handlers may run, or the sharing of a counter that assembly has
/// read. `New` is its text so far, if that has changed, and `Plain` gives the text otherwise.
std::optional<std::string> withOutsideWorld(Rewriter &R, const clang::Stmt *S, std::optional<std::string> New,
                                            llvm::function_ref<std::string()> Plain);

} // namespace hpf

#endif
