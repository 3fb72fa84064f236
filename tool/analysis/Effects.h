// What calling a function may do.
#ifndef HPF_ANALYSIS_EFFECTS_H
#define HPF_ANALYSIS_EFFECTS_H

#include "mapping/Flow.h"

namespace hpf {

struct Effects {
    /// For each kind of effect, one place that has it, perhaps in a function that is called in turn.
    const clang::Expr *InputOutput = nullptr;
    const clang::Expr *SharedScalar = nullptr; ///< A store to a static variable, or a call such as rand().
    const clang::Expr *PlainStore = nullptr; ///< To memory that is neither mapped nor reached by an argument.
    const clang::Expr *UnknownCall = nullptr;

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

    /// Whether nothing but expressions stands between the statement and a call that ends the program.
    bool precedesStop(const clang::Stmt *S) const;

    /// Whether this is a call that gives memory which no other thread has: an allocation, or errno.
    bool returnsOwnMemory(const clang::Expr *E, unsigned Depth = 0) const;

private:
    class Summarizer;

    Effects ofUnseen(const clang::CallExpr *Call) const;
    const Effects &summary(const clang::FunctionDecl *Definition) const;

    const Unit &U;
    const Flow &Pointers;
    std::set<const clang::FunctionDecl *> DeclaredPure;
    mutable std::map<const clang::FunctionDecl *, Effects> Summaries;
    mutable std::set<const clang::FunctionDecl *> InProgress, Recursive;
};

} // namespace hpf

#endif
