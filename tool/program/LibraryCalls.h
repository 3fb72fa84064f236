// The C library's functions that the runtime stands in for.
#ifndef HPF_PROGRAM_LIBRARYCALLS_H
#define HPF_PROGRAM_LIBRARYCALLS_H

#include <clang/AST/Expr.h>

namespace hpf {

struct WorldCall {
    enum KindType { Once, OnceMapped, Stream, Wrapped, Refused } Kind;
    bool Writes = false; ///< To a stream.
    const char *Why = nullptr;
};

/// The entry of <hpf/calls.def> for a function, or null. If the program declares the function itself, it may
/// yet turn out to be the program's own, from another file.
const WorldCall *listedCall(const clang::FunctionDecl *Function);
bool isSurelyLibrarys(const clang::FunctionDecl *Function);
/// Whether a declaration of the program's could be one of the library's function of that name. Programs also
/// have functions of their own called `link`, `times` or `wait`.
bool fitsLibrary(const clang::FunctionDecl *Function);

/// The entry of a function that surely is the library's, and counts as input or output; or null.
const WorldCall *worldCall(const clang::FunctionDecl *Function);

/// Whether the runtime has its own version, which takes mapped arrays.
bool isMemoryFunction(llvm::StringRef Name);
/// Whether this is a call of `malloc`, or of a function of the C library like it.
bool isHeapCall(const clang::Stmt *S);

} // namespace hpf

#endif
