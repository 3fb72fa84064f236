// Prints a kernel's body for one tile, with its references as the form needs them.
#ifndef HPF_EMIT_BODY_H
#define HPF_EMIT_BODY_H

#include "emit/Partials.h"

namespace hpf {

struct BodyForm {
    /// The counted body goes through the kernel's views. The general one uses accessors.
    bool IsCounted = false;
    bool IsPrincipal = false; ///< It is where the compiler is to warn of the program's statements.
    bool IsDense = false;     ///< The thread has dense copies for the roots that have bounds.
    bool IsTrial = false;     ///< Its assignments give no variable its last value.
    std::map<const clang::Expr *, std::string> Replaced = {};
    /// Has the first say on every part of the body. `Otherwise` gives the text that the part would have.
    std::function<std::optional<std::string>(Rewriter &, const clang::Stmt *,
                                             llvm::function_ref<std::string()> Otherwise)>
        Edit = nullptr;
    /// Gives the new place of an element that no view has, unless the tree has put a variable in its stead.
    std::function<std::optional<std::string>(Rewriter &, const clang::Expr *)> Place = nullptr;
    /// Lvalues that need no accessor or accumulator once they are edited.
    std::set<const clang::Expr *> Direct = {};
};

void emitBody(Output &Out, const Kernel &Plan, const Partials &Private, const BodyForm &Form, Code &To);

/// Gives the copies of a loop's text labels of their own. Returns whether it has opened a block for that.
bool declareLabels(const clang::Stmt *Loop, Code &To);

} // namespace hpf

#endif
