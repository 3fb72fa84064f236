// What the tests of `if` statements tell about a nest's integers.
#ifndef HPF_ANALYSIS_CONDITIONS_H
#define HPF_ANALYSIS_CONDITIONS_H

#include "analysis/Evaluator.h"

namespace hpf {

/// Adds to `N.Branches`. The values are those before the test.
void noteBranches(Nest &N, const Evaluator &Values, const clang::IfStmt *If);

/// Whether the statement always ends with `continue`, `break` or `return`.
bool endsInJump(const clang::Stmt *S);

/// Some of what holds whenever a part of the nest runs.
std::vector<Condition> conditionsAt(const Nest &N, const clang::Stmt *Part);

} // namespace hpf

#endif
