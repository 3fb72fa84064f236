// Time tiling: which nests may be deferred, and what the code between them must do about it.
#ifndef HPF_IR_CHAINS_H
#define HPF_IR_CHAINS_H

#include "ir/Construct.h"

namespace hpf {

/// What sequential code may touch of the memory that waiting nests use; see hpf_chain_flush.
enum class Touch { Nothing, Scalars, Elements };

/// A nest whose counted body is a function of its own, so that it can run later.
struct DeferredNest {
    /// A variable, or a member that is reached from one, whose value the body takes along.
    struct Capture {
        const clang::Expr *Lvalue;
        std::string Name, Type;
        const clang::Expr *MayBeNull = nullptr; ///< The pointer to test first.
    };

    Kernel Plan;
    const Version *Like = nullptr; ///< Its conditions hold for this nest too.
    std::vector<Capture> Captures;
    std::map<std::string, std::string> Scratch;           ///< The types of private variables, by name.
    std::map<const clang::Expr *, std::string> Replaced;  ///< In the body.
    std::map<const clang::Expr *, std::string> RootTypes; ///< For each view's root, a null pointer like it.
    /// The nest has no kernel besides this one: a run that is not deferred calls the same function.
    bool IsShared = false;
    bool ReachesScalars = false; ///< Through a view of records, or a function that it calls.
    bool LoadsScalars = false;   ///< Describing the nest does.
};

struct Chains {
    std::map<const clang::Stmt *, DeferredNest> DeferredNests;
    std::set<const clang::Stmt *> Scopes;             ///< Loops at whose end nothing waits any more.
    std::vector<const clang::FunctionDecl *> Joiners; ///< Functions that may leave nests waiting.
    std::set<const clang::Stmt *> Passes;             ///< Calls of what may be such functions.
    std::map<const clang::Stmt *, Touch> Flushes;     ///< Statements and expressions.
    std::vector<Reporter::Remark> Remarks;
};

} // namespace hpf

#endif
