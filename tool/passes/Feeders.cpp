#include "passes/Feeders.h"
#include "analysis/Rules.h"
#include "passes/Order.h"
#include "passes/Passes.h"
#include "program/ThreadState.h"

using namespace clang;

namespace hpf {

/// Whether trips may be left out or repeated, as far as anything but private arrays could tell.
static bool leavesNoTrace(const Nest &N, const Loop &L) {
    auto hinders = [&](const Stmt *S) {
        if (const VarDecl *Variable = variableOf(storedBy(S)))
            return N.isReduced(Variable) || (!N.U.isDeclaredWithin(Variable, L.For) &&
                                             N.P.Live.isReadAfter(N.Mark.Function, L.For, Variable));
        return isa<CallExpr>(S) && !N.P.Calls.of(cast<CallExpr>(S)).onlyComputes();
    };
    auto isInside = [&](const Access &A) { return A.In->isWithin(&L); };
    return !L.IsLeftEarly && !L.Head.DoesMore && !anyPart(L.For, hinders) &&
           effectOnErrno(N.P, L.For) == ErrnoEffect::None && Prover(N).hasPrivateScalars(L) &&
           llvm::none_of(N.Updates, isInside) && llvm::none_of(N.Reductions, [&](const Reduction &R) {
               return llvm::any_of(R.Uses, [&](const Expr *Use) { return N.U.isWithin(Use, L.For); });
           });
}

/// Whether a tile of the loop may leave trips out, for which the feeder would have no elements to read.
static bool mayHaveGaps(const Nest &N, const Loop &Fed) {
    auto scatters = [&](const Access &A) { return A.Hint.Scattered && A.In->isWithin(&Fed); };
    return (N.Home && N.Home->Hint.Scattered) || llvm::any_of(N.Accesses, scatters) ||
           llvm::any_of(N.Calls, [&](const CallUse &Use) { return llvm::any_of(Use.Reads, scatters); });
}

std::optional<std::pair<int64_t, int64_t>> feeds(const Nest &N, const Loop &Feeder, const Loop &Fed) {
    auto isPlain = [&](const Loop &L) {
        return L.Head.Index && L.isRectangular() && L.direction() != 0 && L.Step == L.direction() &&
               L.Head.Relation != BO_NE && L.Head.Index->getType()->isSignedIntegerType() &&
               L.Head.Bound->getType()->isSignedIntegerType() && !mentions(L.Head.First, L.Head.Index);
    };
    if (Feeder.Parent != Fed.Parent || !isPlain(Feeder) || !isPlain(Fed) || mayHaveGaps(N, Fed) ||
        !leavesNoTrace(N, Feeder))
        return std::nullopt;
    std::set<int64_t> Distances;
    for (const Access &Store : N.Accesses) {
        if (!Store.Store || !Store.In->isWithin(&Feeder))
            continue;
        const VarDecl *Array = Store.Place.Object;
        if (Array && N.U.isDeclaredWithin(Array, Feeder.For))
            continue;
        const ArrayRef<Subscript> Values = Store.Place.Subscripts;
        const size_t Dim =
            llvm::find_if(Values, [&](const Subscript &S) { return (S.Value - Feeder.Index).constant(); }) -
            Values.begin();

        if (!Store.Place.IsPrivate || !Array || Dim == Values.size() || isReadLater(N, Array))
            return std::nullopt;
        for (const Access &A : N.Accesses) {
            if (A.Place.Object != Array && !(A.Place.IsPrivate && !A.Place.Object))
                continue;
            if (A.Escapes || A.Place.Subscripts.size() != Values.size() ||
                (Values.size() > 1 && A.Place.IsFlat))
                return std::nullopt;
            const Poly Gap = A.Place.Subscripts[Dim].Value - Values[Dim].Value;
            if (const std::optional<int64_t> Distance = (Gap - Fed.Index + Feeder.Index).constant();
                Distance && !A.Store)
                Distances.insert(*Distance);
            else if (Gap != 0)
                return std::nullopt;
        }
    }
    return Distances.empty() ? std::nullopt
                             : std::optional(std::pair(*Distances.begin(), *Distances.rbegin()));
}

static bool isBesideLevel(const Kernel &Plan, const Loop &L) {
    return L.Depth < Plan.Levels.size() && Plan.levelOf(&L) < 0;
}

const Loop *feederAround(const Kernel &Plan, const Access &A) {
    const Loop *Found = nullptr;
    for (const Loop *L = A.In; L; L = L->Parent)
        Found = isBesideLevel(Plan, *L) ? L : Found;
    return Found && feeds(*Plan.N, *Found, *Plan.Levels[Found->Depth].L) ? Found : nullptr;
}

Poly inTermsOfLevels(const Kernel &Plan, const Access &A, const Poly &Value) {
    const Loop *Feeder = feederAround(Plan, A);
    const std::optional<Poly> Factor = Feeder ? Value.coefficient(Feeder->Index.loneAtom()) : std::nullopt;
    if (!Factor || *Factor == 0)
        return Value;
    const Loop &Fed = *Plan.Levels[Feeder->Depth].L;
    const auto [Least, Most] = *feeds(*Plan.N, *Feeder, Fed);
    // An exact subscript that is not consecutive would be counted by the level's trips, which a feeder lacks.
    size_t Dimensions = 0;
    for (const Subscript &S : A.Place.Subscripts)
        Dimensions += S.Value.coefficient(Feeder->Index.loneAtom()).value_or(0).Terms.size();
    const bool IsConsecutive = *Factor == 1 && Dimensions == 1;
    const Poly Around = Plan.N->Pool.opaque(&Fed, {Least, IsConsecutive ? Most : std::max(Most, Least + 1)});
    return Value + *Factor * (Fed.Index + Around - Feeder->Index);
}

static bool clip(const Kernel &Plan, Node &Feeder) {
    const Loop &L = *Feeder.Of, &Fed = *Plan.Levels[L.Depth].L;
    const auto Needed = feeds(*Plan.N, L, Fed);
    if (!Needed)
        return false;
    const Phrase First = phrase("HPF_FIRST({0})", {L.Depth}),
                 Last = phrase("HPF_FIRST({0}) + (HPF_TRIPS({0}) - 1) * HPF_STEP({0})", {L.Depth});
    const bool Rises = L.direction() > 0, IsAlong = L.direction() == Fed.direction();
    auto within = [&](const Poly &Own, const Phrase &Tile, bool IsLow) {
        return phrase(IsLow ? "({0})-HPF_AT_MOST(-(hpf_index){1}, -({2} + {3}))"
                            : "({0})HPF_AT_MOST((hpf_index){1}, {2} + {3})",
                      {indexType(L), Own, Tile, IsLow ? Needed->first : Needed->second});
    };
    Feeder.Over = {indexType(L),
                   L.Head.Index->getName().str(),
                   within(L.First, IsAlong ? First : Last, Rises),
                   within(L.limit(), IsAlong ? Last : First, !Rises),
                   L.direction(),
                   Rises ? BO_LE : BO_GE};
    return true;
}

void clipFeeders(const Prover &, Kernel &Plan) {
    for (Node *Tree : {&Plan.Body, &Plan.Fallback})
        Tree->rewrite([&](Node &N) {
            if (N.Kind == Node::For && N.Of && isBesideLevel(Plan, *N.Of) && clip(Plan, N) &&
                Tree == &Plan.Body)
                Plan.Transformed.emplace_back(N.Of, "fills only as much of its scratch as each tile reads");
        });
}

} // namespace hpf
