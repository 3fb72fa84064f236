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

static bool isLoaded(const Unit &U, const Stmt *Name) { return loadedBy(userOf(U, Name)); }

static bool isOverwritten(const Unit &U, const Stmt *Name) {
    const Stmt *User = userOf(U, Name);
    if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(User))
        return Assignment->getOpcode() == BO_Assign && U.isWithin(Name, Assignment->getLHS());
    while (isa_and_nonnull<CastExpr, ParenExpr, UnaryOperator>(User) && !loadedBy(User))
        User = U.parentOf(User);
    return llvm::is_contained({"memset", "memcpy"}, calleeName(User)) &&
           U.isWithin(Name, cast<CallExpr>(User)->getArg(0));
}

namespace {

/// A reference to the variable, or to an element or member of it.
struct Mention {
    const Expr *Place;
    const Stmt *User;
    bool Reads, MayStore;
    bool IsFixed; ///< It is one number, and the same in each pass.

    bool mayCover(const Mention &Other) const {
        return MayStore && (!IsFixed || !Other.IsFixed || sameExpression(Place, Other.Place));
    }
};

} // namespace

static std::vector<Mention> mentionsIn(const Unit &U, const Stmt *Code, const VarDecl *Variable) {
    std::vector<Mention> All;
    for (const Stmt *Name : U.namesOf(Variable)) {
        if (!U.isWithin(Name, Code))
            continue;
        const Stmt *User = userOf(U, Name), *Place = Name;
        while (U.parentOf(Place) != User)
            Place = U.parentOf(Place);
        const bool IsFixed = cast<Expr>(Place)->isLValue() && cast<Expr>(Place)->getType()->isScalarType() &&
                             !anyPart(Place, [&](const Stmt *S) { return S != Name && variableAt(S); });
        const bool Updates = storedBy(User) && !asBinary(User, BO_Assign);
        All.push_back({cast<Expr>(Place), User, isLoaded(U, Name) || Updates, !isLoaded(U, Name), IsFixed});
    }
    return All;
}

/// Whether no store that comes earlier in the text may have set what it reads.
static bool readsOldValue(const Unit &U, ArrayRef<Mention> All, const Mention &Read) {
    return Read.Reads && llvm::none_of(All, [&](const Mention &Earlier) {
               return &Earlier < &Read && Earlier.mayCover(Read) && !U.isWithin(Read.Place, Earlier.User);
           });
}

/// As `seed = seed * 5 + 1`, if nothing else sets it; or null.
static const Stmt *carriedUpdate(const Nest &N, const VarDecl *Variable) {
    const std::vector<Mention> All = mentionsIn(N.U, N.Mark.Loop->getBody(), Variable);
    for (const Mention &Read : All) {
        const auto Stores = llvm::to_vector(
            llvm::make_filter_range(All, [&](const Mention &Each) { return Each.mayCover(Read); }));
        if (Read.IsFixed && readsOldValue(N.U, All, Read) && Stores.size() == 1 && Stores[0].IsFixed &&
            storedBy(Stores[0].User) && N.U.isWithin(Read.Place, Stores[0].User))
            return Stores[0].User;
    }
    return nullptr;
}

/// Whether the place is in a loop that has its own copy of the variable, and needs no earlier value.
static bool isNewAt(const Program &P, const Stmt *Place, const VarDecl *Variable) {
    return llvm::any_of(P.All, [&](const Directive &D) {
        if (!D.namesAsNew(Variable) || !P.U.isWithin(Place, D.Loop))
            return false;
        const std::vector<Mention> All = mentionsIn(P.U, D.Loop, Variable);
        return llvm::none_of(All, [&](const Mention &Each) { return readsOldValue(P.U, All, Each); });
    });
}

/// One of the uses that may see what the loop leaves, or null.
static const Stmt *laterRead(const Nest &N, const VarDecl *Variable, ArrayRef<const Stmt *> Uses) {
    const Unit &U = N.U;
    auto reads = [&](const Stmt *S) { return llvm::is_contained(Uses, S) && !isOverwritten(U, S); };
    auto makesPointer = [&](const Stmt *S) {
        const Stmt *User = userOf(U, S);
        while (isa_and_nonnull<CastExpr, ParenExpr, UnaryOperator>(User))
            User = U.parentOf(User);
        if (const auto *Call = dyn_cast_or_null<CallExpr>(User); Call && !isLoaded(U, S)) {
            const Effects Does = N.P.Calls.of(Call);
            return calleeName(Call).empty() &&
                   (Does.SharedScalar || Does.PlainStore || Call->getType()->isPointerType());
        }
        const Expr *Target = storedBy(userOf(U, S));
        return !isLoaded(U, S) && !(Target && U.isWithin(S, Target));
    };
    // A `main` that nothing calls sees a static variable as it sees its own: no later call starts with its
    // value.
    const FunctionDecl *Function = N.Mark.Function;
    bool RunsOnce = Function->isMain();
    if (RunsOnce)
        U.forEachPartOfProgram(
            [&](const Stmt *S) { RunsOnce &= !declaresSameEntity(functionAt(S), Function); });
    auto isLikeLocal = [&](const Stmt *Use) {
        return !Variable->hasGlobalStorage() || (RunsOnce && U.isWithin(Use, Function->getBody()));
    };
    for (const Stmt *Use : Uses)
        if (isLikeLocal(Use) ? makesPointer(Use) : reads(Use))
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
    const Unit &U = N.U;
    bool MayChange = false, IsOnlyAssigned = Variable->getType()->isScalarType();
    std::vector<const Stmt *> Uses; // Outside the loops that have their own copies.
    for (const Stmt *S : U.namesOf(Variable)) {
        if (!U.isWithin(S, N.Mark.Loop)) {
            if (!isNewAt(N.P, S, Variable))
                Uses.push_back(S);
        } else if (!isLoaded(U, S)) {
            MayChange = true;
            IsOnlyAssigned &= variableOf(storedBy(userOf(U, S))) == Variable;
        }
    }
    if (!MayChange)
        return;
    N.Privates.push_back(Variable);

    const Stmt *Read = laterRead(N, Variable, Uses);
    const bool IsExported =
        Variable->hasGlobalStorage() && Variable->isExternallyVisible() && !Variable->isStaticLocal();
    const bool IsAssignedFirst =
        IsOnlyAssigned && !N.P.Live.readBeforeWritten(N.Mark.Function, N.Mark.Loop, Variable);
    // Without the clause, such a number would keep its last value.
    if (IsAssignedFirst && (Read || IsExported) && !Variable->getType()->isPointerType())
        return;
    N.New.insert(Variable);
    if (!N.CarriedUpdate)
        N.CarriedUpdate = carriedUpdate(N, Variable);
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
