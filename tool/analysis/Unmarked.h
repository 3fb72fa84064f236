// Reads a loop without a directive as if it had one. The program claims nothing about such a loop, so
// whatever could tell its iterations' order or processor is an obstacle.
#ifndef HPF_ANALYSIS_UNMARKED_H
#define HPF_ANALYSIS_UNMARKED_H

#include "analysis/Nest.h"

namespace hpf {

/// Null, with the reason in `Obstacle`, if the loop must run as it is written whatever its subscripts are.
/// Scalars that pass from one iteration to the next become reductions if that keeps every bit, and are
/// `Carried` otherwise.
std::unique_ptr<Nest> analyzeUnmarked(const Program &P, const clang::FunctionDecl *Function,
                                      const clang::ForStmt *For, std::string &Obstacle,
                                      llvm::ArrayRef<const clang::VarDecl *> New = {});

/// Why the nest's iterations must not move to other processors, or change their order; empty if they may.
/// Dependences through memory and scalars are not looked at.
std::string obstacleToReordering(const Nest &N);

/// The `independent` directive that the loop would need to reduce these items.
std::unique_ptr<Directive> markFor(const clang::FunctionDecl *Function, const clang::ForStmt *For,
                                   llvm::ArrayRef<const clang::Expr *> Reduced = {});
/// For each variable that an iteration may read from the one before, the target of an assignment to it.
std::vector<const clang::Expr *> carriedScalars(const Program &P, const clang::FunctionDecl *Function,
                                                const clang::ForStmt *For);

} // namespace hpf

#endif
