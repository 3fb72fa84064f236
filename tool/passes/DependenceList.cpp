// Comparing subscripts proves something only if different subscripts name different elements. Where C does
// not promise that, the run checks it.
#include "passes/DependenceList.h"
#include "analysis/Reach.h"
#include "dependence/Overlaps.h"
#include "passes/Views.h"

using namespace clang;

namespace hpf {

/// The least and the greatest difference between two values, which only what is inside the loop changes.
static std::optional<std::pair<int64_t, int64_t>> gapBetween(const Nest &N, const Poly &X, const Poly &Y,
                                                             const Loop &L) {
    auto isOuter = [&](const Atom *A) { return A->Kind == Atom::Index && L.isWithin(A->Of); };
    if (X.any(isOuter) || Y.any(isOuter))
        return std::nullopt;
    auto end = [&](bool Upper) {
        const std::optional<Poly> One = extreme(N, X, Upper), Other = extreme(N, Y, !Upper);
        return One && Other ? (*One - *Other).constant() : std::nullopt;
    };
    const std::optional<int64_t> Least = end(false), Most = end(true);
    return Least && Most ? std::optional(std::pair(*Least, *Most)) : std::nullopt;
}

/// One subscript must tell: by `i - 1` and `i`, or by `3 * i - 3 + c` and `3 * i + c` for `c` up to 2.
std::optional<int64_t> Dependence::distanceAlong(const Loop &L) const {
    constexpr int64_t Farthest = 64;
    if (One.Place.Subscripts.size() != Two.Place.Subscripts.size() || (One.Escapes && !One.Reach) ||
        (Two.Escapes && !Two.Reach) || !L.Head.Index || !One.In->isWithin(&L) || !Two.In->isWithin(&L))
        return std::nullopt;
    for (auto [X, Y] : llvm::zip(One.Place.Subscripts, Two.Place.Subscripts)) {
        const int64_t Scale = X.Value.coefficient(L.Index.loneAtom()).value_or(0).constant().value_or(0);
        const int64_t Step = std::abs(Scale);
        if (Step > 0 && X.Value == Y.Value && (X.Value - L.Index * Scale).isInvariant())
            return 0;
        if (Step == 0 || Step > Farthest)
            continue;
        const auto Gap = gapBetween(*N, X.Value - L.Index * Scale, Y.Value - L.Index * Scale, L);
        if (!Gap || Gap->first < -Farthest * Step || Gap->second > Farthest * Step)
            continue;
        // The one multiple of the step in the gap.
        const int64_t Steps = (Gap->second + Farthest * Step) / Step - Farthest;
        if (Steps * Step >= Gap->first && (Steps - 1) * Step < Gap->first)
            return Steps * (Scale / Step) * L.direction();
    }
    return std::nullopt;
}

namespace {

/// Keeps the larger of two bounds that differ by a constant.
bool absorbs(Poly &Known, const Poly &New, int64_t Sign = 1) {
    std::optional<int64_t> Excess = (New - Known).constant();
    if (Excess && *Excess * Sign > 0)
        Known = New;
    return Excess.has_value();
}

class Finder {
public:
    Finder(const Prover &Prove, const Kernel &Step, Assumptions &Assumed)
        : Prove(Prove), N(Prove.N), U(N.U), Step(Step), Guards(Assumed.Guards), Provided(Assumed.Provided) {}

    std::vector<Dependence> Found;

    /// Returns the obstacle.
    std::string run() {
        for (const Loop &L : N.Loops)
            if (L.Head.Index && Step.includes(L.For) && !countsAsItSeems(L))
                return "the signed " + quoted(L.Head.Index->getName()) +
                       " is compared with an unsigned bound";
        for (const Access &A : N.Accesses)
            if (A.Escapes && !A.Place.IsPrivate && (A.Store || A.Hint.Mapped) && !A.Reach &&
                Step.includes(A.Source))
                return "it is not known how far the function reaches behind " + U.quote(A.Source);
        for (const Access &Writer : N.Accesses) {
            if (!Writer.Store || Writer.Place.IsPrivate || !Step.includes(Writer.Source))
                continue;
            if (!staysInArrays(Writer))
                return U.quote(Writer.Source) + " may change a variable or the bound of the loop";
            for (const CallUse &Use : N.Calls)
                if (Step.includes(Use.Call) && mayRead(Use, Writer))
                    return U.quote(Use.Call->getCallee()) + " may read " + U.quote(Writer.Source);
            for (const Access &Other : N.Accesses)
                if (Step.includes(Other.Source) && !compare(Writer, Other))
                    return "it is not known where " + U.quote(Other.Source) + " lies" +
                           (&Other == &Writer ? "" : " relative to " + U.quote(Writer.Source));
        }
        return "";
    }

private:
    void require(const Poly &NotNegative) {
        if (NotNegative.constant() >= 0 ||
            llvm::any_of(Provided.NotNegative, [&](Poly &Known) { return absorbs(Known, NotNegative, -1); }))
            return;
        Provided.NotNegative.push_back(NotNegative);
    }

