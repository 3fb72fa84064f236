#include "passes/EarlyValues.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

/// Whether C lets the lvalue name an object of another type.
static bool mayPun(const Expr *Lvalue) {
    const auto *Alias = Lvalue->getType()->getAs<TypedefType>();
    return isInUnion(Lvalue) || (Alias && Alias->getDecl()->hasAttr<MayAliasAttr>());
}

/// The type is null if it says nothing about the object.
EarlyValues::Place EarlyValues::placeOf(const Expr *Lvalue) {
    if (mayPun(Lvalue))
        return {QualType(), nullptr, objectOf(Lvalue)};
    const auto *Member = dyn_cast<MemberExpr>(Lvalue->IgnoreParens());
    return {Lvalue->getType(), Member ? Member->getMemberDecl() : nullptr, objectOf(Lvalue)};
}

void EarlyValues::noteStore(const Expr *Lvalue) {
    const Place New = placeOf(Lvalue);
    if (const VarDecl *Variable = variableOf(Lvalue))
        Assigned.insert(Variable);
    // Mapped bytes and structs are not where a program keeps its sizes.
    const bool IsAnything = New.Type.isNull() || New.Type->isCharType() || New.Type->isRecordType();
    if ((N.P.Pointers.mayBeMapped(Lvalue) && (IsAnything || New.Type->isFloatingType())) ||
        llvm::any_of(Stores, [&](const Place &Old) {
            return Old.Type == New.Type && Old.Member == New.Member && Old.Object == New.Object;
        }))
        return;
    Stores.push_back(New);
}

void EarlyValues::noteStoreThrough(const Expr *Pointer) {
    const Expr *Bare = Pointer->IgnoreParenCasts();
    if (const Expr *Lvalue = operandOf(Bare, UO_AddrOf))
        noteStore(Lvalue);
    else if (Bare->getType()->isArrayType() || Bare->getType()->isPointerType())
        Stores.push_back(
            {elementTypeOf(Bare), nullptr, Bare->getType()->isArrayType() ? objectOf(Bare) : nullptr});
}

void EarlyValues::noteSureRead(const Expr *Lvalue, unsigned Tally) {
    if (!Lvalue->getType()->isFloatingType() && !N.P.Pointers.mayBeMapped(Lvalue))
        SureReads.emplace_back(Lvalue, Tally);
}

/// By a pointer, or by a function that we do not see.
bool EarlyValues::isReachable(const VarDecl *Variable) const {
    return !U.addressesOf(Variable).empty() || holdsArray(Variable->getType()) ||
           Variable->isExternallyVisible();
}

bool EarlyValues::mayOverwrite(const Place &Read) const {
    const bool IsReachable = !Read.Object || isReachable(Read.Object);
    if (StoresAnywhere && (IsReachable || Read.Object->hasGlobalStorage()))
        return true;
    return llvm::any_of(Stores, [&](const Place &Store) {
        const bool MayOverlap = Store.Object && Read.Object ? Store.Object == Read.Object
                                : Store.Object              ? isReachable(Store.Object)
                                                            : IsReachable;
        auto isUntyped = [](const Place &Each) {
            return Each.Type.isNull() || Each.Type->isVoidType() || Each.Type->isRecordType() ||
                   (Each.Type->isCharType() && !Each.Member);
        };
        if (!MayOverlap || isUntyped(Store) || isUntyped(Read))
            return MayOverlap;
        if (Store.Member && Read.Member)
            return Store.Member == Read.Member;
        return Store.Type->isPointerType() == Read.Type->isPointerType() && Read.Type->isScalarType() &&
               Store.Type->isFloatingType() == Read.Type->isFloatingType() &&
               U.Context.getTypeSize(Store.Type) == U.Context.getTypeSize(Read.Type);
    });
}

bool EarlyValues::changesOnlyByName(const VarDecl *Variable) const {
    if (Variable->getType().isVolatileQualified() || !U.addressesOf(Variable).empty())
        return false;
    return Variable->hasLocalStorage() || !StoresAnywhere;
}

