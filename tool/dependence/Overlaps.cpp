// Simplifies subscripts, and asks isl about them.
#include "dependence/Overlaps.h"

using namespace clang;

namespace hpf {

/// `i + k` for `(i + k) % n`, if it has no more than `n` values.
static Poly unwrapped(const Nest &N, const Poly &Value) {
    const Atom *A = Value.loneAtom();
    if (!A || !A->wraps())
        return Value;
    const std::optional<Poly> Low = extreme(N, A->Operands[0], false),
                              High = extreme(N, A->Operands[0], true);
    return Low && High && (A->Operands[1] - (*High - *Low)).constant() > 0 ? A->Operands[0] : Value;
}

/// With `[i][j]` for `[i * n + j]`.
static Access withRows(const Nest &N, Access A) {
    A.Hint = {};
    const Delinearized Flat = dependencesOf(N).delinearize(A);
    return llvm::all_of(Flat.Strides, [](const Poly &Stride) { return Stride.constant().has_value(); })
               ? A
               : Flat.Split;
}

/// As `value[k]` in a sparse row. Whether such stretches overlap is tested like any claim that depends on
/// data.
static bool walksOwnStretch(const Access &A) {
    for (const Loop *L = A.In; L->Parent; L = L->Parent) {
        if (!L->Head.Index || L->Head.Relation != BO_LT ||
            !A.Place.anySubscript([&](const Poly &P) { return P == L->Index; }))
            continue;
        auto entry = [](const Expr *End) {
            const VarDecl *Variable = variableOf(End);
            return dyn_cast<ArraySubscriptExpr>(
                (Variable && Variable->getInit() ? Variable->getInit() : End)->IgnoreParenImpCasts());
        };
        const ArraySubscriptExpr *First = entry(L->Head.First), *Bound = entry(L->Head.Bound);
        if (First && Bound && sameExpression(First->getBase(), Bound->getBase()) && L->Parent->Head.Index &&
            mentions(First->getIdx(), L->Parent->Head.Index))
            return true;
    }
    return false;
}

static bool isQuotient(const Atom *A) { return A->Kind == Atom::Divide && A->varies(); }
static bool isRemainder(const Atom *A) { return A->wraps() && A->varies(); }

bool divides(const Access &A) {
    return A.Place.anySubscript(
        [](const Poly &Value) { return Value.any(isQuotient) || Value.any(isRemainder); });
}

/// Whether the value is linear in indices whose bounds are.
static bool isRegular(const Poly &Value) {
    return !Value.multipliesVariables() && !Value.any([&](const Atom *A) {
        if (A->Kind == Atom::Index)
            return !isRegular(A->Of->First) || !isRegular(A->Of->Bound);
        return A->varies() && A->Kind != Atom::IfPositive;
    });
}

/// Where a step or a factor is known only to the run, nothing can be proved. The claim then counts unless it
/// is disproved, as for any other store.
static bool mayDepend(const Dependences &Test, const Access &A, const Access &B, const Loop &Carrier) {
    auto isPlain = [](const Access &Side) {
        return !Side.IsConditional && Side.Place.Path.empty() &&
               llvm::all_of(Side.Place.Subscripts, [](const Subscript &S) {
                   const Atom *Lone = S.Value.loneAtom();
                   return isRegular(S.Value) && !(Lone && Lone->Kind == Atom::IfPositive);
               });
    };
    bool IsOpen = A.Place.anySubscript([](const Poly &Value) {
        return llvm::any_of(Value.Terms, [](const auto &Term) { return Term.first.size() > 1; });
    });
    for (const Loop *L = A.In; L; L = L->Parent)
        IsOpen |= L->Head.Index && !L->Step.constant();
    const bool IsClaimed = isPlain(A) && isPlain(B) && IsOpen;
    return IsClaimed ? Test.mustConflict(A, B, Carrier) : Test.mayConflict(A, B, Carrier);
}

bool foldsIterations(const Nest &N, const Access &A) {
    auto clamps = [](const Atom *Part) {
        return Part->Kind == Atom::IfPositive && !Part->Operands[0].isInvariant() &&
               (Part->Operands[1].isInvariant() || Part->Operands[2].isInvariant());
    };
    auto has = [&](auto Test) {
        return A.Place.anySubscript([&](const Poly &Value) { return unwrapped(N, Value).any(Test); });
    };
    return A.Place.anySubscript([&](const Poly &Value) { return Value.any(clamps); }) ||
           has(isQuotient) != has(isRemainder);
}

bool namesTwoPlanes(const Access &A, const Access &B) {
    return llvm::any_of(llvm::zip(A.Place.Subscripts, B.Place.Subscripts), [](const auto &Both) {
        const auto &[X, Y] = Both;
        return X.Value.isInvariant() && Y.Value.isInvariant() && X.Value != Y.Value;
    });
}

bool moveTogether(const Access &A, const Access &B, const Loop &Carrier) {
    return llvm::any_of(llvm::zip(A.Place.Subscripts, B.Place.Subscripts), [&](const auto &Both) {
        return std::get<0>(Both).Value.dependsOn(&Carrier) && std::get<1>(Both).Value.dependsOn(&Carrier);
    });
}

std::optional<Poly> whenDependent(const Nest &N, const Access &A, const Access &B, const Loop &Carrier) {
    const Dependences &Test = dependencesOf(N);
    auto ask = [&](const Access &One, const Access &Other) {
        return Test.mayConflict(One, Other, Carrier) ? Test.whenConflict(One, Other, Carrier) : Poly();
    };
    std::optional<Poly> When = ask(A, B);
    if (!When)
        When = ask(withRows(N, A), withRows(N, B));
    return When && *When != 0 && When->isInvariant() ? When : std::nullopt;
}

bool updatesMayConflict(const Nest &N, ArrayRef<const Access *> Updates) {
    const bool IsOnePlace = llvm::all_of(Updates, [&](const Access *A) {
        return A->In == Updates[0]->In && sameExpression(A->Source, Updates[0]->Source);
    });
    if (IsOnePlace && walksOwnStretch(*Updates[0]))
        return false;
    std::vector<Access> Simplified;
    for (const Access *A : Updates) {
        Simplified.push_back(withRows(N, *A));
        for (Subscript &S : Simplified.back().Place.Subscripts)
            S.Value = IsOnePlace ? unwrapped(N, S.Value) : S.Value;
    }
    // An inner loop's claim is otherwise disproved or tested, and that loop alone then runs in order.
    for (const Loop &L : N.Loops)
        for (const Access &A : Simplified)
            for (const Access &B : Simplified)
                if ((!L.Parent || (L.Mark && L.Mark->Reductions.empty() && divides(A))) &&
                    A.In->isWithin(&L) && B.In->isWithin(&L) && !differInConstants(A, B) &&
                    mayDepend(dependencesOf(N), A, B, L))
                    return true;
    return false;
}

} // namespace hpf
