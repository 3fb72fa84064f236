// The names by which the summaries of different files refer to each other; see <hpf/callees.h>.
#ifndef HPF_PROGRAM_SYMBOLS_H
#define HPF_PROGRAM_SYMBOLS_H

#include "program/Program.h"

namespace hpf {

/// Of a function, a static variable or a member.
std::string symbolOf(const Unit &U, const clang::ValueDecl *D);

/// For all functions of a type. It is coarse, since programs convert between pointers to similar functions.
std::string symbolOf(clang::QualType FunctionType);

/// For an entry of Effects::Outside.
std::string calleeSymbol(const Program &P, const clang::Expr *Callee);

/// As one of the runtime's lists.
std::string listOf(const std::set<std::string> &Symbols);

} // namespace hpf

#endif
