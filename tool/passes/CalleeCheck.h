// Whether a marked loop may be divided, given the functions that it calls.
#ifndef HPF_PASSES_CALLEECHECK_H
#define HPF_PASSES_CALLEECHECK_H

#include "passes/Prover.h"
#include "passes/Slots.h"

namespace hpf {

/// Sets `C.Undivided`, `C.Callees` or neither. The versions are complete.
void planCalleeCheck(const Prover &Prove, Construct &C);

/// What the rewriter can tell by itself: about the functions of this file, and those of the library's table.
std::optional<Obstacle> obstacleInCall(const Prover &Prove, const CallUse &Use);

/// Whether the loop may store through the call's result, and gives it no reason to differ between iterations.
bool needsOwnResult(const Nest &N, const clang::CallExpr *Call);

/// Whether a function with these effects may return a pointer into static memory that can be changed.
bool mayReturnStatic(const clang::FunctionDecl *Function, const Effects &Does);

/// The variables by which a function could name what the loop stores to, and the members by which this call
/// could.
std::set<const clang::ValueDecl *> storedNames(const Nest &N, const clang::CallExpr *Call);

} // namespace hpf

#endif
