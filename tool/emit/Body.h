// Prints the loops of a nest for one tile.
#ifndef HPF_EMIT_BODY_H
#define HPF_EMIT_BODY_H

#include "emit/Partials.h"

namespace hpf {

/// For a caller that runs the levels in an order of its own, or changes what they do.
struct BodyForm {
    /// The statement that stands for a level's loop, given its `omp simd` line, if any, and its body.
    std::function<std::string(size_t Number, const std::string &Pragma, const std::string &Body)> Level;
    std::map<const clang::Expr *, std::string> Replaced;
    std::map<const clang::Expr *, std::string> CopiedTo; ///< Assignments whose value also goes to a variable.
    /// Has the first say on every part of the body. `Otherwise` gives the text that the part would have.
    std::function<std::optional<std::string>(Rewriter &, const clang::Stmt *,
                                             llvm::function_ref<std::string()> Otherwise)>
        Edit;
    std::set<const clang::Expr *>
        Direct;           ///< Lvalues that need no accessor or accumulator once they are edited.
    bool IsTrial = false; ///< Its assignments give no variable its last value.
    bool IsDense = false; ///< The thread has dense copies for the roots that have bounds.
};

/// The counted body goes through the plan's views and may be vectorized. The general one uses accessors.
void emitBody(Output &Out, const LoopPlan &Plan, const Partials &Private, bool Counted, Code &To,
              const BodyForm &Form = {});

} // namespace hpf

#endif
