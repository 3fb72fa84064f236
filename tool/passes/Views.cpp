// Describes references to the runtime, as views.
#include "passes/Views.h"
#include "dependence/Dependences.h"
#include "dependence/Overlaps.h"
#include "dependence/Rows.h"
#include "passes/Feeders.h"
#include "passes/Prover.h"
#include <numeric>

using namespace clang;
using namespace hpf::rt;

namespace hpf {

/// A call is made early only if a test can tell that the loops around it have trips.
static bool isAvailableEarly(const Nest &N, const Access &A, const Expr *E) {
    if (A.IsConditional)
        return N.isSafeEarly(E);
    if (anyPart(E, [](const Stmt *S) { return isa<CallExpr>(S) && mayTrap(cast<CallExpr>(S)); }))
        for (const Loop *L = A.In; L->Parent; L = L->Parent)
            if (L->For && N.U.isWithin(E, L->For->getBody()) && !entryOf(N, *L))
                return false;
    return true;
}

bool isAvailableEarly(const Nest &N, const Access &A, const Poly &Value) {
    return !Value.any(
        [&](const Atom *Part) { return Part->Source && !isAvailableEarly(N, A, Part->Source); });
}

bool isAvailableEarly(const Nest &N, const Access &A, const Root &Base) {
    return Base && isAvailableEarly(N, A, Base.Value);
}

void addWideValues(const Nest &N, const Access &A, WideValues &Found) {
    WideValues Own;
    for (const Subscript &S : A.Place.Subscripts)
        addWideValues(S.Value, Own);
    for (const Atom *Each : Own)
        if (isAvailableEarly(N, A, Poly(Each)))
            Found.insert(Each);
}

std::optional<View> shapeOf(const Nest &N, const Access &A) {
    const Address &Place = A.Place;
    View V;
    V.Base = Place.Base;
    V.Template = N.Home && &A == &*N.Home ? N.HomeTemplate : nullptr;
    std::vector<Subscript> Values = Place.Subscripts;
    if (Values.empty() || Place.Base.TakesAddress || (!V.Template && !isAvailableEarly(N, A, Place.Base)))
        return std::nullopt;
    V.ElementStars = V.Template ? 0 : rankOf(Place.Base, Place.Tables);
    V.IsPositional = Values.size() > V.ElementStars;
    if (A.Escapes && !A.Reach && Values.size() > 1 && Values.back().Value == 0)
        Values.pop_back();
    while (Values.size() < V.ElementStars)
        Values.push_back({N.Pool.opaque(A.In)});
    V.Subscripts.resize(Values.size());
    for (auto [Number, S] : llvm::enumerate(V.Subscripts))
        S.Stars = Number + 1;

    // A row that never changes is a root of its own, and so is what a pointer to a whole array points to.
    V.Rows = A.fixedRows();
    const bool PointsToWhole =
        !Place.Tables && !V.IsPositional && Values.size() > std::max(A.Hint.Rank, 1U) && Values[0].Value == 0;
    const ptrdiff_t Fixed = PointsToWhole ? 1 : static_cast<ptrdiff_t>(V.Rows.size());
    Values.erase(Values.begin(), Values.begin() + Fixed);
    V.Subscripts.erase(V.Subscripts.begin(), V.Subscripts.begin() + Fixed);
    V.Flags |= tableFlags(Place.Tables - V.Rows.size());
    V.Flags |= Place.IsFlat ? HPF_FLAT : 0;
    if (const Delinearized Flat =
            V.ElementStars == 1 && !V.IsPositional ? dependencesOf(N).delinearize(A) : Delinearized();
        !Flat.Strides.empty()) {
        Values = Flat.Split.Place.Subscripts;
        V.Subscripts.resize(Values.size(), V.Subscripts[0]);
        for (auto [S, Stride] : llvm::zip(V.Subscripts, Flat.Strides))
            S.Stride = Stride;
        V.Flags =
            !A.Reach && !Place.Tables && staysInRows(N, Flat) ? V.Flags & ~HPF_FLAT : V.Flags | HPF_FLAT;
    } else if (Values.size() == 1 && A.Hint.Rank != 1) {
        V.Flags |= HPF_FLAT;
    }
    if (Values.size() > MaxRank)
        return std::nullopt;
    V.References.push_back({&A, Values, std::vector<int64_t>(Values.size())});
    return V;
}

static bool namesIndex(const Poly &Value, const Loop &L) {
    return Value.any([&](const Atom *A) { return A->Kind == Atom::Index && A->Of == &L; });
}

/// Value in [Scale * i + Low, Scale * i + High], for the outermost level that gives such a form.
static bool describeRange(const Kernel &Plan, const Poly &Value, SubscriptPlan &S) {
    std::vector<int> Order(Plan.Levels.size());
    std::iota(Order.begin(), Order.end(), 0);
    std::stable_partition(Order.begin(), Order.end(),
                          [&](int K) { return namesIndex(Value, *Plan.Levels[K].L); });
    Order.push_back(-1);
    for (int Number : Order) {
        const Loop *Kept = Number < 0 ? nullptr : Plan.Levels[Number].L;
        std::optional<Poly> Low = extreme(*Plan.N, Value, false, Kept),
                            High = extreme(*Plan.N, Value, true, Kept);
        if (!Low || !High)
            continue;
        Poly Scale = Kept ? Low->coefficient(Kept->Index.loneAtom()).value_or(0) : 0;
        Poly Term = Kept ? Scale * Kept->Index : 0;
        if ((Kept && Scale == 0) || !Scale.isInvariant() || !(*Low - Term).isInvariant() ||
            !(*High - Term).isInvariant())
            continue;
        S.Level = Number;
        S.Scale = Scale;
        S.Low = *Low - Term;
        S.High = *High - Term;
        return true;
    }
    return false;
}

/// A choice between two affine values by a comparison of the same index: `i > 0 ? i - 1 : n - 1`.
static bool describeChoice(const Kernel &Plan, const Atom &Choice, const Poly &Shift, SubscriptPlan &S) {
    SubscriptPlan Test, Then, Else;
    if (!describeRange(Plan, Choice.Operands[0], Test) ||
        !describeRange(Plan, Choice.Operands[1] + Shift, Then) ||
        !describeRange(Plan, Choice.Operands[2] + Shift, Else) || (Test.Scale != 1 && Test.Scale != -1))
        return false;
    for (const SubscriptPlan *Part : {&Test, &Then, &Else})
        if (!Part->isExact() || (Part->Level >= 0 && Part->Level != Test.Level))
            return false;
    Poly Cut = Test.Low * Test.Scale * -1;
    S.Flags = HPF_SELECT;
    S.Level = Test.Level;
    S.Scale = Then.Scale;
    S.Low = S.High = Then.Low;
    S.ElseScale = Else.Scale;
    S.ElseOffset = Else.Low;
    if (Choice.Kind == Atom::IfZero || Test.Scale == 1)
        S.From = Cut;
    if (Choice.Kind == Atom::IfZero || Test.Scale == -1)
        S.To = Cut;
    return true;
}

/// Returns the constant that the reference adds to what `S` describes.
static int64_t describe(const Kernel &Plan, const Poly &Value, SubscriptPlan &S) {
    const Atom *Lone = Value.isInvariant() ? nullptr : Value.loneAtom();
    Atom::KindType Kind = Lone ? Lone->Kind : Atom::Index;
    if ((Kind == Atom::IfZero || Kind == Atom::IfPositive) &&
        describeChoice(Plan, *Lone, Value.constantTerm(), S))
        return 0;
    bool Divides = Kind == Atom::Divide && Lone->Operands[1].constant() > 0;
    bool Wraps = (Kind == Atom::Remainder || Kind == Atom::Residue) && Lone->Operands[1].isInvariant();

    if (SubscriptPlan Inner = S;
        (Divides || Wraps) && describeRange(Plan, Lone->Operands[0], Inner) && Inner.Level >= 0 &&
        (Divides || (std::abs(Inner.Scale.constant().value_or(ShortestPeriod)) <= 2 &&
                     Lone->Operands[1].constant().value_or(ShortestPeriod) >= ShortestPeriod))) {
        S = Inner;
        S.Flags = Divides ? HPF_DIVIDE : HPF_MODULO;
        S.Operand = Lone->Operands[1];
        return Value.constantTerm();
    }
    if (!describeRange(Plan, Value, S))
        S.Flags = HPF_ANY;
    return 0;
}

/// Whether every value in the ranges of the loops around the access is really taken.
static bool isTight(const Access &A) { return A.In->takesAllValues() && !A.IsConditional && !A.Escapes; }

bool describeSubscripts(const Kernel &Plan, View &V) {
    Reference &Ref = V.References.front();
    const Access &A = *Ref.Of;
    bool Usable = true, Linear = true;
    for (auto [Number, S] : llvm::enumerate(V.Subscripts)) {
        const Poly &Value = Ref.Subscripts[Number].Value;
        Ref.Offsets[Number] = describe(Plan, inTermsOfLevels(Plan, A, Value), S);
        for (const Poly &Part : {S.Scale, S.Low, S.High, S.Operand, S.From.value_or(0), S.To.value_or(0),
                                 S.ElseScale, S.ElseOffset, S.Stride})
            Usable &= isAvailableEarly(*Plan.N, A, Part);
        bool MayBeRemote = A.Hint.Distributed >> (V.Subscripts.size() - 1 - Number) & 1;
        if ((S.Flags & HPF_ANY) && V.isAccessed())
            Usable &= Number > 0 && !MayBeRemote && !(V.Flags & HPF_FLAT);
        Linear &= !Value.any(
            [](const Atom *Part) { return Part->Kind != Atom::Index && !Poly(Part).isInvariant(); });
    }
    if (feederAround(Plan, A)) {
        V.Flags |= HPF_GUARDED;
        return Usable;
    }
    bool InHull = llvm::any_of(Plan.Levels, [](const Level &L) { return L.Hull.has_value(); });
    V.Flags |= A.IsConditional || A.Escapes || InHull || A.In->Depth >= Plan.Levels.size()
                   ? (isTight(A) ? 0 : HPF_GUARDED)
                   : 0;
    // An inner loop that surely runs past the end of a row means the next row.
    V.Flags |= isTight(A) && Linear && V.Subscripts.size() > 1 && !(V.Flags & HPF_TABLE) && V.isAccessed()
                   ? HPF_FLAT
                   : 0;
    return Usable;
}

/// The subscripts that choose an element's owner.
static std::vector<Poly> distributedPart(const Access &A) {
    std::vector<Poly> Values;
    for (auto [Bit, S] : llvm::enumerate(llvm::reverse(A.Place.Subscripts)))
        if (Bit < MaxRank && (A.Hint.Distributed >> Bit & 1))
            Values.push_back(S.Value);
    return Values;
}

/// Whether the view is likely to be sent to its owner without being fetched first, which takes exact
/// subscripts.
static bool overwritesAfar(const Nest &N, const View &V) {
    if (!(V.Flags & HPF_OVERWRITES) || !N.U.Opts.Model.Processes)
        return false;
    const auto Home = llvm::find_if(N.Accesses, [](const Access &A) { return A.Store && A.Hint.Mapped; });
    return Home != N.Accesses.end() &&
           distributedPart(N.Home ? *N.Home : *Home) != distributedPart(*V.References.front().Of) &&
           llvm::none_of(N.Accesses, [&](const Access &A) { return A.Reads && A.Place.Base == V.Base; });
}

/// Lets the view stand for the whole block of its reference, so that the others there can join it. A forall
/// copies less if its subscripts stay exact.
static void widenToBlock(const Kernel &Plan, View &V) {
    if (!V.isAccessed() || (Plan.Flags & HPF_DEFERS) || overwritesAfar(*Plan.N, V))
        return;
    for (auto [S, Value] : llvm::zip(V.Subscripts, V.References.front().Subscripts))
        if (Value.Block && Value.Block->first != Value.Block->second) {
            S.Low = Value.Block->first;
            S.High = Value.Block->second;
            Value.Source = nullptr;
            V.Flags &= ~HPF_OVERWRITES;
        }
}

/// As the last subscript of `a[i][2 * j]`. A body that knows such a stride can be vectorized, and a window
/// that keeps the gaps is hardly dearer.
static bool takesShortSteps(const Access &A, const SubscriptPlan &S, const Level &L) {
    constexpr int64_t LongestStep = 4;
    const int64_t Step = (S.Scale * L.L->Step).constant().value_or(0);
    return !(A.Hint.Distributed & 1) && A.Hint.Mapped && !L.Hull && !S.Flags && Step > 1 &&
           Step <= LongestStep;
}

static void chooseForms(const Kernel &Plan, View &V) {
    const Reference &Ref = V.References.front();
    for (auto [Number, S] : llvm::enumerate(V.Subscripts)) {
        bool IsLast = Number + 1 == V.Subscripts.size(),
             ByTrip = S.isExact() && Ref.Offsets[Number] == 0 && Ref.reachIn(Number) == 0, Unit = IsLast;
        if (ByTrip && S.Level >= 0) {
            const Level &L = Plan.Levels[S.Level];
            int Shared = S.Level;
            bool Diagonal = llvm::count_if(V.Subscripts, [&](const SubscriptPlan &Other) {
                                return Other.Level == Shared;
                            }) > 1;
            bool Consecutive = L.IsDense && !Diagonal &&
                               ((S.Scale == 1 && (L.Hull || L.L->Step == 1 || L.L->Step == -1)) ||
                                (IsLast && !(Plan.Flags & HPF_DEFERS) && takesShortSteps(*Ref.Of, S, L)));
            ByTrip = !Consecutive || (S.Flags & (HPF_MODULO | HPF_SELECT));
            Unit = IsLast && Consecutive && (!ByTrip || L.L->direction() > 0);
        }
        S.Flags |= (ByTrip ? HPF_BY_TRIP : 0) | (Unit && (!ByTrip || S.Level >= 0) ? HPF_UNIT : 0);
    }
}

/// As `a[i][2 * j]` and `a[i][2 * j + 1]`, if the nest stores to both. Through one pointer, that vectorizes.
static bool interleave(const Kernel &Plan, const Reference &One, const Reference &Other,
                       ArrayRef<int64_t> Offsets) {
    auto isStored = [&](const Access &A) {
        return llvm::any_of(Plan.N->Accesses, [&](const Access &Writer) {
            return Writer.Store && Writer.Place.Base == A.Place.Base && isSamePlace(Writer.Place, A.Place);
        });
    };
    return !(Plan.Flags & HPF_DEFERS) && !(One.Of->Hint.Distributed & 1) &&
           !Other.Subscripts.back().Value.isInvariant() &&
           ArrayRef(One.Offsets).drop_back() == Offsets.drop_back() && isStored(*One.Of) &&
           isStored(*Other.Of);
}

/// The constants by which the view's one reference differs from `Into`, if they can share a window.
static std::optional<std::vector<int64_t>> distance(const Kernel &Plan, const View &Into, const View &V) {
    constexpr int64_t Near = 8;
    if (!(Into.Base == V.Base) || Into.Rows != V.Rows || Into.Subscripts.size() != V.Subscripts.size() ||
        !Into.isAccessed() || !V.isAccessed() || tablesIn(Into.Flags) != tablesIn(V.Flags) ||
        ((Into.Flags ^ V.Flags) & HPF_OLD))
        return std::nullopt;
    std::vector<int64_t> Offsets = V.References.front().Offsets;
    for (auto [X, Y, Value, Offset] :
         llvm::zip(Into.Subscripts, V.Subscripts, V.References.front().Subscripts, Offsets)) {
        auto key = [](const SubscriptPlan &S) {
            return std::tie(S.Flags, S.Level, S.Scale, S.Operand, S.From, S.To, S.ElseScale, S.ElseOffset,
                            S.Stars, S.Stride);
        };
        if (key(X) != key(Y))
            return std::nullopt;
        if (X.Low == Y.Low && X.High == Y.High)
            continue;
        // Two blocks stay apart, since a window would also hold what lies between them.
        const std::optional<int64_t> Shift = (Y.Low - X.Low).constant();
        if ((X.Flags & ~HPF_UNIT) || Value.Block || !Shift || Y.High - X.High != *Shift ||
            std::abs(*Shift) > Near)
            return std::nullopt;
        Offset += *Shift;
    }
    // What is written must be told from what is only read.
    if (((Into.Flags | V.Flags) & HPF_WRITES) && llvm::any_of(Into.References, [&](const Reference &R) {
            return R.Offsets != Offsets && !interleave(Plan, R, V.References.front(), Offsets);
        }))
        return std::nullopt;
    return Offsets;
}

std::optional<unsigned> addView(Kernel &Plan, View V, bool MayPrint) {
    widenToBlock(Plan, V);
    chooseForms(Plan, V);
    // A callee adds its part of a subscript itself.
    const Reference &Ref = V.References.front();
    for (auto [Dim, S, Value] : llvm::enumerate(V.Subscripts, Ref.Subscripts))
        if (V.isAccessed() && !(S.Flags & HPF_BY_TRIP) && !Value.Source &&
            (Value.Value - Ref.reachIn(Dim)).any([&](const Atom *A) {
                return !MayPrint || A->Kind == Atom::Opaque || A->Kind == Atom::Residue;
            }))
            return std::nullopt;
    for (auto [Number, Into] : llvm::enumerate(Plan.Views)) {
        std::optional<std::vector<int64_t>> Offsets = distance(Plan, Into, V);
        if (!Offsets)
            continue;
        bool WasFlat = llvm::any_of(Into.References,
                                    [](const Reference &R) { return R.Of->Place.IsFlat || R.Of->Escapes; });
        Into.Flags = (Into.Flags | V.Flags) & ~HPF_OVERWRITES;
        if ((Into.Flags & HPF_GUARDED) && !WasFlat && !V.References.front().Of->Place.IsFlat &&
            !V.References.front().Of->Escapes && V.ElementStars > 1)
            Into.Flags &= ~HPF_FLAT;
        Into.References.push_back(V.References.front());
        Into.References.back().Offsets = *Offsets;
        return Number;
    }
    Plan.Views.push_back(std::move(V));
    return Plan.Views.size() - 1;
}

} // namespace hpf
