// Makes what a called function touches behind its pointers part of the nest.
#ifndef HPF_ANALYSIS_REACH_H
#define HPF_ANALYSIS_REACH_H

#include "ir/Nest.h"

namespace hpf {

class Evaluator;

/// Gives the record of a mapped argument its `Reach`, if that can be bounded.
void addReach(Nest &N, const Evaluator &Values, const clang::CallExpr *Call, unsigned Number, Access &Passed);

/// Whether a function may find pointers in or behind the argument. Anything may lie behind a `void *`.
bool mayLeadFurther(const clang::Expr *Argument);

/// Whether the function may get to a mapped array in another way than by a pointer that it is given.
bool reachesBeyondArguments(const Program &P, const clang::CallExpr *Call, const Effects &Does);

} // namespace hpf

#endif
