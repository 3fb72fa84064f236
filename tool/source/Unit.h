// What every stage knows about the file that is being rewritten.
#ifndef HPF_SOURCE_UNIT_H
#define HPF_SOURCE_UNIT_H

#include "source/Reporter.h"
#include "source/Syntax.h"
#include "source/TokenLog.h"

namespace hpf {

struct Unit {
    Unit(clang::ASTContext &Context, const TokenLog &Log, Reporter &Report, const Options &Opts);

    /// Visits the bodies of the program's functions and the initializers of its variables at file scope.
    void forEachPartOfProgram(llvm::function_ref<void(const clang::Stmt *)> Visit) const;
    /// The statement that declares a local variable.
    const clang::DeclStmt *declarationOf(const clang::VarDecl *Variable) const {
        return Declarations.lookup(Variable);
    }
    /// The statement or expression around this one, or null.
    const clang::Stmt *parentOf(const clang::Stmt *S) const { return Parents.lookup(S); }
    bool isWithin(const clang::Stmt *Inner, const clang::Stmt *Outer) const;
    /// Whether nothing uses the value.
    bool isDiscarded(const clang::Expr *E) const;
    bool isDeclaredWithin(const clang::VarDecl *Variable, const clang::Stmt *Outer) const {
        return isWithin(declarationOf(Variable), Outer);
    }
    /// The `&` operators on the variable or on a part of it, and a function's `goto` statements.
    llvm::ArrayRef<const clang::Stmt *> addressesOf(const clang::VarDecl *Variable) const {
        return usesOf(Variable);
    }
    llvm::ArrayRef<const clang::Stmt *> gotosIn(const clang::FunctionDecl *Function) const {
        return usesOf(Function);
    }
    /// Whether the name of a variable at file scope means that variable throughout the function.
    bool isVisibleIn(const clang::VarDecl *Global, const clang::FunctionDecl *Function) const;
    std::string quote(const clang::Expr *E) const { return quoted(describe(E, Context)); }

    clang::ASTContext &Context;
    const TokenLog &Log;
    Reporter &Report;
    const Options &Opts;
    /// Outside system headers.
    std::vector<const clang::FunctionDecl *> Functions;
    std::vector<const clang::VarDecl *> Globals;

private:
    llvm::ArrayRef<const clang::Stmt *> usesOf(const clang::Decl *D) const;

    llvm::DenseMap<const clang::Decl *, std::vector<const clang::Stmt *>> RareUses;
    llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
    llvm::DenseMap<const clang::VarDecl *, const clang::DeclStmt *> Declarations;
};

} // namespace hpf

#endif
