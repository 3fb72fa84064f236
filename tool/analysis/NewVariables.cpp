// Follows the value of a `new` variable into its loop and out of it.
#include "analysis/Rules.h"

using namespace clang;

namespace hpf {

/// What is done with the variable, or with the element or member of it, that a name leads to.
static const Stmt *userOf(const Unit &U, const Stmt *Name) {
    const Stmt *User = U.parentOf(Name);
    auto staysInside = [&] {
        const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User);
        return Cast ? Cast->getCastKind() == CK_ArrayToPointerDecay
                    : isa_and_nonnull<ParenExpr, ArraySubscriptExpr, MemberExpr>(User);
    };
    while (staysInside())
        User = U.parentOf(User);
    return User;
}

static bool isLoaded(const Unit &U, const Stmt *Name) {
    const Stmt *User = userOf(U, Name);
    return User && loadedBy(User);
}

static bool isOverwritten(const Unit &U, const Stmt *Name) {
    const Stmt *User = userOf(U, Name);
    if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(User))
        return Assignment->getOpcode() == BO_Assign && U.isWithin(Name, Assignment->getLHS());
    while (isa_and_nonnull<CastExpr, ParenExpr, UnaryOperator>(User) && !loadedBy(User))
        User = U.parentOf(User);
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    const StringRef Callee = Call ? libraryName(Call->getDirectCallee()) : "";
    return (Callee == "memset" || Callee == "memcpy") && U.isWithin(Name, Call->getArg(0));
}

/// Whether the place is in a loop that has its own copy of the variable.
static bool isNewAt(const Program &P, const Stmt *Place, const VarDecl *Variable) {
    return llvm::any_of(P.All, [&](const Directive &D) {
        return llvm::any_of(
                   D.New,
                   [&](const Name &Id) { return Id.Decl && Id.Decl->getCanonicalDecl() == Variable; }) &&
               P.U.isWithin(Place, D.Loop);
    });
}

/// The places that name the variable, outside the loops that have their own copies.
static std::vector<const Stmt *> otherUses(const Nest &N, const VarDecl *Variable) {
    std::vector<const Stmt *> Uses;
    auto visit = [&](const Stmt *S) {
        if (isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Variable && !N.P.U.isWithin(S, N.Mark.Loop) &&
            !isNewAt(N.P, S, Variable))
            Uses.push_back(S);
    };
    if (Variable->isLocalVarDeclOrParm() && !Variable->isLocalExternDecl())
        forEachPart(N.Mark.Function->getBody(), visit);
    else
        N.P.U.forEachPartOfProgram(visit);
    return Uses;
}

/// One of the uses that may see what the loop leaves, or null.
static const Stmt *laterRead(const Nest &N, const VarDecl *Variable, ArrayRef<const Stmt *> Uses) {
    const Unit &U = N.P.U;
    auto reads = [&](const Stmt *S) { return llvm::is_contained(Uses, S) && !isOverwritten(U, S); };
    auto makesPointer = [&](const Stmt *S) {
        const Stmt *User = userOf(U, S);
        while (isa_and_nonnull<CastExpr, ParenExpr, UnaryOperator>(User))
            User = U.parentOf(User);
        return !isLoaded(U, S) && !(userOf(U, S) && storedBy(userOf(U, S))) &&
               !isa_and_nonnull<CallExpr>(User);
    };
    for (const Stmt *Use : Uses)
        if (Variable->hasGlobalStorage() ? reads(Use) : makesPointer(Use))
            return Use;
    return N.P.Live.useAfter(N.Mark.Function, N.Mark.Loop, Variable, reads);
}

bool Nest::isOnHeap(const VarDecl *Variable) const {
    constexpr int64_t Small = 64L << 10;
    const QualType Type = Variable->getMostRecentDecl()->getType();
    return !Type->isIncompleteType() && !Type->isVariablyModifiedType() &&
           P.U.Context.getTypeSizeInChars(Type).getQuantity() > Small;
}

void addNew(Nest &N, const VarDecl *Variable) {
    const Unit &U = N.P.U;
    bool MayChange = false, IsOnlyAssigned = Variable->getType()->isScalarType();
    forEachPart(N.Mark.Loop, [&](const Stmt *S) {
        if (!isa<DeclRefExpr>(S) || variableOf(cast<Expr>(S)) != Variable || isLoaded(U, S))
            return;
        MayChange = true;
        IsOnlyAssigned &= variableOf(storedBy(userOf(U, S))) == Variable;
    });
    if (!MayChange)
        return;
    N.Privates.push_back(Variable);

    const std::vector<const Stmt *> Uses = otherUses(N, Variable);
    const Stmt *Read = laterRead(N, Variable, Uses);
    const bool IsExported =
        llvm::any_of(Variable->redecls(), [](const VarDecl *D) { return D->hasExternalStorage(); });
    const bool IsAssignedFirst =
        IsOnlyAssigned && !N.P.Live.readBeforeWritten(N.Mark.Function, N.Mark.Loop, Variable);
    // Without the clause, such a number would keep its last value.
    if (IsAssignedFirst && (Read || IsExported) && !Variable->getType()->isPointerType())
        return;
    N.New.insert(Variable);
    if (Read || IsExported)
        N.Leftovers[Variable] = Read;
    // A copy on the heap starts as zeros, as a static variable does.
    const bool HasValue = !Uses.empty() || IsExported || Variable->getAnyInitializer() ||
                          isa<ParmVarDecl>(Variable) ||
                          (Variable->hasGlobalStorage() && !N.isOnHeap(Variable));
    if (!IsAssignedFirst && HasValue)
        N.Initialized.insert(Variable);
}

} // namespace hpf
