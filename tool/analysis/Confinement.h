// Whether a function uses a pointer only to reach the one element that it points to.
#ifndef HPF_ANALYSIS_CONFINEMENT_H
#define HPF_ANALYSIS_CONFINEMENT_H

#include "source/Unit.h"

namespace hpf {

/// How many elements a function such as `erand48` touches behind an argument, if that is all it does with the
/// pointer; else 0.
int64_t elementsUsedByLibrary(const clang::ASTContext &Context, const clang::CallExpr *Call, unsigned Number);

/// Follows the parameter through local copies, pointers to members and calls of any depth, as in
/// `uint64_t *s = generator->words`. Nothing may keep its value, or compare it with another address.
bool staysInElement(const Unit &U, const clang::VarDecl *Parameter);
/// The same, but it may have any subscripts and offsets.
bool staysInArray(const Unit &U, const clang::VarDecl *Parameter);

} // namespace hpf

#endif