bool EarlyValues::isStable(const Expr *E) const {
    return !anyPart(E, [&](const Stmt *S) {
        const Expr *Loaded = S == E && E->isLValue() && !E->getType()->isArrayType() ? E : loadedBy(S);
        if (!Loaded || (objectOf(Loaded) && objectOf(Loaded)->getType().isConstant(U.Context)))
            return false;
        return Assigned.count(objectOf(Loaded)) || Loaded->getType().isVolatileQualified() ||
               mayOverwrite(placeOf(Loaded));
    });
}

bool EarlyValues::isOutside(const DeclRefExpr *Name) const {
    const VarDecl *Variable = variableOf(Name);
    if (!U.isWithin(Name, N.Scope))
        return U.isVisibleIn(Variable, N.Mark.Function);
    return !U.isDeclaredWithin(Variable, N.Scope);
}

/// Whether the statement assigns the variable on every path.
static bool sets(const Stmt *S, const VarDecl *Variable) {
    if (const auto *E = dyn_cast_or_null<Expr>(S)) {
        const auto *Binary = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
        return Binary && (variableOf(storedBy(Binary)) == Variable || sets(Binary->getLHS(), Variable) ||
                          (!Binary->isLogicalOp() && sets(Binary->getRHS(), Variable)));
    }
    if (const auto *If = dyn_cast_or_null<IfStmt>(S))
        return sets(If->getCond(), Variable) ||
               (sets(If->getThen(), Variable) && sets(If->getElse(), Variable));
    if (const auto *For = dyn_cast_or_null<ForStmt>(S))
        return sets(For->getInit(), Variable);
    return isa_and_nonnull<CompoundStmt>(S) &&
           llvm::any_of(S->children(), [&](const Stmt *Part) { return sets(Part, Variable); });
}

bool EarlyValues::isSetBefore(const VarDecl *Variable) const {
    if (!Variable->hasLocalStorage() || isa<ParmVarDecl>(Variable) || Variable->hasInit() ||
        !Variable->getType()->isScalarType())
        return true;
    for (const Stmt *Inner = N.Scope, *Outer; (Outer = U.parentOf(Inner)); Inner = Outer)
        for (const Stmt *Part : evaluatedChildren(Outer)) {
            if (Part == Inner)
                break;
            const bool IsPassed = isa<CompoundStmt>(Outer) || Part == evaluatedChildren(Outer).front();
            if (IsPassed && sets(Part, Variable))
                return true;
        }
    return false;
}

bool EarlyValues::isSafe(const Expr *E, llvm::function_ref<bool(unsigned)> HasRun) const {
    auto isSure = [&](const Expr *Lvalue) {
        return llvm::any_of(SureReads, [&](const auto &Read) {
            return HasRun(Read.second) && sameExpression(Read.first, Lvalue);
        });
    };
    return !anyPart(E, [&](const Stmt *S) {
        if (const auto *Name = dyn_cast<DeclRefExpr>(S); Name && variableOf(Name))
            return !isOutside(Name) ||
                   !(isSetBefore(variableOf(Name)) || (!Assigned.count(variableOf(Name)) && isSure(Name)));
        // A macro or a type of another function may not mean the same here.
        if (!U.isWithin(S, N.Scope) && !isa<ImplicitCastExpr, MemberExpr, ParenExpr>(S) &&
            (S->getBeginLoc().isMacroID() ||
             !isa<BinaryOperator, UnaryOperator, ArraySubscriptExpr, IntegerLiteral>(S)))
            return true;
        const Expr *Loaded = S == E && E->isLValue() && !E->getType()->isArrayType() ? E : loadedBy(S);
        if (!Loaded || variableOf(Loaded))
            return storedBy(S) || isa<CallExpr, StmtExpr, VAArgExpr, CompoundLiteralExpr>(S);
        // Memory that the loop might not read might be gone, or never have been set.
        const VarDecl *Whole = variableOf(withoutMembers(Loaded));
        return N.P.Pointers.mayBeMapped(Loaded) || !((Whole && Whole->hasGlobalStorage()) || isSure(Loaded));
    });
}

} // namespace hpf
