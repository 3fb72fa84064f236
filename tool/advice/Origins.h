// Where a file's pointers come from, as far as plain assignments and calls tell.
#ifndef HPF_ADVICE_ORIGINS_H
#define HPF_ADVICE_ORIGINS_H

#include "program/Program.h"

namespace hpf {

class Origins {
public:
    explicit Origins(const Program &P);

    /// Whether no two of these arrays and pointers ever lead into one object.
    bool areDistinct(std::vector<const clang::VarDecl *> Variables, unsigned Depth = 0) const;
    /// Whether each row pointer of this type is an allocation of its own.
    bool rowsAreDistinct(clang::QualType Row) const;

    /// The declared arrays, and the pointers that take an allocation, that the variable may stand for.
    std::vector<const clang::VarDecl *> sourcesOf(const clang::VarDecl *Variable) const;
    /// The one call of malloc, calloc or aligned_alloc that is assigned to it, or null.
    const clang::CallExpr *allocationOf(const clang::VarDecl *Variable) const;

    /// Whether no other file can name it. One with a `main` and no calls into others is the whole program.
    bool isOwn(const clang::NamedDecl *D) const { return IsWholeProgram || !D->isExternallyVisible(); }

private:
    void visit(const clang::Stmt *S);
    void findExchanges(const clang::CompoundStmt *Block);
    bool isFresh(const clang::Expr *Value) const;
    std::vector<const clang::VarDecl *> argumentsFor(const clang::ParmVarDecl *Parameter) const;

    struct Uses {
        std::vector<const clang::Expr *> Values;      ///< Assigned or initial, apart from exchanges.
        std::vector<const clang::VarDecl *> Partners; ///< In `t = u; u = v; v = t;`
        bool IsUntracked = false;                     ///< It is stepped, or its address is taken.
    };

    const Program &P;
    llvm::DenseMap<const clang::VarDecl *, Uses> Variables;
    llvm::DenseMap<const clang::Decl *, std::vector<const clang::CallExpr *>> Calls;
    std::set<const clang::Stmt *> Exchanges;
    std::vector<const clang::Expr *> PointerStores; ///< Into memory.
    bool IsWholeProgram = false;
};

} // namespace hpf

#endif
