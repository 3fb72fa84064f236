// Makes up nodes of the syntax tree, and puts them in the place of the program's.
#ifndef HPF_CANONICAL_EDITOR_H
#define HPF_CANONICAL_EDITOR_H

#include "ir/Poly.h"
#include "source/Unit.h"

namespace hpf {

class Editor {
public:
    /// New nodes have the location `At`.
    Editor(Unit &U, clang::SourceLocation At) : U(U), Context(U.Context), At(At) {}

    /// As a polynomial in `long`, whose atoms are the parts that are not signed sums and products.
    Poly polyOf(const clang::Expr *E);
    Poly polyOf(const clang::VarDecl *Variable) { return Pool.invariant(load(Variable)); }
    /// Computed in `Type`, which is `long` or unsigned. A constant may come as an `int`.
    clang::Expr *exprOf(const Poly &Value, clang::QualType Type);

    clang::Expr *load(const clang::VarDecl *Variable);
    /// With a cast, if it needs one.
    clang::Expr *converted(clang::Expr *E, clang::QualType Type);
    /// With a conversion that is not printed.
    clang::Expr *promoted(clang::Expr *E, clang::QualType Type);
    clang::Expr *binary(clang::BinaryOperatorKind Kind, clang::Expr *Left, clang::Expr *Right,
                        clang::QualType Type);
    clang::Expr *increment(const clang::VarDecl *Variable);
    clang::Expr *assignment(const clang::VarDecl *Variable, clang::Expr *Value);
    /// Of a function of the runtime whose result depends on its arguments alone.
    clang::Expr *call(llvm::StringRef Name, clang::QualType Result, llvm::ArrayRef<clang::Expr *> Arguments);
    /// `(void)0`, or `(void)sizeof Variable`, which keeps a compiler from calling that unused.
    clang::Expr *nothing(const clang::VarDecl *Variable = nullptr);
    /// Adds the declaration of a variable to `To`.
    const clang::VarDecl *declare(const llvm::Twine &Name, clang::Expr *Value,
                                  std::vector<clang::Stmt *> &To);

    static bool canCopy(const clang::Expr *E);
    clang::Expr *copy(const clang::Expr *E);

    TokenRange tokensOf(const clang::Stmt *S) const { return U.tokensOf(S); }
    /// Each gives what is to stand for these tokens: the expression, without or with parentheses; an empty
    /// statement; a block.
    clang::Expr *bare(clang::Expr *E, TokenRange Tokens);
    clang::Expr *enclosed(clang::Expr *E, TokenRange Tokens);
    clang::Stmt *emptyStatement(TokenRange Tokens);
    clang::Stmt *block(llvm::ArrayRef<clang::Stmt *> Statements, TokenRange Tokens);

    void replace(const clang::Stmt *Parent, const clang::Stmt *Child, clang::Stmt *New);
    void replaceStart(const clang::ForStmt *For, clang::Stmt *New);
    /// Takes back all replacements.
    void undo();
    bool hasReplaced() const { return !Replaced.empty(); }

    Atoms Pool;

private:
    template <class Node> Node *made(Node *New, TokenRange Tokens = {}) {
        U.MadeUp[New] = Tokens;
        return New;
    }
    clang::Expr *number(uint64_t Size, clang::QualType Type);
    clang::Expr *name(const clang::VarDecl *Variable);
    clang::Expr *explicitCast(clang::Expr *E, clang::QualType Type, clang::CastKind Kind);
    clang::Expr *operand(clang::Expr *E, int Precedence);
    clang::Expr *exprOf(const Atom &A, clang::QualType Type);
    clang::Expr *copyNode(const clang::Expr *E);

    Unit &U;
    clang::ASTContext &Context;
    const clang::SourceLocation At;
    std::vector<std::pair<clang::Stmt **, clang::Stmt *>> Replaced;
};

} // namespace hpf

#endif
