// Prints groups of iterations that run side by side.
#ifndef HPF_EMIT_LANES_H
#define HPF_EMIT_LANES_H

#include "emit/Rewriter.h"

namespace hpf {

/// Expressions that a body prints otherwise for a while.
using HeldValues = std::map<const clang::Expr *, std::string>;

/// Prints the whole groups of a level's tile. `hpf_done` then counts the trips that they took.
void emitLanesOfLevel(Rewriter &Body, HeldValues &Held, const LoopPlan &Plan, const Level &Of, Code &To);

/// A loop that is no level: whole groups, and then the iterations that are left, which have the given body.
std::string emitLanesOfLoop(Rewriter &Body, HeldValues &Held, const LoopPlan &Plan, const Loop &L,
                            const std::string &Rest, unsigned Indent);

/// A square root that does not set errno.
std::string emitVectorRoot(Rewriter &Body, const clang::CallExpr *Call);

} // namespace hpf

#endif
