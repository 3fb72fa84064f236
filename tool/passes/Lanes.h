// Several iterations of an independent loop, taken side by side through the loops inside it.
#ifndef HPF_PASSES_LANES_H
#define HPF_PASSES_LANES_H

#include "passes/Prover.h"

namespace hpf {

/// Each lane keeps the order of its own operations, so no bit changes.
struct LanePlan {
    /// A loop that all lanes take together. If it is jammed, they share its loads. Otherwise it carries a
    /// dependence, and the lanes are those of a vector.
    struct Shared {
        const Loop *L;
        std::vector<const clang::Expr *> Hoisted; ///< Loads that do not change in it.
    };

    /// Lanes that read rows take long stretches of them, and otherwise a cache line would be all that is used
    /// of each row. A group then has as many lanes as there are iterations left, within these bounds.
    static constexpr int Vector = 8, Wide = 256;

    bool isWide() const { return Count == Wide; }
    int fewest() const { return isWide() ? Vector : Count; }

    int Count = 0;
    std::vector<const clang::Stmt *> Statements;
    std::map<const clang::Stmt *, Shared> Loops;
    std::vector<const clang::VarDecl *> Variables; ///< Each lane has its own.
};

/// After the vectorized and the jammed loops have been chosen.
void planLanes(const Prover &Prove, LoopPlan &Plan);

/// Whether this is a square root in a vectorized loop, which it can be only if it does not set errno.
bool isVectorRoot(const LoopPlan &Plan, const clang::CallExpr *Call);

} // namespace hpf

#endif
