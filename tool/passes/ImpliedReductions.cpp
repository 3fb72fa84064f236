// Walks a nest as it is declared, and looks at each array that it stores to.
#include "analysis/Rules.h"
#include "dependence/Overlaps.h"
#include "passes/Planner.h"
#include "passes/Prover.h"
#include "passes/Views.h"
#include "program/Arguments.h"

using namespace clang;

namespace hpf {

/// Whether accesses with one root are kept apart by the members that they choose.
static bool membersDiffer(const Access &A, const Access &B) {
    if (A.Place.Subscripts.size() != B.Place.Subscripts.size())
        return false;
    for (auto [X, Y] : llvm::zip(A.Place.Path, B.Place.Path))
        if (X.Member != Y.Member)
            return X.Member && Y.Member && !cast<RecordDecl>(X.Member->getDeclContext())->isUnion();
    return false;
}

/// Whether `Other` may be in the updated array by another name.
static bool mayBeAlias(const Nest &N, const Access &Update, const Access &Other) {
    const Aliasing Relation = aliasing(Update, Other);
    return Relation != Aliasing::None && Relation != Aliasing::Same && !Other.Place.IsPrivate &&
           !objectsOf(N, Update).areApartFrom(objectsOf(N, Other));
}

/// Whether the function may reach the array, other than through the pointers that it is handed.
static bool mayReach(const Nest &N, const CallUse &Use, const Access &Update, const Expr *Item) {
    const Objects Around = objectsOf(N, Update);
    auto leadsThere = [&](const VarDecl *V) {
        return Around.Variables.count(V) || holdsPointer(V->getType()) ||
               (!Around.AreAll && !V->getType()->isScalarType() && !V->getType().isConstant(N.U.Context));
    };
    return Use.Does.names(variableOrMemberOf(Item)) ||
           (!N.P.Calls.precedesStop(Use.Call) && (llvm::any_of(Use.Call->arguments(), leadsFurther) ||
                                                  llvm::any_of(Use.Does.Statics, leadsThere)));
}

/// The array or the pointer that the update counts from: `h` for `h[k]` and `h[k].n`, `s.h` for `s.h[k]`.
/// Null if it has none that is known before the nest.
static const Expr *itemOf(const Nest &N, const Access &Update) {
    const Address &Place = Update.Place;
    if (!isAvailableEarly(N, Update, Place.Base) || Place.Tables || Place.Subscripts.empty())
        return nullptr;
    const Expr *Base = Place.Base.Value->IgnoreParenImpCasts();
    const Stmt *Array = findPart(Update.Source, [&](const Stmt *S) {
        const auto *Member = dyn_cast<MemberExpr>(S);
        if (!Member || !Member->getType()->isArrayType() ||
            llvm::none_of(Place.Path,
                          [&](const Selector &Step) { return Step.Member == Member->getMemberDecl(); }))
            return false;
        const Expr *Whole = withoutMembers(Member);
        if (const auto *Arrow = dyn_cast<MemberExpr>(Whole))
            Whole = Arrow->getBase();
        return sameExpression(Whole, Base);
    });
    return Array ? cast<Expr>(Array) : Place.Base.TakesAddress ? nullptr : Base;
}

/// Whether the values lie at multiples of their size from each other, as the cells of a copy do.
static bool isOnGrid(const ASTContext &Context, const Access &Update) {
    const CharUnits Size = Context.getTypeSizeInChars(Update.Source->getType());
    return llvm::all_of(Update.Place.Path, [&](const Selector &Step) {
        return !Step.Member || Context.getDeclAlign(Step.Member) >= Size;
    });
}

/// Whether copies that start from the identity give what the statements give, up to rounding.
static bool isFaithful(const Nest &N, const Reduction &R) {
    const ASTContext &Context = N.U.Context;
    return !R.isLogical() && !R.Unordered && !R.Picks.MayOverflow &&
           !(isReproducibleSum(N.U, R) && (R.isOfMembers() || typeCode(Context, R.Element) == "HPF_BYTES")) &&
           llvm::none_of(R.Stores, [&](const Expr *Store) {
               return asBinary(Store, BO_Assign) && storedBy(Store)->HasSideEffects(Context, false);
           });
}

/// As `*p` or `p->sum`, which need a clause as a scalar does.
static bool isScalar(const Access &A) {
    return A.Place.isInvariant() && !isa<ArraySubscriptExpr>(withoutMembers(A.Source->IgnoreParens()));
}

/// `Group` has all the accesses that may touch what the first one stores to by the same root.
static std::optional<Reduction> implied(const Nest &N, ArrayRef<const Access *> Group) {
    const Access &First = *Group.front();
    const ASTContext &Context = N.U.Context;
    const QualType Type = First.Source->getType();
    const Expr *Item = First.Escapes ? nullptr : itemOf(N, First);
    if (!Item || !Type->isArithmeticType() || Type->isEnumeralType() || Type.isVolatileQualified() ||
        (First.Hint.Mapped && !First.Place.Path.empty()) ||
        llvm::all_of(Group, [](const Access *A) { return isScalar(*A); }))
        return std::nullopt;
    std::vector<const Expr *> Elements;
    for (const Access *A : Group) {
        const Expr *Own = A->Escapes ? nullptr : itemOf(N, *A);
        if (!Own || !sameExpression(Own, Item) || !Context.hasSameType(A->Source->getType(), Type) ||
            A->Source->refersToBitField() || !isOnGrid(Context, *A))
            return std::nullopt;
        Elements.push_back(A->Source);
    }
    std::optional<Reduction> R = reductionOf(N.P, N.Mark, Item, Elements);
    if (!R || !isFaithful(N, *R) ||
        !(R->isOfMembers() || Context.hasSameUnqualifiedType(elementTypeOf(Item), Type)))
        return std::nullopt;
    auto isUntestable = [&](const Access &Other) {
        return mayBeAlias(N, First, Other) && !isAvailableEarly(N, Other, Other.Place.Base);
    };
    if (llvm::any_of(N.Accesses, isUntestable) ||
        llvm::any_of(N.Calls, [&](const CallUse &Use) { return mayReach(N, Use, First, Item); }))
        return std::nullopt;
    return updatesMayConflict(N, Group) ? R : std::nullopt;
}

std::vector<Reduction> findImpliedReductions(const Program &P, const Directive &Mark) {
    Nest N(P, Mark);
    auto declare = [&] {
        N.Reductions = findReductions(P, Mark);
        findPrivates(N);
    };
    Reporter &Report = P.U.Report;
    if (N.isForall() || !Report.attempt([&] { checkForm(N); }) || !Report.attempt(declare) ||
        !Report.attempt([&] { walkNest(N); }))
        return {};

    std::vector<Reduction> Result;
    std::set<const Access *> Seen;
    for (const Access &Writer : N.Accesses) {
        if (!Writer.Store || Writer.Place.IsPrivate || Seen.count(&Writer))
            continue;
        std::vector<const Access *> Group{&Writer};
        for (const Access &A : N.Accesses)
            if (&A != &Writer && aliasing(Writer, A) == Aliasing::Same && !membersDiffer(Writer, A))
                Group.push_back(&A);
        Seen.insert(Group.begin(), Group.end());
        if (std::optional<Reduction> R = implied(N, Group))
            Result.push_back(std::move(*R));
    }
    return Result;
}

/// Whether an iteration may make the access after the update.
static bool mayFollow(const Nest &N, const Access &Update, const Access &Other) {
    const Loop *Common = Update.In->commonWith(Other.In);
    const TokenLog &Log = N.U.Log;
    return N.HasLabels || Common->Parent ||
           Log.position(Other.Source->getEndLoc()) > Log.position(Update.Store->getEndLoc());
}

/// An iteration that reads the array by another name after its update would miss that update, although the
/// claim holds; so that takes proof. Before it, only a false claim does harm.
static void addPair(const Nest &N, const Reduction &R, const Access &Update, const Access &Other,
                    AliasCheck &Check) {
    if (!Other.Place.Base || !mayBeAlias(N, Update, Other))
        return;
    auto isStart = [&](const Address &Place) {
        return (Place.Base.TakesAddress && !Place.Tables) || startsObject(N, Place);
    };
    const bool NeedsProof = mayFollow(N, Update, Other) && !(isStart(Update.Place) && isStart(Other.Place));
    for (AliasCheck::Pair &Known : Check.Pairs) {
        if (Known.Update->Place.Base == Update.Place.Base && haveOneRoot(*Known.Other, Other)) {
            Known.NeedsProof |= NeedsProof;
            return;
        }
    }
    const Unit &U = N.U;
    Check.Pairs.push_back({&Update,
                           &Other,
                           NeedsProof,
                           {Update.Source->getSourceRange(),
                            "iterations may update the same element of " + U.quote(R.Item) + ", which " +
                                U.quote(Other.Source) + " may also name",
                            "if they are different arrays, add 'reduction(" + describe(R.Item, U.Context) +
                                ")' or make the pointers 'restrict'"}});
}

void planAliasCheck(Construct &C) {
    const Nest &N = *C.N;
    auto reductionWith = [&](const Access &A) {
        auto Found = llvm::find_if(N.Reductions, [&](const Reduction &R) {
            return R.IsImplied && llvm::is_contained(R.Uses, A.Source);
        });
        return Found == N.Reductions.end() ? nullptr : &*Found;
    };
    AliasCheck Check = C.Aliases ? *C.Aliases : AliasCheck();
    for (const Access &Update : N.Updates) {
        const Reduction *R = Update.Store ? reductionWith(Update) : nullptr;
        if (!R)
            continue;
        for (const Access &Other : N.Accesses)
            addPair(N, *R, Update, Other, Check);
        for (const Access &Other : N.Updates)
            if (const Reduction *Its = reductionWith(Other); Its && Its->Op != R->Op)
                addPair(N, *R, Update, Other, Check);
    }
    if (!Check.Pairs.empty() && !C.staysAsWritten())
        C.Aliases = std::make_shared<AliasCheck>(std::move(Check));
}

} // namespace hpf
