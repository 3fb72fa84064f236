// A window takes a page of memory for each place that is named, so it suits references that come in runs. For
// single elements the run decides between a window and slots, and the loop has an executor for each.
#include "passes/Ranges.h"
#include "analysis/Rules.h"
#include "passes/Common.h"
#include "passes/Slice.h"
#include "passes/Trends.h"

using namespace clang;

using namespace hpf::rt;

namespace hpf {

bool maySuitWindow(const IndirectUse &C) {
    const unsigned Later = C.Hint.Rank > 1 ? (1U << (C.Hint.Rank - 1)) - 1 : 0;
    return !C.MayLeap && !C.Hint.Scattered && (C.Hint.Distributed == ~0U || !(C.Hint.Distributed & Later));
}

static const Loop *loopAround(const Nest &N, const Stmt *S) {
    for (const Stmt *Outer = N.U.parentOf(S);; S = Outer, Outer = N.U.parentOf(S))
        if (const Loop *L = N.loopAt(Outer); L && (S == bodyOf(Outer) || !L->Parent))
            return L;
}

/// Whether the loop leaves no long gaps between the units.
static bool fillsRange(const Nest &N, const IndirectUse &C, const Loop &L) {
    constexpr int64_t Near = 8;
    const auto Update = llvm::find_if(N.Updates, [&](const Access &A) { return A.Source == C.Source; });
    const Access *A = C.Of ? C.Of : Update == N.Updates.end() ? nullptr : &*Update;
    if (!A || A->Place.Subscripts.size() < C.Alone.Stars)
        return false;
    const std::optional<Poly> Scale =
        A->Place.Subscripts[C.Alone.Stars - 1].Value.coefficient(L.Index.loneAtom());
    const std::optional<int64_t> Stride = Scale ? (*Scale * L.Step).constant() : std::nullopt;
    return Stride && (*Stride == 0 ? C.Alone.Flags & HPF_ROUNDED : std::abs(*Stride) <= Near);
}

/// The outermost inner loop in which the units move through a range, or null.
static const Loop *loopAlong(const Kernel &Plan, const IndirectUse &C) {
    const Loop *Result = nullptr;
    for (const Loop *L = loopAround(*Plan.N, C.Unit); Plan.levelOf(L) < 0 && L->Head.Index; L = L->Parent) {
        const Trend Way = trendOfAddress(*Plan.N, C.Unit, *L);
        if (Way == Trend::Unknown || (Way == Trend::Monotone && !fillsRange(*Plan.N, C, *L)))
            break;
        Result = Way == Trend::Monotone || L == C.Samples ? L : Result;
    }
    return Result;
}

static bool isLong(const Loop &L) {
    constexpr int64_t FewTrips = 16;
    return std::abs((L.Bound - L.First).constant().value_or(FewTrips)) >= FewTrips;
}

/// Whether the run is sure to take a window for it, as far as its array and its kind go.
static bool suitsWindow(const IndirectUse &C) {
    return !(C.Alone.Flags & (HPF_OLD | HPF_TABLE)) && C.Hint.Distributed != ~0U && maySuitWindow(C);
}

void chooseRanges(const Kernel &Plan, bool MayTakeAll, std::vector<IndirectUse> &All) {
    for (IndirectUse &C : All)
        C.Along = loopAlong(Plan, C);
    auto isRun = [](const IndirectUse &C) { return !C.IsInterval && C.Along && isLong(*C.Along); };
    // A single element for each run adds no more than a page to it.
    auto comesWithRun = [&](const IndirectUse &C) {
        return C.Stable && llvm::any_of(All, [&](const IndirectUse &Other) {
                   return isRun(Other) && Other.Along->Parent->isWithin(C.Stable);
               });
    };
    const bool TakesAll = MayTakeAll && Plan.N->U.Opts.Transform &&
                          llvm::all_of(Plan.Levels, [](const Level &L) { return L.IsDense; }) &&
                          llvm::all_of(All, [&](const IndirectUse &C) {
                              return C.IsInterval || (suitsWindow(C) && (isRun(C) || comesWithRun(C)));
                          });
    for (IndirectUse &C : All)
        C.Alone.Flags |= TakesAll || C.IsInterval ? HPF_RANGES : 0;
}

bool isUnmasked(const Unit &U, const SliceParts &Shortcuts, const Stmt *Part) {
    for (const Stmt *Outer; (Outer = U.parentOf(Part)); Part = Outer)
        if (Shortcuts.Unmasked.count(Outer) &&
            (isLoop(Outer) ? Part == bodyOf(Outer) : Part != evaluatedChildren(Outer).front()))
            return true;
    return false;
}

static bool hasEnds(const Kernel &Plan, const Loop &L) {
    const Header &Head = L.Head;
    return Plan.levelOf(&L) < 0 && Head.Index && !Head.DoesMore && !L.IsLeftEarly && L.direction() != 0 &&
           L.Step == L.direction() && Head.Index->getType()->isIntegerType() &&
           Head.Bound->getType()->isIntegerType() && trendOfValue(*Plan.N, Head.Bound, L) == Trend::Fixed &&
           !anyPart(L.For->getBody(), llvm::IsaPred<SwitchStmt, StmtExpr, BinaryConditionalOperator>);
}

static SliceParts withSkimmed(const Unit &U, SliceParts Shortcuts, const Loop &L) {
    Shortcuts.Skimmed.insert(L.For);
    forEachPart(L.For->getBody(), [&](const Stmt *S) {
        if ((isa<IfStmt>(S) && !isClamp(U, S)) || isa<ConditionalOperator>(S) || asBinary(S, BO_LAnd, BO_LOr))
            Shortcuts.Unmasked.insert(S);
        if (isa<ContinueStmt>(S))
            Shortcuts.Unmasked.insert(jumpTarget(U, S));
    });
    return Shortcuts;
}

/// As the lower limit in `if (v > top[k]) v = top[k]; else if (v < low[k]) v = low[k]`. A clamp keeps its
/// tests.
static bool isBehindClamp(const Unit &U, const Stmt *Part, const Loop &L) {
    for (const Stmt *Outer; (Outer = U.parentOf(Part)) != L.For; Part = Outer)
        if (isClamp(U, Outer) && Part == cast<IfStmt>(Outer)->getElse())
            return true;
    return false;
}

/// Whether the iterations between the first and the last name nothing new.
static bool isToldByEnds(const Kernel &Plan, const SliceParts &Shortcuts, const IndirectUse &C,
                         const Loop &L) {
    if (isBehindClamp(Plan.N->U, C.Unit, L))
        return false;
    const Trend Way = trendOfAddress(*Plan.N, C.Unit, L);
    if (!C.Alone.hasSlots())
        return Way == Trend::Fixed || (Way == Trend::Monotone && C.Along && L.isWithin(C.Along));
    return Way == Trend::Fixed && C.Stable && !C.Stable->isWithin(&L) &&
           !isUnmasked(Plan.N->U, Shortcuts, C.Unit);
}

/// Whether a part that the slice evaluates in the loop does without the other iterations, and without its
/// masks.
static bool standsAlone(const Nest &N, const SliceParts &Shortcuts, const Stmt *S, const Loop &L) {
    if (const VarDecl *Variable = storedBy(S) ? objectOf(storedBy(S)) : nullptr;
        Variable && !N.U.isDeclaredWithin(Variable, L.For))
        return Variable->getType()->isScalarType() &&
               !N.P.Live.isReadAfter(N.Mark.Function, L.For, Variable) &&
               !N.P.Live.readBeforeWritten(N.Mark.Function, L.For, Variable) &&
               !asBinary(S, BO_DivAssign, BO_RemAssign);
    const BinaryOperator *Division = asBinary(S, BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign);
    const bool MayTrap = (loadedBy(S) && !variableOf(loadedBy(S))) ||
                         (isa<CallExpr>(S) && mayTrap(cast<CallExpr>(S))) ||
                         (Division && Division->getType()->isIntegerType() &&
                          !(constantOf(Division->getRHS(), N.U.Context) > 0));
    return !MayTrap || !isUnmasked(N.U, Shortcuts, S);
}

static bool maySkim(const Kernel &Plan, const SliceParts &Shortcuts, ArrayRef<IndirectUse> All,
                    const Loop &L) {
    const Nest &N = *Plan.N;
    auto isInside = [&](const Stmt *S) { return N.U.isWithin(S, L.For->getBody()); };
    if (llvm::none_of(All, [&](const IndirectUse &C) { return isInside(C.Unit); }) ||
        llvm::any_of(All, [&](const IndirectUse &C) {
            return isInside(C.Unit) && !isToldByEnds(Plan, Shortcuts, C, L);
        }))
        return false;
    Slice Code(Plan);
    Code.Parts = Shortcuts;
    for (const IndirectUse &C : All)
        Code.evaluateAddress(C.Unit);
    return llvm::all_of(N.Loops,
                        [&](const Loop &Inner) {
                            return !Inner.isWithin(&L) || !Code.Parts.Reached.count(Inner.Statement) ||
                                   (Inner.Head.Index && !Inner.IsLeftEarly);
                        }) &&
           llvm::none_of(Code.Parts.Evaluated, [&](const Stmt *S) {
               return isInside(S) &&
                      anyPart(S, [&](const Stmt *Part) { return !standsAlone(N, Shortcuts, Part, L); });
           });
}

SliceParts findShortcuts(const Kernel &Plan, ArrayRef<IndirectUse> All) {
    SliceParts Result;
    for (const Loop &L : llvm::reverse(Plan.N->Loops))
        if (Plan.N->U.Opts.Transform && hasEnds(Plan, L))
            if (SliceParts More = withSkimmed(Plan.N->U, Result, L); maySkim(Plan, More, All, L))
                Result = std::move(More);
    return Result;
}

} // namespace hpf
