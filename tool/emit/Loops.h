// Prints parallel loops. The pieces below share the names of the variables that they generate.
#ifndef HPF_EMIT_LOOPS_H
#define HPF_EMIT_LOOPS_H

#include "emit/Rewriter.h"

namespace hpf {

std::string emitConstruct(Rewriter &Outside, const Construct &C);

/// Empty code, indented for a block that takes the place of a statement.
Code codeFor(const Unit &U, const clang::Stmt *S);

/// A parallel region around the text of a sequential loop.
std::string emitTeam(Rewriter &Outside, const Team &T, const std::string &Loop);

/// The first value, bound, step and flags for hpf_level_set.
std::string levelArguments(Rewriter &R, const Nest &N, const Level &Level);

/// A polynomial as an hpf_index expression, whose parts `R` prints.
std::string polyText(Rewriter &R, const Nest &N, const Poly &Value);
/// A root as a pointer expression that is safe before the nest.
std::string rootText(Rewriter &R, const Nest &N, const Root &Base, const std::optional<Poly> &Row = {});
std::string guardText(Rewriter &R, const Nest &N, const std::vector<Guard> &Guards);
std::string relationText(const Loop &L);
std::string indexType(const Loop &L);
/// `__typeof__` of a view's elements.
std::string elementType(const Rewriter &R, const View &V);

/// Declares `hpf_described`, the plan's hpf_nest, and the tables that it points to.
void describeNest(Rewriter &Outside, const LoopPlan &Plan, const std::string &PartialSize, Code &Out);

/// `#pragma omp ...`, safe from the program's macros.
std::string ompPragma(const Unit &U, const std::string &Text);

} // namespace hpf

#endif
