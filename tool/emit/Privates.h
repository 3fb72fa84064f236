// Prints a thread's copies of private variables.
#ifndef HPF_EMIT_PRIVATES_H
#define HPF_EMIT_PRIVATES_H

#include "analysis/Nest.h"
#include "emit/Code.h"

namespace hpf {

/// Only declarations, which C89 allows among others. They hide the variable, unless its copy is on the heap.
void declarePrivate(const Nest &N, const clang::VarDecl *Variable, Code &Out);
void releasePrivate(const Nest &N, const clang::VarDecl *Variable, Code &Out);
/// The copy as an lvalue.
std::string privateCopy(const Nest &N, const clang::VarDecl *Variable);

} // namespace hpf

#endif
