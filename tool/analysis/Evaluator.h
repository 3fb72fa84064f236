// Gives the symbolic values of integers and addresses at one point of a nest.
#ifndef HPF_ANALYSIS_EVALUATOR_H
#define HPF_ANALYSIS_EVALUATOR_H

#include "analysis/Nest.h"

namespace hpf {

/// Whether a value stays small and never goes below zero, so that unsigned arithmetic gives the same.
/// Invariants, if they are trusted, count as sizes.
bool cannotWrap(const Poly &Value, bool TrustsInvariants);

class Evaluator {
public:
    explicit Evaluator(Nest &N);

    Poly integer(const clang::Expr *E) const;
    Address pointer(const clang::Expr *E) const;
    Address lvalue(const clang::Expr *E) const;
    /// `Then` where the condition holds and `Else` where it does not.
    Poly choose(const clang::Expr *Condition, const Poly &Then, const Poly &Else) const;
    /// See CallUse::SeenReads. A subscript has a source only if the callee's own loops change it.
    std::vector<Access> readsOf(const clang::CallExpr *Call) const;
    /// Whether a copy of the function just before the nest's own would mean the same.
    bool canCopy(const clang::FunctionDecl *Callee) const;
    /// For a callee with a body: an evaluator that knows its integer arguments; and whether a parameter
    /// points to the same type as its argument.
    Evaluator enter(const clang::CallExpr *Call) const;
    bool takesAsItIs(const clang::CallExpr *Call, unsigned Number) const;
    /// The callee's body, unless calls are nested too deeply.
    const clang::FunctionDecl *definitionOf(const clang::CallExpr *Call) const;
    /// Visits the parts of a callee's body in their order, and stops when `Visit` returns false. Follows only
    /// variables that never change, and the indices of counted loops.
    bool visitCallee(const clang::Stmt *S, const clang::Stmt *Body,
                     llvm::function_ref<bool(const clang::Stmt *)> Visit);
    /// Opaque, if the value has grown too large to work with.
    Poly bounded(const Poly &Value) const;
    /// What `Place[Offset]` names; an array then decays when the next subscript is added.
    static Address offset(Address Place, const Poly &Offset, const clang::Expr *Source);
    static Address decay(Address Place);

    /// The part of `E` that changes during `Within`, or null.
    const clang::Stmt *varyingPart(const clang::Expr *E, const clang::Stmt *Within) const;
    bool isInvariant(const clang::Expr *E) const { return !varyingPart(E, N.Scope); }

    /// What is known about variables that the nest assigns.
    struct State {
        std::map<const clang::VarDecl *, Poly> Integers;
        std::map<const clang::VarDecl *, Address> Pointers;
    } Known;
    const Loop *Current = nullptr;
    /// In `on home`, a name means the nest's index of that name.
    const Directive *HomeOf = nullptr;

    void assign(const clang::VarDecl *Variable, const clang::Expr *Value);
    /// Forgets whatever the statement may assign.
    void forget(const clang::Stmt *S);

private:
    struct Writes {
        std::set<const clang::VarDecl *> Variables, Addressed;
        std::vector<const clang::Expr *> Memory;
    };

    /// For a copy of a pointer, whose references do not spell the subscripts that it has so far.
    static Address unspelt(Address Place);
    const Writes &writesOf(const clang::Stmt *S) const;
    /// `integer`, with every number taken modulo 2^64.
    Poly modular(const clang::Expr *E) const;
    Poly unknown(const clang::Expr *E) const;
    Poly arithmetic(const clang::BinaryOperator *E) const;
    std::optional<Poly> called(const clang::CallExpr *Call) const;
    std::optional<Poly> returned(llvm::ArrayRef<const clang::Stmt *> Statements);
    std::optional<Poly> homeIndex(const clang::Expr *E) const;
    Address loadedPointer(const clang::Expr *Load, const clang::Expr *From) const;
    Address variable(const clang::Expr *Name) const;

    Nest &N;
    const Unit &U;
    unsigned CallDepth = 0;
    mutable std::map<const clang::Stmt *, Writes> WritesByStatement;
};

} // namespace hpf

#endif
