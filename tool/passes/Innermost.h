// What the passes over innermost loops ask of each other.
#ifndef HPF_PASSES_INNERMOST_H
#define HPF_PASSES_INNERMOST_H

#include "passes/Passes.h"

namespace hpf {

/// Vectorize.cpp. Marks an innermost loop `simd` if that is right and pays. See Prover::isIndependent.
void vectorizeLoop(const Prover &Prove, Kernel &Plan, Node &Innermost,
                   llvm::function_ref<bool(const Access &, const Access &)> IsExcused = nullptr);

/// IndexSets.cpp. Whether the pass `stride` will skip the iterations that a test of a remainder leaves idle.
bool hasPeriod(const Kernel &Plan, const Node &Innermost);

/// Hoist.cpp. The loads from behind pointers, as in `grid->cells[i]` and `rows[i][j]`, that would keep a
/// compiler from vectorizing the loop, in groups that are spelt alike. None if one of them cannot be made
/// before it.
std::optional<std::vector<std::vector<const clang::Expr *>>>
loadsToHoist(const Kernel &Plan, const Node &Innermost, const Clauses &Simd);

/// Holds if the loop has a trip.
inline Phrase hasTrips(const Node &For) {
    const Range Over = For.range();
    return phrase("({0}){1} {2} {3}", {Over.Type.empty() ? indexType(*For.Of) : Over.Type, Over.First,
                                       clang::BinaryOperator::getOpcodeStr(Over.Relation), Over.Bound});
}

/// Whether the expression means the same just before the loop as in its body, as far as variables go.
inline bool isFixedIn(const Unit &U, const clang::Expr *E, const clang::ForStmt *For) {
    return !anyPart(E, [](const clang::Stmt *S) { return storedBy(S) || llvm::isa<clang::StmtExpr>(S); }) &&
           !anyVariable(
               E, [&](const clang::VarDecl *V) { return U.isDeclaredWithin(V, For) || changes(For, V); });
}

} // namespace hpf

#endif
