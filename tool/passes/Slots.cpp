// Reads a slot from the last subscript that changes in the nest.
#include "passes/Slots.h"
#include "passes/Views.h"
#include <numeric>

using namespace clang;

namespace hpf {

std::optional<int64_t> Slot::bytes(const ASTContext &Context) const {
    if (IsTableRow || !Count.constant() || Type->isIncompleteType() || !Type->isConstantSizeType())
        return std::nullopt;
    return Count.constantTerm() * Context.getTypeSizeInChars(Type).getQuantity();
}

const Access *accessFor(const Nest &N, const Expr *Argument) {
    auto Found =
        llvm::find_if(N.Accesses, [&](const Access &A) { return A.Escapes && A.Source == Argument; });
    return Found == N.Accesses.end() ? nullptr : &*Found;
}

bool isStored(const Nest &N, const Access &Passed, llvm::function_ref<bool(const Access &)> Counts) {
    return !Passed.Place.IsPrivate && llvm::any_of(N.Accesses, [&](const Access &A) {
        return A.Store && !A.Place.IsPrivate && Counts(A) &&
               (A.Place.Base && Passed.Place.Base
                    ? A.Place.Base == Passed.Place.Base
                    : !A.Place.Object || !Passed.Place.Object || A.Place.Object == Passed.Place.Object);
    });
}

/// The least distance between the values that a subscript takes; 1 if that is not known.
static Poly strideOf(const Nest &N, const Access &A, const Poly &Value) {
    std::vector<Poly> Strides;
    Poly Rest = Value;
    for (const Loop *L = A.In; L; L = L->Parent)
        if (std::optional<Poly> Scale = L->Head.Index ? Rest.coefficient(L->Index.loneAtom()) : std::nullopt;
            Scale && *Scale != 0) {
            Strides.push_back(*Scale * L->Step * (L->direction() < 0 ? -1 : 1));
            Rest = Rest - *Scale * L->Index;
        }
    if (!Rest.isInvariant() || Strides.empty() ||
        llvm::any_of(Strides, [&](const Poly &S) { return !S.isInvariant() || !isAvailableEarly(N, A, S); }))
        return 1;
    if (Strides.size() == 1 && !Strides[0].constant())
        return Strides[0];
    // In `3 * (i * m + j)`, all distances are multiples of 3.
    int64_t Common = 0;
    for (const Poly &Stride : Strides)
        for (const auto &[Product, Factor] : Stride.Terms)
            Common = std::gcd(Common, Factor);
    return Common;
}

/// Whether the call gets a second pointer into the same row, whose copy must not overlap this one's.
static bool hasNeighbor(const Nest &N, const Access &A) {
    return llvm::any_of(N.Accesses, [&](const Access &B) {
        const std::vector<Subscript> &One = A.Place.Subscripts, &Other = B.Place.Subscripts;
        if (!B.Escapes || N.U.parentOf(B.Source) != N.U.parentOf(A.Source) || !(A.Store || B.Store) ||
            !(A.Place.Base == B.Place.Base) || One.size() != Other.size())
            return false;
        const Poly Distance = One.back().Value - Other.back().Value;
        return Distance != 0 && Distance.isInvariant() &&
               std::equal(One.begin(), One.end() - 1, Other.begin(),
                          [](const Subscript &X, const Subscript &Y) { return X.Value == Y.Value; });
    });
}

Slot slotOf(const Nest &N, const Access &Passed) {
    const Address Place = withoutReach(Passed);
    const std::vector<Subscript> &Values = Place.Subscripts;

    Slot Result;
    const QualType Written = Passed.Source->IgnoreParenCasts()->getType();
    Result.Type = Written->isArrayType() ? Written : Written->getPointeeType();
    if (Result.Type.isNull() || Result.Type->isIncompleteType() || !Result.Type->isConstantSizeType())
        Result.Type = N.U.Context.CharTy;
    Result.IsFixed = !Values.empty() && Place.isInvariant();
    if (!Place.Base || Place.Base.TakesAddress || Values.empty() || !Place.Path.empty() ||
        Values.size() > rankOf(Place.Base, Place.Tables))
        return Result;

    // Zeros at the end only lead to the start of a row.
    size_t Last = Values.size() - 1;
    while (Last > 0 && Last >= Place.Tables && Values[Last].Value == 0)
        --Last;
    Result.Stars = Last + 1;
    Result.Type = Place.Base.Value->getType();
    for (unsigned Star = 0; Star < Result.Stars; ++Star)
        Result.Type = Result.Type->isArrayType() ? N.U.Context.getAsArrayType(Result.Type)->getElementType()
                                                 : Result.Type->getPointeeType();
    if (Result.Type->isIncompleteType())
        return {1, 0, N.U.Context.CharTy, false, Result.IsFixed};
    Result.IsTableRow = Last + 1 == Place.Tables && isAvailableEarly(N, Passed, Place.Base);
    if (!Result.IsTableRow && !hasNeighbor(N, Passed))
        Result.Count = strideOf(N, Passed, Values[Last].Value);
    const Loop &Outer = N.outermost();
    const std::optional<Poly> Scale = Values[Last].Value.coefficient(Outer.Index.loneAtom());
    Result.IsTight = Scale && *Scale != 0 && (Values[Last].Value - *Scale * Outer.Index).isInvariant() &&
                     llvm::all_of(ArrayRef(Values).take_front(Last),
                                  [](const Subscript &S) { return S.Value.isInvariant(); });
    return Result;
}

} // namespace hpf
