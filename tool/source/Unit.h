// What every stage knows about the file that is being rewritten.
#ifndef HPF_SOURCE_UNIT_H
#define HPF_SOURCE_UNIT_H

#include "source/Reporter.h"
#include "source/Syntax.h"
#include "source/TokenLog.h"
#include <set>

namespace hpf {

/// A place that gives a value to a variable, a member, a parameter, a function's result or other memory.
struct Binding {
    const clang::ValueDecl *To; ///< Its first declaration; null for other memory.
    const clang::Expr *Value;   ///< Null for an update, such as `p++` or `p += k`.
    /// The store, declaration, initializer list, call or `return`; null at file scope.
    const clang::Stmt *At;
};

struct Unit {
    using Statements = llvm::ArrayRef<const clang::Stmt *>;

    Unit(clang::ASTContext &Context, const TokenLog &Log, Reporter &Report, const Options &Opts);

    /// After the tree has been edited.
    void reindex();
    /// With the semicolon that ends it, which Clang leaves out. For a node that is made up, the tokens whose
    /// place it takes.
    TokenRange tokensOf(const clang::Stmt *S) const;

    /// Visits the bodies of the program's functions and the initializers of its variables at file scope.
    void forEachPartOfProgram(llvm::function_ref<void(const clang::Stmt *)> Visit) const;
    /// The statement that declares a local variable.
    const clang::DeclStmt *declarationOf(const clang::VarDecl *Variable) const {
        return Declarations.lookup(Variable);
    }
    /// The statement or expression around this one, or null.
    const clang::Stmt *parentOf(const clang::Stmt *S) const { return Parents.lookup(S); }
    /// The nearest one around it that is neither a parenthesis nor of these classes, or null.
    template <class... Skipped> const clang::Stmt *userOf(const clang::Stmt *S) const {
        S = parentOf(S);
        return llvm::isa_and_nonnull<clang::ParenExpr, Skipped...>(S) ? userOf<Skipped...>(S) : S;
    }
    /// The definition that a statement is in, or null.
    const clang::FunctionDecl *functionAround(const clang::Stmt *S) const;
    bool isWithin(const clang::Stmt *Inner, const clang::Stmt *Outer) const;
    /// Whether nothing uses the value.
    bool isDiscarded(const clang::Expr *E) const;
    /// Whether the declaration's name stands anywhere in the text, even under `sizeof` or for another
    /// variable.
    bool spells(const clang::Stmt *S, const clang::NamedDecl *D) const;
    bool isDeclaredWithin(const clang::VarDecl *Variable, const clang::Stmt *Outer) const {
        return isWithin(declarationOf(Variable), Outer);
    }
    /// The `&` operators on the variable or on a part of it, and a function's `goto` statements.
    Statements addressesOf(const clang::VarDecl *Variable) const { return entryOf(RareUses, Variable); }
    Statements gotosIn(const clang::FunctionDecl *Function) const { return entryOf(RareUses, Function); }
    /// All uses and definitions, in the order of the source.
    Statements namesOf(const clang::Decl *D) const { return entryOf(Names, D->getCanonicalDecl()); }
    llvm::ArrayRef<Binding> bindingsOf(const clang::Decl *D) const {
        return entryOf(Bound, D->getCanonicalDecl());
    }
    bool isAddressTaken(const clang::FunctionDecl *F) const {
        return AddressTaken.count(F->getCanonicalDecl());
    }
    bool isNull(const clang::Expr *E) const {
        return E->IgnoreParenCasts()->isNullPointerConstant(Context, clang::Expr::NPC_ValueDependentIsNull);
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
    std::vector<Binding> Bindings;
    std::set<const clang::FunctionDecl *> AddressTaken;
    /// The nodes that have no text of their own; see canonical/.
    llvm::DenseMap<const clang::Stmt *, TokenRange> MadeUp;

private:
    template <class T> using ByDecl = llvm::DenseMap<const clang::Decl *, std::vector<T>>;
    template <class T> static llvm::ArrayRef<T> entryOf(const ByDecl<T> &Table, const clang::Decl *D) {
        const auto Found = Table.find(D);
        return Found == Table.end() ? llvm::ArrayRef<T>() : llvm::ArrayRef<T>(Found->second);
    }
    void bind(const clang::ValueDecl *To, const clang::Expr *Value, const clang::Stmt *At);
    void index(const clang::Stmt *S, const clang::FunctionDecl *Function);

    ByDecl<const clang::Stmt *> RareUses, Names;
    ByDecl<Binding> Bound;
    llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
    llvm::DenseMap<const clang::VarDecl *, const clang::DeclStmt *> Declarations;
};

/// Calls `Visit` with each member and value in a struct's initializer.
void forEachInitializedField(const clang::InitListExpr *List,
                             llvm::function_ref<void(const clang::FieldDecl *, const clang::Expr *)> Visit);

} // namespace hpf

#endif
