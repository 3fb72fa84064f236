// Prints a loop's body without all that a slice leaves out.
#ifndef HPF_EMIT_SLICETEXT_H
#define HPF_EMIT_SLICETEXT_H

#include "emit/Rewriter.h"

namespace hpf {

class SliceText {
public:
    explicit SliceText(const Kernel &Plan) : Sliced(Plan), Parts(Plan.Inspected->Code) {}
    SliceText(const SliceText &) = default;
    virtual ~SliceText() = default;

protected:
    using Usual = llvm::function_ref<std::string()>;

    /// Whether the slice runs it in full.
    bool isEvaluated(const clang::Stmt *S) const;
    /// The new text of any other part, if it has one.
    std::optional<std::string> pruned(Rewriter &R, const clang::Stmt *S) const;
    /// Void expressions that take note of `E`, whose text `Own` gives. They evaluate its operands.
    virtual std::vector<std::string> recordings(Rewriter &R, const clang::Expr *E, Usual Own) const = 0;

private:
    std::string skeleton(Rewriter &R, const clang::Expr *E) const;
    std::optional<std::string> initializer(Rewriter &R, const clang::Expr *Value,
                                           const clang::DeclStmt *Declaration) const;

    const Kernel &Sliced;
    const SliceParts &Parts;
};

} // namespace hpf

#endif
