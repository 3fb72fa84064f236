// Finds out what calling a function may do.
#ifndef HPF_PROGRAM_EFFECTS_H
#define HPF_PROGRAM_EFFECTS_H

#include "ir/Effects.h"
#include "program/Flow.h"

namespace hpf {

class EffectAnalysis {
public:
    EffectAnalysis(const Unit &U, const Directives &All, const Flow &Pointers);

    /// Parameters are the call's arguments.
    Effects of(const clang::CallExpr *Call) const;
    /// Of calling the function that is named, with any arguments.
    Effects ofNamed(const clang::Expr *Name) const { return ofCallee(Name, nullptr); }
    const Effects &summary(const clang::FunctionDecl *Definition) const;

    /// By `#pragma hpf pure`. Accepts null.
    bool isDeclaredPure(const clang::FunctionDecl *Function) const {
        return Function && DeclaredPure.count(Function->getCanonicalDecl());
    }

    /// Whether nothing but expressions stands between the statement and a call that ends the program.
    bool precedesStop(const clang::Stmt *S) const;

    /// Whether this is a call that gives memory which no other thread has: an allocation, or errno.
    bool returnsOwnMemory(const clang::Expr *E, unsigned Depth = 0) const;
    bool returnsOwnMemory(const clang::FunctionDecl *Callee, unsigned Depth = 0) const;
    /// Whether other files take the function's result for such memory, which the run then has to confirm.
    bool mayBeAllocator(const clang::FunctionDecl *Function) const;

private:
    class Summarizer;

    Effects ofCallee(const clang::Expr *Callee, const clang::CallExpr *Call) const;
    Effects ofFunction(const clang::FunctionDecl *Function, const clang::Expr *Callee,
                       const clang::CallExpr *Call) const;
    void addArguments(const clang::CallExpr *Call, bool IsPure, Effects &Result) const;

    const Unit &U;
    const Flow &Pointers;
    std::set<const clang::FunctionDecl *> DeclaredPure, Allocators;
    mutable std::map<const clang::FunctionDecl *, Effects> Summaries;
    /// The summaries that are being made, callees first, and whether one of them has needed itself.
    mutable std::vector<const clang::FunctionDecl *> Unsettled;
    mutable std::set<const clang::FunctionDecl *> InProgress;
    mutable bool IsRecursive = false;
    bool ReadsSignOfGamma = false;
};

/// The function that an expression names, as `f` and `&f` do, or null.
const clang::FunctionDecl *functionOf(const clang::Expr *E);

} // namespace hpf

#endif
