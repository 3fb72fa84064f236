// Prints a kernel's tree. This is the only place that prints the header of a loop over the program's
// iterations.
#ifndef HPF_EMIT_TREE_H
#define HPF_EMIT_TREE_H

#include "emit/Partials.h"

namespace hpf {

class TreePrinter : public Rewriter {
public:
    /// Unless the tree `IsPrincipal`, its statements also stand elsewhere, and the compiler warns of them
    /// there.
    TreePrinter(Output &Out, const Partials &Private, bool IsPrincipal, bool IsDense)
        : Rewriter(Out), Private(Private), IsDense(IsDense), IsPrincipal(IsPrincipal) {
        IsInLoop = true;
    }

    /// If the node `IsWhole` in the open block, it needs no braces of its own.
    void print(const Node &N, Code &To, bool IsWhole);

protected:
    /// The text of what takes the place of a part of the statement that is being printed, if anything does.
    std::optional<std::string> inPlaceOf(const clang::Stmt *S);

    const Partials &Private;
    const bool IsDense; ///< The thread has dense copies for the roots that have bounds.
    bool IsInVector = false, HasRoom = false;

private:
    std::string spell(const Phrase &Text, bool IsOperand = false);
    void block(const Node &N, Code &To);
    void statement(const Node &N, Code &To, bool IsWhole);
    std::string header(const Range &Over);
    void pragma(const Node &N, Code &To);
    void loop(const Node &N, Code &To);
    void blocks(const Node &N, Code &To);

    bool IsPrincipal;
    llvm::ArrayRef<Node> Children; ///< Of the statement that is being printed.
    std::map<const clang::Expr *, Phrase> Replaced;
};

} // namespace hpf

#endif
