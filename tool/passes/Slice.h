// The part of a loop's body that some addresses depend on, which can run by itself beforehand.
#ifndef HPF_PASSES_SLICE_H
#define HPF_PASSES_SLICE_H

#include "passes/Prover.h"

namespace hpf {

/// Grows by what it is asked for, and by all that this depends on. It ignores the order of assignments.
class Slice {
public:
    /// A probe may also call functions that read memory, or that store to private variables.
    explicit Slice(const Kernel &Plan, bool IsProbe = false) : Plan(&Plan), IsProbe(IsProbe) {}

    void reach(const clang::Stmt *S);
    void evaluate(const clang::Stmt *S);
    /// Of an lvalue, or else the value of a pointer.
    void evaluateAddress(const clang::Expr *E);

    SliceParts Parts;
    std::set<const Access *> Loads;                ///< From shared memory.
    std::vector<const clang::DeclRefExpr *> Names; ///< Of variables from outside the loop.
    std::vector<const clang::VarDecl *> Statics;   ///< That called functions read.
    std::vector<const clang::CallExpr *> Readers;  ///< Calls that read memory; only a probe takes them.
    const char *Problem = nullptr;                 ///< Why it cannot run by itself.

private:
    void reachThrough(const clang::Stmt *Outer, const clang::Stmt *Inner);
    void addHeader(const clang::Stmt *Statement);
    void addJumps(const clang::Stmt *Target, const clang::Stmt *Goal);
    void addPart(const clang::Stmt *S);
    void addVariable(const clang::VarDecl *Variable);
    void addCall(const clang::CallExpr *Call);

    const Kernel *Plan;
    bool IsProbe;
    std::set<const clang::VarDecl *> Variables;
};

/// Whether each iteration has a variable of its own by this name.
bool isPrivate(const Nest &N, const clang::VarDecl *Variable);
/// The initializer of a private variable, and the stores to it or to its parts.
std::vector<const clang::Expr *> definitionsOf(const Nest &N, const clang::VarDecl *Variable);
/// Whether a part of the value passes the test, or a part of what the private variables in it are given.
bool anyOrigin(const Nest &N, const clang::Expr *Value, llvm::function_ref<bool(const clang::Stmt *)> Test);
/// Whether the subscripts are the same throughout the nest.
bool hasFixedPlace(const Access &A);
/// The access that an lvalue of the nest makes, or null.
const Access *accessAt(const Nest &N, const clang::Expr *Lvalue);

bool precedes(const Unit &U, const clang::Stmt *One, const clang::Stmt *Other);

} // namespace hpf

#endif
