// The functions through which a mapping can reach the `malloc` that their result comes from; see
// <hpf/orders.h>.
#ifndef HPF_PROGRAM_WRAPPERS_H
#define HPF_PROGRAM_WRAPPERS_H

#include "program/Allocations.h"

namespace hpf {

/// A function that returns a new block as it got it, and keeps no pointer into it.
struct Wrapper {
    const clang::FunctionDecl *Function = nullptr;
    /// The calls that give the block: of `malloc` and its kin, or of what may be other wrappers.
    std::set<const clang::CallExpr *> Sources;
    std::set<const clang::CallExpr *> Fills; ///< The calls of `memset` on it.
    /// The block must be plain until the function returns. It uses the memory in other ways, or may set a
    /// variable that the mapping names.
    bool IsLate = false;
};

class Wrappers {
public:
    Wrappers(const Unit &U, const Mappings &Maps);

    /// Null unless the function is a wrapper that is defined here. Accepts null.
    const Wrapper *of(const clang::FunctionDecl *Function) const;
    /// The wrapper of which this is the body, a source or a fill, if a named allocator of any file may lead
    /// to it; or null.
    const Wrapper *at(const clang::Stmt *S) const { return Parts.lookup(S); }
    /// Whether the function does nothing with the pointer but test it and free it, so that it may be mapped.
    bool onlyReleases(const clang::FunctionDecl *Function, const clang::ParmVarDecl *Parameter) const;

private:
    std::optional<Wrapper> analyze(const clang::FunctionDecl *Function) const;
    bool mayGiveBlock(const clang::CallExpr *Call) const;
    void enlist(const clang::FunctionDecl *Function);

    const Unit &U;
    const Mappings &Maps;
    mutable std::map<const clang::FunctionDecl *, std::optional<Wrapper>> Known;
    llvm::DenseMap<const clang::Stmt *, const Wrapper *> Parts;
};

} // namespace hpf

#endif
