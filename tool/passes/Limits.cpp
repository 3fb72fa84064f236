// In `if (mirrors) a[j][i] = a[i][j]` and `if (i == 0) a[n][j] = a[0][j]`, most iterations need no window for
// the store. The conditions on invariants and on one level's index become a range of that index.
#include "passes/Limits.h"
#include "analysis/Conditions.h"
#include "passes/Views.h"
#include "program/Program.h"

using namespace hpf::rt;

namespace hpf {

/// Beyond any index that the runtime takes.
constexpr int64_t Far = int64_t{1} << 60;

/// Reading shadows costs too little to avoid.
static bool liesAtHome(const View &V, const View &Home) {
    auto placeOf = [&](const View &Of) {
        std::vector<std::tuple<int, Poly, Poly>> Place;
        for (auto [Bit, S] : llvm::enumerate(llvm::reverse(Of.Subscripts)))
            if (Of.References.front().Of->Hint.Distributed >> Bit & 1)
                Place.emplace_back(S.Level, S.Scale, S.Level < 0 || (V.Flags & HPF_WRITES) ? S.Low : 0);
        return Place;
    };
    return placeOf(V) == placeOf(Home);
}

/// As `i < count - 1`, which holds for every `i` if an unsigned `count` is 0. A plain flag has no arithmetic.
static bool mayWrap(const Poly &Value) {
    auto isUnsigned = [](const Atom *A) {
        return A->Kind == Atom::Invariant && A->Source->getType()->isUnsignedIntegerType() &&
               !A->Source->getType()->isBooleanType();
    };
    return Value.any(isUnsigned) && !(Value.loneAtom() && Value.constantTerm() == 0);
}

/// Those that hold at each of its references, and that can be evaluated before the nest.
static std::vector<Condition> conditionsOf(const Nest &N, const View &V) {
    auto isMapped = [&](const clang::Stmt *S) {
        return loadedBy(S) && N.P.Pointers.mayBeMapped(loadedBy(S));
    };
    auto isLate = [&](const Atom *A) {
        return A->Source && (!N.isSafeEarly(A->Source) || anyPart(A->Source, isMapped));
    };
    std::vector<Condition> Common = conditionsAt(N, V.References.front().Of->Source);
    for (const Reference &Ref : V.References) {
        if (!N.U.isWithin(Ref.Of->Source, N.Mark.Loop))
            return {};
        const std::vector<Condition> Own = conditionsAt(N, Ref.Of->Source);
        llvm::erase_if(Common, [&](const Condition &C) {
            return C.Is == Condition::Multiple || C.Value.any(isLate) || mayWrap(C.Value) ||
                   llvm::none_of(Own, [&](const Condition &Other) {
                       return Other.Is == C.Is && Other.Value == C.Value;
                   });
        });
    }
    return Common;
}

/// Narrows the range by a condition on the level's index. Returns whether it is one.
static bool narrow(const Nest &N, const Loop &L, const Condition &C, SubscriptPlan &Range) {
    const int64_t Sign = C.Value.coefficient(L.Index.loneAtom()).value_or(0).constant().value_or(0);
    const Poly Border = L.Index - C.Value * Sign;
    if (std::abs(Sign) != 1 || !Border.isInvariant() || C.Is == Condition::NotZero)
        return false;
    if (C.Is == Condition::Zero || Sign > 0)
        Range.Low = Range.Low == -Far ? Border : N.Pool.maximum(Range.Low, Border);
    if (C.Is == Condition::Zero || Sign < 0)
        Range.High = Range.High == Far ? Border : N.Pool.minimum(Range.High, Border);
    return true;
}

static void limit(Kernel &Plan, View &V) {
    const Nest &N = *Plan.N;
    const std::vector<Condition> Known = conditionsOf(N, V);
    SubscriptPlan Range;
    Range.Low = -Far;
    Range.High = Far;
    for (size_t Number = 0; Number < Plan.Levels.size() && Range.Level < 0; ++Number)
        for (const Condition &C : Known)
            if (narrow(N, *Plan.Levels[Number].L, C, Range))
                Range.Level = static_cast<int>(Number);
    const Poly Never = -Far - 1;
    for (const Condition &C : Known) {
        if (!C.Value.isInvariant())
            continue;
        const Atom::KindType Test = C.Is == Condition::NotNegative ? Atom::IfPositive : Atom::IfZero;
        Range.High = C.Is == Condition::NotZero ? N.Pool.select(Test, C.Value, Never, Range.High)
                                                : N.Pool.select(Test, C.Value, Range.High, Never);
    }
    if (Range.Low == -Far && Range.High == Far)
        return;
    addWideValues(Range.Low, Plan.Wide);
    addWideValues(Range.High, Plan.Wide);
    V.Limit = Range;
    Plan.Transformed.emplace_back(Plan.Levels.front().L, "fetches " +
                                                             N.U.quote(V.References.front().Of->Source) +
                                                             " only where its tests let it through");
}

void limitViews(const Prover &, Kernel &Plan) {
    const Options &Opts = Plan.N->U.Opts;
    if (!Opts.Transform || !Opts.Model.Processes || Plan.Sweep || Plan.Inspected || Plan.N->isForall() ||
        Plan.Homes.empty())
        return;
    for (View &V : Plan.Views)
        if (V.isAccessed() && (V.Flags & HPF_GUARDED) && V.Subscripts.size() < MaxRank &&
            V.References.front().Of->Hint.Mapped && !liesAtHome(V, Plan.Views[Plan.Homes.front()]))
            limit(Plan, V);
}

} // namespace hpf
