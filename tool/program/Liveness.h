// Whether the value of a variable crosses the borders of a loop or of its iterations.
#ifndef HPF_PROGRAM_LIVENESS_H
#define HPF_PROGRAM_LIVENESS_H

#include "source/Unit.h"
#include <clang/Analysis/CFG.h>

namespace hpf {

class Liveness {
public:
    using Filter = llvm::function_ref<bool(const clang::Stmt *)>;

    explicit Liveness(const Unit &U) : U(U) {}

    /// Made at the first call, and kept. Null if Clang cannot make one.
    const clang::CFG *graphOf(const clang::FunctionDecl *Function) const;

    /// A place where an iteration may read the variable before it has assigned it, or null.
    const clang::Stmt *readBeforeWritten(const clang::FunctionDecl *Function, const clang::ForStmt *Loop,
                                         const clang::VarDecl *Variable) const;
    /// Whether the value that the loop leaves in the variable may be read.
    bool isReadAfter(const clang::FunctionDecl *Function, const clang::ForStmt *Loop,
                     const clang::VarDecl *Variable) const;
    /// A place in the function that names the variable after the loop, before it is assigned as a whole, and
    /// that `Counts`; or null.
    const clang::Stmt *useAfter(const clang::FunctionDecl *Function, const clang::ForStmt *Loop,
                                const clang::VarDecl *Variable, Filter Counts) const;
    /// A place outside `Within` that makes a pointer to the variable, or null. Arguments of calls count only
    /// if `InCalls`.
    const clang::Stmt *addressTaken(const clang::FunctionDecl *Function, const clang::Stmt *Within,
                                    const clang::VarDecl *Variable, bool InCalls) const;

private:
    const clang::CFGBlock *testOf(const clang::FunctionDecl *Function, const clang::ForStmt *Loop) const;
    const clang::Stmt *firstRead(const clang::CFGBlock *From, const clang::CFGBlock *Until,
                                 const clang::VarDecl *Variable, Filter Counts = nullptr) const;

    const Unit &U;
    mutable std::map<const clang::FunctionDecl *, std::unique_ptr<clang::CFG>> Graphs;
};

} // namespace hpf

#endif
