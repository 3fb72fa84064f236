// Looks at the names in a mapping's directives.
#include "program/Operands.h"

using namespace clang;

namespace hpf {

static std::vector<const Directive *> directivesOf(const Mapping &M) {
    std::vector<const Directive *> All;
    for (Clause C : {M.Layout, M.Shape, M.Shadow})
        if (C)
            All.push_back(C.D);
    return All;
}

static const Stmt *findInOperands(const Mapping &M, llvm::function_ref<bool(const Stmt *)> Test) {
    for (const Directive *D : directivesOf(M))
        for (const Operand &O : D->Operands)
            if (const Stmt *Found = findPart(O.Value, Test))
                return Found;
    return nullptr;
}

static bool anyOperandVariable(const Mapping &M, llvm::function_ref<bool(const VarDecl *)> Test) {
    const auto *Target =
        M.Layout.D->Target ? dyn_cast_or_null<VarDecl>(M.Layout.D->Target->Id.Decl) : nullptr;
    return (Target && Test(Target->getCanonicalDecl())) ||
           findInOperands(M, [&](const Stmt *S) { return variableAt(S) && Test(variableAt(S)); });
}

const DeclRefExpr *hiddenName(const Unit &U, const Mapping &M, const Stmt *At) {
    const unsigned Position = U.Log.position(At->getBeginLoc());
    const FunctionDecl *Function = U.functionAround(At);
    auto hides = [&](const Decl *Other, const ValueDecl *Meant) {
        const auto *Variable = dyn_cast<VarDecl>(Other);
        if (!Variable || Variable->getDeclName() != Meant->getDeclName() ||
            Variable->getCanonicalDecl() == Meant->getCanonicalDecl())
            return false;
        const DeclStmt *Declaration = U.declarationOf(Variable);
        const unsigned Declared = U.Log.position(Variable->getLocation());
        return U.Log.position(Meant->getLocation()) < Declared && Declared < Position &&
               (!Declaration || U.isWithin(At, U.parentOf(Declaration)));
    };
    return cast_or_null<DeclRefExpr>(findInOperands(M, [&](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        auto Hides = [&](const Decl *D) { return hides(D, Name->getDecl()); };
        return Name && !M.Layout.D->atFileScope() &&
               (llvm::any_of(Function->decls(), Hides) || llvm::any_of(Function->parameters(), Hides));
    }));
}

static std::set<const Decl *> siblingsOf(const Mapping &M) {
    std::set<const Decl *> Named;
    for (const Directive *D : directivesOf(M)) {
        if (D->Target && isa_and_nonnull<FieldDecl>(D->Target->Id.Decl))
            Named.insert(D->Target->Id.Decl);
        for (const auto &[Expression, StandIn] : D->StandIns)
            if (StandIn.Decl)
                Named.insert(StandIn.Decl);
    }
    return Named;
}

bool namesSiblings(const Mapping &M) { return !siblingsOf(M).empty(); }

/// A variable that lasts has a value in any case, and the run puts right what follows from an old one. But
/// that value may be 0.
static bool mayTrapEarly(const Mapping &M) {
    auto mayTrap = [](const Stmt *S) {
        const BinaryOperator *Quotient = asBinary(S, BO_Div, BO_Rem);
        return isa<CallExpr>(S) || (loadedBy(S) && pointerOf(loadedBy(S))) ||
               (Quotient && anyVariable(Quotient->getRHS(), [](const VarDecl *) { return true; }));
    };
    const bool HasArguments =
        M.Layout.aligns() || llvm::any_of(M.Layout.E->Dims, [](const Dimension &Dim) { return Dim.Value; });
    return (HasArguments || findInOperands(M, mayTrap)) && anyOperandVariable(M, [](const VarDecl *V) {
               return !V->getType().isConstQualified() &&
                      (V->hasGlobalStorage() || V->getType()->isPointerType());
           });
}

bool maySetOperands(const Mapping &M, const CallExpr *Call) {
    auto isPassed = [&](const VarDecl *V) {
        return changes(Call, V) || llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
                   return Argument->getType()->isPointerType() && mentions(Argument, V);
               });
    };
    auto mayHoldSibling = [&](const Expr *Argument) {
        const QualType Pointee = Argument->getType()->getPointeeType();
        return !Pointee.isNull() && (Pointee->isRecordType() || anyPart(Argument, [&](const Stmt *S) {
                                         return isa<MemberExpr>(S) &&
                                                siblingsOf(M).count(cast<MemberExpr>(S)->getMemberDecl());
                                     }));
    };
    return anyOperandVariable(M, isPassed) || mayTrapEarly(M) ||
           (namesSiblings(M) && llvm::any_of(Call->arguments(), mayHoldSibling));
}

bool operandsChangeAfter(const Unit &U, const Mapping &M, const Stmt *At) {
    const unsigned Position = U.Log.position(At->getBeginLoc());
    return mayTrapEarly(M) || anyOperandVariable(M, [&](const VarDecl *V) {
               return llvm::any_of(U.namesOf(V), [&](const Stmt *Name) {
                   return U.Log.position(Name->getBeginLoc()) > Position && !loadedBy(U.userOf(Name)) &&
                          U.functionAround(Name) == U.functionAround(At);
               });
           });
}

const Stmt *lateSibling(const Unit &U, const RouteEnd &End, const Stmt *At) {
    const std::set<const Decl *> Named = End.Member ? siblingsOf(*End.Map) : std::set<const Decl *>();
    const unsigned Position = U.Log.position(At->getBeginLoc());
    std::set<const Decl *> Set;
    const Stmt *Last = nullptr;
    forEachPart(Named.empty() ? nullptr : U.functionAround(At)->getBody(), [&](const Stmt *S) {
        const auto *Sibling =
            asBinary(S, BO_Assign) ? dyn_cast<MemberExpr>(storedBy(S)->IgnoreParens()) : nullptr;
        if (!Sibling || !Named.count(Sibling->getMemberDecl()) ||
            !sameExpression(Sibling->getBase(), End.Member->getBase()) ||
            !Set.insert(Sibling->getMemberDecl()).second || U.Log.position(S->getBeginLoc()) < Position)
            return;
        while (isa<Expr>(U.parentOf(S)))
            S = U.parentOf(S);
        if (U.isWithin(At, U.parentOf(S)) && !U.isWithin(At, S))
            Last = S;
    });
    return Last;
}

} // namespace hpf
