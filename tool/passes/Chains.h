// Time tiling: which nests may wait for later ones, and what the code between them must do about it.
#ifndef HPF_PASSES_CHAINS_H
#define HPF_PASSES_CHAINS_H

#include "passes/Common.h"

namespace hpf {

class TouchAnalysis {
public:
    explicit TouchAnalysis(const Program &P) : P(P) {}

    /// The most that any part touches. Accepts null.
    Touch of(const clang::Stmt *S) const;
    /// Whether the block has effects that none of its expressions shows: directives, or at its end.
    bool actsItself(const clang::CompoundStmt *Block) const;
    Touch ofLvalue(const clang::Expr *Lvalue, bool Stores) const;

private:
    Touch ofNode(const clang::Stmt *S) const;
    Touch ofCall(const clang::CallExpr *Call) const;
    bool isAddressTaken(const clang::VarDecl *Variable) const;

    const Program &P;
    mutable std::map<const clang::FunctionDecl *, Touch> Functions;
};

/// None for a nest that cannot wait, or that is not like a stencil.
std::optional<DeferredNest> planDeferral(const Construct &C, const TouchAnalysis &Touches);

} // namespace hpf

#endif
