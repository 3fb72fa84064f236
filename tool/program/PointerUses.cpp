// Follows a pointer forwards, through the expression around it.
#include "program/PointsTo.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

/// `(uintptr_t)p % 64 == 0`
static bool testsAlignment(const Unit &U, const Expr *Number) {
    const Stmt *Mask = asBinary(U.userOf(Number), BO_Rem, BO_And), *User = U.userOf<ImplicitCastExpr>(Mask);
    return isa_and_nonnull<IfStmt>(User) || asBinary(User, BO_EQ, BO_NE) || operandOf(User, UO_LNot);
}

static bool isLocalPointer(const VarDecl *Variable) {
    return Variable && Variable->hasLocalStorage() && Variable->getType()->isPointerType() &&
           !Variable->hasAttr<CleanupAttr>();
}

namespace {

struct Follower {
    const Unit &U;
    UseVisitor Visit;
    SmallVector<const Expr *, 8> Path = {};

    void advance(const Expr *Next) {
        if (!isa<ImplicitCastExpr>(Next))
            Path.push_back(Next);
    }

    void lvalue(const Expr *E) {
        const Stmt *User = U.userOf(E);
        const auto *Next = dyn_cast_or_null<Expr>(User);
        // A part of a complex number or of a vector stands for the whole.
        if (isa_and_nonnull<UnaryOperator, ArraySubscriptExpr>(Next) && Next->isLValue())
            User = U.userOf(Next);
        const bool IsAddress =
            (isa_and_nonnull<ImplicitCastExpr>(Next) && Next->getType()->isPointerType()) ||
            operandOf(Next, UO_AddrOf);
        if (accessedBy(User))
            return Visit({storedBy(User) ? PointerUse::Stores : PointerUse::Loads, E, User, Path});
        if (!IsAddress && !isa_and_nonnull<MemberExpr>(Next))
            return Visit({PointerUse::Escapes, E, User, Path});
        advance(Next);
        IsAddress ? pointer(Next) : lvalue(Next);
    }

    void pointer(const Expr *E) {
        const Stmt *User = U.userOf(E);
        auto is = [&](const Expr *Part) { return Part && Part->IgnoreParens() == E; };
        auto end = [&](PointerUse::KindType Kind, const VarDecl *Copy = nullptr, unsigned Number = 0) {
            Copy = isLocalPointer(Copy) ? Copy : nullptr;
            Visit({Kind == PointerUse::Copies && !Copy ? PointerUse::Escapes : Kind, E, User, Path, Copy,
                   Number});
        };
        if (!User || isa<AsmStmt>(User))
            return end(PointerUse::Escapes);
        const auto *Choice = dyn_cast<ConditionalOperator>(User);
        const auto *Call = dyn_cast<CallExpr>(User);
        if (U.isDiscarded(E) || isa<IfStmt>(User) || isLoop(User) || (Choice && is(Choice->getCond())) ||
            (Call && is(Call->getCallee())))
            return end(PointerUse::Tests);
        if (Call) {
            const unsigned Number = llvm::find_if(Call->arguments(), is) - Call->arg_begin();
            const FunctionDecl *Callee = definitionCalledBy(Call);
            return end(PointerUse::Passes,
                       Callee && Number < Callee->getNumParams() ? Callee->getParamDecl(Number) : nullptr,
                       Number);
        }
        for (const VarDecl *Variable : variablesDeclaredBy(User))
            if (is(Variable->getInit()))
                return end(PointerUse::Copies, Variable);
        if (asBinary(User, BO_Assign))
            end(PointerUse::Copies, variableOf(storedBy(User)));
        if (!isa<CastExpr, AbstractConditionalOperator, BinaryOperator, UnaryOperator, ArraySubscriptExpr,
                 MemberExpr, GenericSelectionExpr, ChooseExpr>(User))
            return end(isa<ReturnStmt>(User) ? PointerUse::Returns : PointerUse::Escapes);
        const auto *Next = cast<Expr>(User);
        if (is(pointerOf(Next)) || Next->getType()->isPointerType()) {
            advance(Next);
            return is(pointerOf(Next)) ? lvalue(Next) : pointer(Next);
        }
        const bool IsNumber = isa<CastExpr>(Next) && !Next->getType()->isBooleanType();
        end(IsNumber && !testsAlignment(U, Next) ? PointerUse::Escapes : PointerUse::Tests);
    }
};

} // namespace

void forEachUse(const Unit &U, const Expr *Start, UseVisitor Visit) {
    Start->isLValue() ? Follower{U, Visit}.lvalue(Start) : Follower{U, Visit}.pointer(Start);
}

void forEachUse(const Unit &U, const VarDecl *Variable, UseVisitor Visit, const Stmt *Within) {
    for (const Stmt *Name : U.namesOf(Variable)) {
        const Stmt *User = U.userOf(Name);
        if (Within && !U.isWithin(Name, Within))
            continue;
        if (Variable->getType()->isArrayType() || accessedBy(User))
            forEachUse(U, cast<Expr>(accessedBy(User) ? User : Name), Visit);
        else if (!memalignOf(U, User))
            Visit({PointerUse::Escapes, cast<Expr>(Name), User, {}});
    }
}

bool anyUse(const Unit &U, const VarDecl *Variable, llvm::function_ref<bool(const PointerUse &)> Test) {
    bool Any = false;
    forEachUse(U, Variable, [&](const PointerUse &Use) { Any = Any || Test(Use); });
    return Any;
}

} // namespace hpf
