// What calling a function may do.
#ifndef HPF_ANALYSIS_EFFECTS_H
#define HPF_ANALYSIS_EFFECTS_H

#include "mapping/Flow.h"
#include <llvm/ADT/MapVector.h>

namespace hpf {

struct Effects {
    /// For each kind of effect, one place that has it, perhaps in a function that is called in turn.
    const clang::Expr *InputOutput = nullptr;
    const clang::Expr *SharedScalar = nullptr; ///< A store to a static variable, or a call such as rand().
    const clang::Expr *PlainStore = nullptr; ///< To memory that is neither mapped nor reached by an argument.
    const clang::Expr *MappedStore = nullptr; ///< To a mapped array that no argument points into.
    const clang::Expr *UnknownCall = nullptr; ///< Of an outside function that is not declared pure.
    /// A mapped array that a function of the library's table gets, and may touch anywhere.
    const clang::Expr *UnboundedLoan = nullptr;
    /// The functions, and pointers to functions, of which only the run can tell what they do. Each comes with
    /// its call, or with null if the library calls it back.
    llvm::MapVector<const clang::Expr *, const clang::CallExpr *> Outside;

    std::set<unsigned> WrittenParameters; ///< It stores to what they point to.
    bool ReadsMemory = false;             ///< Other than its own variables and constants.
    bool ReadsMapped = false, WritesMapped = false;
    bool MayStop = false;
    std::set<const clang::VarDecl *> Statics; ///< The static variables that it names.

    std::set<const clang::ValueDecl *> Members;
    /// Static pointers that it stores through, which may lead to mapped arrays or to plain memory.
    std::vector<const clang::Expr *> StaticRoots;

    bool changesNothing() const {
        return !InputOutput && !SharedScalar && !PlainStore && WrittenParameters.empty() && !WritesMapped;
    }
    bool isPure() const { return changesNothing() && !UnknownCall; }
};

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
