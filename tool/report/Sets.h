// Ownership, iterations and communication in set notation.
#ifndef HPF_REPORT_SETS_H
#define HPF_REPORT_SETS_H

#include "passes/Common.h"

namespace hpf {

/// With its macros, unless it is only a part of what one of them gives.
std::string writtenText(const Unit &U, const clang::Expr *E);
/// A part of a directive, as the program has it; `*` for null.
std::string operandText(const Unit &U, const Operand *O);
/// `a[j][2 * i + 1]`, or `t[*][k]`.
std::string subscriptedText(const Unit &U, const std::string &Name, llvm::ArrayRef<Dimension> Dims);

/// `own(p) = {...}`
std::string ownedSet(const Unit &U, Clause C);
/// `run(p) = {...}`. `Home` is an element, or empty if the iterations are divided in blocks.
std::string iterationSet(const Kernel &Plan, const std::string &Home);
/// `receive(p) = {...}`, or `send(p)` for a store.
std::string communicationSet(const Kernel &Plan, const Access &A);

} // namespace hpf

#endif
