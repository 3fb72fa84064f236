// Prints calls of the library's routines and of extrinsic functions, as <hpf/library.h> has them.
#ifndef HPF_EMIT_LIBRARY_H
#define HPF_EMIT_LIBRARY_H

#include "emit/Rewriter.h"

namespace hpf {

std::string emitRoutine(Rewriter &R, const clang::CallExpr *Call);
std::string emitExtrinsicCall(Rewriter &R, const clang::CallExpr *Call);

/// If the function is extrinsic, makes its body check that it was called as such.
void guardExtrinsic(const Program &P, const clang::FunctionDecl *Definition, Replacements &Edits);

} // namespace hpf

#endif