    /// The run checks that a store which may be to a mapped array is, so no plain array is in danger.
    bool mayRead(const CallUse &Use, const Access &Writer) const {
        return Prove.mayRead(Use, Writer) && (!Writer.Hint.Mapped || !Use.Does.Outside.empty() ||
                                              reachesBeyondArguments(N.P, Use.Call, Use.Does));
    }

    bool countsAsItSeems(const Loop &L) {
        if (L.Mark || !L.Head.Bound->getType()->isUnsignedIntegerType() ||
            L.Head.Index->getType()->isUnsignedIntegerType())
            return true;
        std::optional<Poly> Least = extreme(N, L.First, false);
        if (!Least || Least->any([&](const Atom *A) { return A->Source && !N.isSafeEarly(A->Source); }))
            return false;
        require(*Least);
        return true;
    }

    /// Variables that are read by name, and the outermost header's loads, are no accesses of the nest.
    bool staysInArrays(const Access &Writer) {
        auto readsWhole = [&](const Stmt *S) { return variableOf(loadedBy(S)) == Writer.Place.Object; };
        if (!isAvailableEarly(N, Writer, Writer.Place.Base) ||
            (Writer.Place.Object && Writer.Place.Object->getType()->isRecordType() &&
             anyPart(N.Mark.Loop, readsWhole)))
            return false;
        if (Writer.Hint.Mapped && !Writer.Place.Object && !Writer.Place.Tables &&
            llvm::none_of(Provided.Mapped,
                          [&](const Access *A) { return A->Place.Base == Writer.Place.Base; }))
            Provided.Mapped.push_back(&Writer);
        if (!Writer.Hint.Mapped && !Writer.Place.Object && Writer.IsConditional)
            return false;
        auto mayBeChanged = [&](const Stmt *S) {
            const Expr *Loaded = loadedBy(S);
            if (!Loaded || variableOf(Loaded))
                return false;
            QualType Stored = Writer.Source->getType();
            if (Stored->isRealFloatingType() && !Loaded->getType()->isRealFloatingType() &&
                !Loaded->getType()->isCharType() && !isInUnion(Loaded) && !isInUnion(Writer.Source))
                return false;
            if (Writer.Hint.Mapped)
                return N.P.Pointers.mayBeMapped(Loaded);
            return !Writer.Place.Object || !objectOf(Loaded) || objectOf(Loaded) == Writer.Place.Object;
        };
        const Header &Head = N.outermost().Head;
        return !anyPart(Head.First, mayBeChanged) && !anyPart(Head.Bound, mayBeChanged) &&
               !anyPart(Head.Step, mayBeChanged);
    }

    std::optional<Poly> bound(const Access &A, size_t Dim, bool Upper) const {
        std::optional<Poly> End = extreme(N, A.Place.Subscripts[Dim].Value, Upper);
        return End && isAvailableEarly(N, A, *End) ? End : std::nullopt;
    }

    /// Calls `Add` with bounds on the difference between the two's subscripts in a dimension.
    bool spans(const Access &A, const Access &B, size_t Dim,
               llvm::function_ref<void(const Poly &)> Add) const {
        for (auto [Above, Below] : {std::pair(&A, &B), std::pair(&B, &A)}) {
            std::optional<Poly> High = bound(*Above, Dim, true), Low = bound(*Below, Dim, false);
            if (!High || !Low)
                return false;
            Add(*High - *Low);
        }
        return true;
    }

    bool hasOwnRow(const Access &A, const Poly &Span = 0) {
        Proviso::Rows New{&A, {}, Span};
        for (size_t Dim = 0; Dim < A.Place.Tables; ++Dim) {
            std::optional<Poly> Low = bound(A, Dim, false), High = bound(A, Dim, true);
            if (!Low || !High)
                return false;
            New.Box.emplace_back(*Low, *High);
        }
        for (Proviso::Rows &Known : Provided.Tables) {
            Proviso::Rows Wider = Known;
            bool Absorbs =
                haveOneRoot(*Known.Of, A) && (Span == 0 || absorbs(Wider.Span, Span) || Wider.Span == 0);
            for (auto [Ends, Own] : llvm::zip(Wider.Box, New.Box))
                Absorbs = Absorbs && absorbs(Ends.first, Own.first, -1) && absorbs(Ends.second, Own.second);
            if (Absorbs) {
                Known = Wider;
                Known.Span = Known.Span == 0 ? Span : Known.Span;
                return true;
            }
        }
        Provided.Tables.push_back(std::move(New));
        return true;
    }

