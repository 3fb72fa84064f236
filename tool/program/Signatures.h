// The types that the C library gives the functions of <hpf/calls.def>.
#ifndef HPF_PROGRAM_SIGNATURES_H
#define HPF_PROGRAM_SIGNATURES_H

#include <clang/AST/Decl.h>

namespace hpf {

/// Whether a declaration of the program's could be one of the library's function of that name. Programs also
/// have functions of their own called `link`, `times` or `wait`.
bool fitsLibrary(const clang::FunctionDecl *Function);

} // namespace hpf

#endif
