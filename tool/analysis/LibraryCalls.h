// What we know about the C library's functions.
#ifndef HPF_ANALYSIS_LIBRARYCALLS_H
#define HPF_ANALYSIS_LIBRARYCALLS_H

#include <clang/AST/Expr.h>

namespace hpf {

struct WorldCall {
    enum KindType { Once, OnceMapped, Stream, Refused } Kind;
    const char *Why = nullptr;
};

/// The entry of <hpf/calls.def> for a function that touches the world outside its process, or null.
const WorldCall *worldCall(const clang::FunctionDecl *Function);

/// Whether a library function keeps state between calls, as rand does.
bool keepsHiddenState(const clang::FunctionDecl *Function);

/// Whether a library function is known to change nothing but what its pointer arguments point to.
bool isKnownHarmless(const clang::FunctionDecl *Function);

} // namespace hpf

#endif
