// Whether the expressions of a pointer's directives can be copied to a place where its memory is allocated.
#ifndef HPF_PROGRAM_OPERANDS_H
#define HPF_PROGRAM_OPERANDS_H

#include "program/Routes.h"

namespace hpf {

/// A name in the directives that means another variable at this place, or null.
const clang::DeclRefExpr *hiddenName(const Unit &U, const Mapping &M, const clang::Stmt *At);
bool namesSiblings(const Mapping &M);
/// Whether the call may give a first value to something that the directives need.
bool maySetOperands(const Mapping &M, const clang::CallExpr *Call);
/// Whether a variable that they name is changed later in the function.
bool operandsChangeAfter(const Unit &U, const Mapping &M, const clang::Stmt *At);
/// The last assignment in a block around the place that gives a named sibling its first value; or null.
const clang::Stmt *lateSibling(const Unit &U, const RouteEnd &End, const clang::Stmt *At);

} // namespace hpf

#endif
