// The calls that create mapped arrays.
#ifndef HPF_PROGRAM_ALLOCATIONS_H
#define HPF_PROGRAM_ALLOCATIONS_H

#include "program/LibraryCalls.h"
#include "program/Mappings.h"

namespace hpf {

struct Allocation {
    const Mapping *Map = nullptr;
    /// The mapped pointer: a variable, or else a member. Neither in a struct's initializer.
    const clang::VarDecl *Variable = nullptr;
    const clang::MemberExpr *Member = nullptr;
    /// For row pointers, the lvalue `a[i]` that takes the result.
    const clang::Expr *Row = nullptr;
    /// The result goes to another variable: a block that row pointers then point into.
    const clang::VarDecl *Block = nullptr;
    /// The directive comes later and names what is not declared yet; it maps the array when it is reached.
    bool Pending = false;
};

class Allocations {
public:
    Allocations(const Unit &U, const Mappings &Maps);

    const Allocation *at(const clang::CallExpr *Call) const;
    const llvm::DenseMap<const clang::CallExpr *, Allocation> &all() const { return Sites; }
    /// Whether a declared array or a template is created before its layout can be evaluated, or any
    /// allocation of a pointer is.
    bool isPending(const Mapping &M) const { return Pending.count(&M); }
    /// Whether a clause can be evaluated at this token.
    bool isVisible(Clause C, unsigned Position) const;
    /// Whether this is a call of malloc or its like, whatever takes the result.
    bool allocates(const clang::Stmt *S) const { return isHeapCall(S) || Maps.isAllocator(calleeOf(S)); }

private:
    void assigned(const clang::Expr *Target, const clang::Expr *Value);
    void add(Allocation Site, const clang::Expr *Value);
    void addBlock(Allocation Site, const clang::Expr *Value);
    void checkNames(const Allocation &Site, const clang::CallExpr *Call) const;
    bool isReady(const Mapping &M, unsigned Position) const;
    Allocation pointerNamed(const clang::Expr *E) const;

    const Unit &U;
    const Mappings &Maps;
    llvm::DenseMap<const clang::CallExpr *, Allocation> Sites;
    std::set<const Mapping *> Pending;
};

} // namespace hpf

#endif