    /// A pointer into an array of arrays may walk from one row into the next.
    bool staysInRows(const Access &A, const Access &B) {
        if (!A.Place.IsFlat && !B.Place.IsFlat && (!A.Place.Tables || A.IsConditional || B.IsConditional))
            return true;
        for (size_t Dim = std::max(A.Place.Tables, 1U); Dim < A.Place.Subscripts.size(); ++Dim) {
            auto add = [&](const Poly &Span) {
                if (Dim == A.Place.Tables)
                    hasOwnRow(A, Span);
                else if (llvm::none_of(Provided.Rooms, [&](Proviso::Room &Known) {
                             return Known.Of->Place.Base == A.Place.Base && Known.Stars == Dim &&
                                    absorbs(Known.Span, Span);
                         }))
                    Provided.Rooms.push_back({&A, static_cast<unsigned>(Dim), Span});
            };
            if (!spans(A, B, Dim, add))
                return false;
        }
        return true;
    }

    /// `u[i * m + j]` is compared as `u[i][j]`, provided that no two values of j are `m` apart.
    void splitFlat(Dependence &M) {
        if (M.One.Place.Subscripts.size() != 1 || M.One.Place.Base.TakesAddress ||
            rankOf(M.One.Place.Base, 0) != 1)
            return;
        // An array that is mapped as one row may hold rows too, which isl sees only if their length is a
        // constant.
        const bool IsOneRow = M.One.Hint.Rank == 1;
        for (Access *Side : {&M.One, &M.Two})
            Side->Hint.Rank = IsOneRow ? 0 : Side->Hint.Rank;
        const Delinearized One = Prove.Test.delinearize(M.One), Two = Prove.Test.delinearize(M.Two);
        if (One.Strides.empty() || One.Strides != Two.Strides || (IsOneRow && One.Strides.front().constant()))
            return;
        std::vector<Poly> Margins;
        for (size_t Dim = 1; Dim <= One.Strides.size(); ++Dim) {
            const Poly Outer = One.Strides[Dim - 1], Inner = Dim < One.Strides.size() ? One.Strides[Dim] : 1;
            if (!isAvailableEarly(N, M.One, Outer) ||
                !spans(One.Split, Two.Split, Dim,
                       [&](const Poly &Span) { Margins.push_back(Outer - (Span + 1) * Inner); }))
                return;
        }
        if (llvm::any_of(Margins, [](const Poly &Margin) { return Margin.constant().value_or(0) < 0; }))
            return;
        llvm::for_each(Margins, [&](const Poly &Margin) { require(Margin); });
        M.One = One.Split;
        M.Two = Two.Split;
    }

    bool compare(const Access &Writer, const Access &Other) {
        Aliasing Relation = aliasing(Writer, Other);
        if (Relation == Aliasing::None)
            return true;
        for (const Access *A : {&Writer, &Other})
            if (A->Place.Tables && (A->Place.Subscripts.empty() || !hasOwnRow(*A)))
                return false;
        if (Relation != Aliasing::Same)
            return Prove.areApart(Writer, Other, Guards, [&] {
                return !isSamePlace(Writer.Place, Other.Place) || (Other.Escapes && !Other.Reach);
            });
        auto partsOf = [](const Access &A) { return A.Parts.empty() ? ArrayRef(A) : ArrayRef(A.Parts); };
        return llvm::all_of(partsOf(Other), [&](const Access &Two) {
            return compareSubscripts(Writer, partsOf(Writer).front(), Other, Two);
        });
    }

    /// `One` and `Two` are parts of the accesses before them.
    bool compareSubscripts(const Access &Writer, const Access &One, const Access &Other, const Access &Two) {
        const bool HaveOneRank = One.Place.Subscripts.size() == Two.Place.Subscripts.size();
        if (HaveOneRank && !staysInRows(One, Two))
            return false;
        if (differInConstants(One, Two))
            return true;
        Dependence M{&Writer, &Other, One, Two, &N};
        for (Access *Side : {&M.One, &M.Two})
            Side->Place.IsFlat &= !Side->Escapes;
        if (HaveOneRank)
            splitFlat(M);
        if (Prove.Test.mayOverlap(M.One, M.Two))
            Found.push_back(std::move(M));
        return true;
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    const Kernel &Step;
    std::vector<Guard> &Guards;
    Proviso &Provided;
};

} // namespace

std::optional<std::vector<Dependence>> findDependences(const Prover &Prove, const Kernel &Step,
                                                       Assumptions &Assumed, std::string &Obstacle) {
    Finder Search(Prove, Step, Assumed);
    Obstacle = Search.run();
    return Obstacle.empty() ? std::optional(std::move(Search.Found)) : std::nullopt;
}

} // namespace hpf
