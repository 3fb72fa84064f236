// The C library's functions that the runtime stands in for.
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

/// Whether the runtime has its own version, which takes mapped arrays.
bool isMemoryFunction(llvm::StringRef Name);

} // namespace hpf

#endif
