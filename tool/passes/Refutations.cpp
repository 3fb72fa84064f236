// False claims that an odd value makes: two pointers into one array, two planes that are one, or a stride
// shorter than its row. Most loops over pointers hold such a pair, and a second form would cost them their
// teams and time tiles. So a formula tests them before the loop is divided, and stops the run.
//
// Only accesses that every iteration makes count, so a formula that holds proves the claim false.
#include "dependence/Overlaps.h"
#include "passes/Doubts.h"
#include "passes/Views.h"

using namespace clang;

namespace hpf {

/// The `c` of `c * i + d`, for the marked loop's index and two invariants.
static std::optional<Poly> slopeOf(const Nest &N, const Poly &Value) {
    const Poly &Index = N.outermost().Index;
    const std::optional<Poly> Slope = Value.coefficient(Index.loneAtom());
    return Slope && *Slope != 0 && Slope->isInvariant() && (Value - *Slope * Index).isInvariant()
               ? Slope
               : std::nullopt;
}

static bool hasFixedPath(const Access &A) {
    return llvm::all_of(A.Place.Path, [](const Selector &S) { return S.Index.isInvariant(); });
}

/// For a store such as `a[i * k]` or `u[i * width + j]`.
static std::optional<Poly> whenRowsOverlap(const Nest &N, const Access &Writer) {
    const Loop &Outer = N.outermost(), &Inner = *Writer.In;
    if (Writer.Place.Subscripts.size() != 1 || !hasFixedPath(Writer) || Outer.Step.constant().value_or(0) < 1)
        return std::nullopt;
    Poly Start = Writer.Place.Subscripts[0].Value, Span = 0;
    if (&Inner != &Outer) {
        if (Inner.Parent != &Outer || !Inner.Head.Index || Inner.Step != 1)
            return std::nullopt;
        Start = Start - Inner.Index + Inner.First;
        Span = Inner.limit() - Inner.First;
    }
    const std::optional<Poly> Slope = slopeOf(N, Start),
                              Stride = Slope ? std::optional(*Slope * Outer.Step) : std::nullopt;
    if (!Stride || !Span.isInvariant() || (Span - *Stride).constant().value_or(0) < 0)
        return std::nullopt;
    Poly When = 1;
    for (const Poly &Slack : {Outer.limit() - Outer.First - Outer.Step, Span + *Stride, Span - *Stride})
        When = N.Pool.select(Atom::IfPositive, Slack, When, 0);
    return When.isInvariant() && When != 0 ? std::optional(When) : std::nullopt;
}

/// Whether the same subscripts would name the same element, if the two roots were equal.
static bool areAlike(const Nest &N, const Access &A, const Access &B) {
    return !A.Place.Base.TakesAddress && !B.Place.Base.TakesAddress && A.Place.Tables == B.Place.Tables &&
           N.U.Context.typesAreCompatible(rowTypeOf(A.Place), rowTypeOf(B.Place)) &&
           isAvailableEarly(N, A, A.Place.Base) && isAvailableEarly(N, B, B.Place.Base);
}

static std::optional<Refutation> refute(const Prover &Prove, const Doubts &Pairs, const Access &Writer,
                                        const Access &Other) {
    const Nest &N = Prove.N;
    auto at = [&](const std::optional<Poly> &When) {
        return When ? std::optional(Refutation{&Writer, &Other, *When}) : std::nullopt;
    };
    if (&Writer == &Other)
        return at(whenRowsOverlap(N, Writer));
    const Aliasing Relation = Pairs.relation(Writer, Other);
    const ArrayRef<Subscript> One = Writer.Place.Subscripts, Two = Other.Place.Subscripts;
    if (Relation == Aliasing::Same ? !namesTwoPlanes(Writer, Other)
                                   : Relation != Aliasing::IfNotApart || !areAlike(N, Writer, Other))
        return std::nullopt;
    if (One.size() != Two.size() || llvm::any_of(llvm::zip(One, Two), [](const auto &Both) {
            return !(std::get<0>(Both).Value - std::get<1>(Both).Value).isInvariant();
        }))
        return std::nullopt;
    Address Moved = Other.Place;
    Moved.Subscripts = Writer.Place.Subscripts;
    const std::optional<Poly> Slope = One.size() == 1 ? slopeOf(N, One[0].Value) : std::nullopt;
    if (Slope && !Writer.In->Parent && !Other.In->Parent && isSamePlace(Writer.Place, Moved) &&
        hasFixedPath(Other))
        return Refutation{&Writer, &Other, One[0].Value - Two[0].Value, Slope};
    return at(whenDependent(N, Writer, Other, N.outermost()));
}

/// A stencil has many pairs with the same roots and planes, and one of them tells. Of two that walk side by
/// side, one may meet only within an iteration.
static bool isCovered(ArrayRef<Refutation> Found, const Access &Writer, const Access &Other) {
    auto isLike = [](const Access &A, const Access &B) {
        return A.Place.Base == B.Place.Base && !namesTwoPlanes(A, B);
    };
    int Count = 0;
    for (const Refutation &R : Found)
        if (isLike(*R.Writer, Writer) && isLike(*R.Other, Other))
            Count += !R.Slope || isSamePlace(R.Other->Place, Other.Place) ? 2 : 1;
    return Count >= 2;
}

std::vector<Refutation> findRefutations(const Prover &Prove) {
    const Nest &N = Prove.N;
    std::vector<Refutation> Found;
    if (!testsClaims(N) || N.isForall() || N.HasLabels)
        return Found;
    const Doubts &Pairs = Prove.doubts();
    auto isSure = [&](const Access *A) {
        return !A->IsConditional && !A->Escapes && A->Place.Base && !Pairs.isIrregular(*A);
    };
    const auto Sure = llvm::to_vector(llvm::make_filter_range(Pairs.Shared, isSure));
    for (const Access *Writer : Sure)
        for (const Access *Other : Sure)
            if (Writer->Store && !(Other->Store && Other < Writer) && !differInConstants(*Writer, *Other) &&
                !isCovered(Found, *Writer, *Other))
                if (std::optional<Refutation> Each = refute(Prove, Pairs, *Writer, *Other))
                    Found.push_back(*Each);
    return Found;
}

} // namespace hpf
