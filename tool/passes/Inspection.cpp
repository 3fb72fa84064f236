// Chooses a lookup for each reference that no view describes, and cuts the inspector out of the body.
#include "passes/Planner.h"
#include "passes/Ranges.h"
#include "passes/Trends.h"
#include "passes/Views.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

/// Whether a load that the value is computed from passes the test.
static bool anySource(const Nest &N, const Expr *Value, llvm::function_ref<bool(const Access &)> Test) {
    return anyOrigin(N, Value, [&](const Stmt *S) {
        const Access *A = loadedBy(S) ? accessAt(N, loadedBy(S)) : nullptr;
        return A && !A->Place.IsPrivate && Test(*A);
    });
}

bool isIndirect(const Nest &N, const Expr *Value) {
    return anySource(N, Value, [](const Access &A) { return !hasFixedPlace(A); });
}

namespace {

class InspectionPlanner {
public:
    InspectionPlanner(const Prover &Prove, const std::set<const Access *> &Old, Kernel &Plan)
        : Prove(Prove), N(Prove.N), U(N.U), Old(Old), Plan(Plan), Code(Plan) {}

    bool run() {
        std::vector<IndirectUse> All = candidates();
        for (IndirectUse &C : All) {
            C.IsInterval = isInterval(C);
            C.Stable = slotLoopOf(C.Unit);
            if (C.Of && !C.IsInterval && sliceFor(C.Unit).Loads.count(C.Of))
                Chasing.insert(C.Of);
        }
        chooseRanges(Plan, Chasing.empty(), All);
        if (Chasing.empty())
            Code.Parts = Shortcuts = findShortcuts(Plan, All);
        Result.HasDirectExecutor = U.Opts.Model.Processes && U.Opts.Transform;
        for (IndirectUse &C : All) {
            const bool IsAbsorbed = isAbsorbed(C.Source);
            C.Alone.Flags |= IsAbsorbed ? HPF_RANGES | HPF_ABSORBED : 0;
            const char *Problem = IsAbsorbed && !Result.HasDirectExecutor ? nullptr : add(C);
            if (Problem && !C.Of)
                return false;
            if (Problem && !IsAbsorbed)
                Plan.WhyIrregular[C.Of] = Problem;
            if (!Problem && !(C.Alone.Flags & HPF_REPLICATED) && !maySuitWindow(C))
                Result.HasDirectExecutor = false;
        }
        if (Result.Lookups.empty())
            return false;
        Result.HasDirectExecutor &= llvm::none_of(
            Plan.Irregular, [&](const Access *A) { return !Served.count(A) && isAbsorbed(A->Source); });
        Result.HasDirectExecutor |= Result.Traces.empty();
        describeInputs(Plan, Code, Result);
        Result.Code = Code.Parts;
        llvm::erase_if(Plan.Irregular,
                       [&](const Access *A) { return Served.count(A) || isAbsorbed(A->Source); });
        Plan.Inspected = std::make_shared<Inspection>(std::move(Result));
        return true;
    }

private:
    static const Expr *bare(const Expr *E) { return E->IgnoreParenImpCasts(); }

    /// In the order of the source, and so those around others first.
    std::vector<IndirectUse> candidates() const {
        std::vector<IndirectUse> All;
        for (const Access *A : U.Opts.Model.Processes ? Plan.Irregular : std::vector<const Access *>()) {
            const Address &Place = A->Place;
            if (A->Escapes || !Place.Element || Place.Subscripts.empty() || Place.Base.TakesAddress ||
                !isAvailableEarly(N, *A, Place.Base) || hasFixedPlace(*A))
                continue;
            Lookup L{Place.Base, Place.Tables, A->fixedRows(), rankOf(Place.Base, Place.Tables), 0, {}, {}};
            L.Flags = (A->Reads ? HPF_READS : 0) | (A->Store ? HPF_WRITES : 0) |
                      (Old.count(A) ? HPF_OLD : 0) | (L.Tables > L.Rows.size() ? HPF_TABLE : 0);
            All.push_back({A->Source, A, Place.Element, L, A->Hint});
        }
        for (auto [Number, R] : llvm::enumerate(Plan.Roots)) {
            if (!R.Scatter || !isWorthInspecting(N, *R.Scatter))
                continue;
            Lookup L{R.Base, 0, {}, rankOf(R.Base, 0), HPF_ACCUMULATES, {}, {}};
            L.Reduction = Number;
            for (const Expr *Use : R.Scatter->Uses)
                All.push_back({Use, nullptr, Use, L, N.P.Pointers.hint(R.Base.Value)});
        }
        for (IndirectUse &C : All) {
            widenToRow(C);
            C.Alone.Flags |= isRounded(N, C.Unit) ? HPF_ROUNDED : 0;
            C.MayLeap = (C.Alone.Flags & HPF_ROUNDED) && magnifiesRounding(N, C.Unit, C.Hint.Rank > 1);
        }
        llvm::stable_sort(All, [&](const IndirectUse &X, const IndirectUse &Y) {
            return precedes(U, X.Source, Y.Source) ||
                   (!precedes(U, Y.Source, X.Source) && X.Source != Y.Source &&
                    U.isWithin(Y.Source, X.Source));
        });
        return All;
    }

    /// One slot serves all of `a[index[i]][j]`, if the row is short or a loop runs along it.
    void widenToRow(IndirectUse &C) const {
        constexpr int64_t ShortRow = 256;
        for (unsigned Bit = 0; C.Alone.Stars > 1 && !C.Alone.Tables && !(C.Hint.Distributed >> Bit & 1);
             ++Bit) {
            const auto *Element = dyn_cast<ArraySubscriptExpr>(C.Unit);
            const Expr *Row = Element ? bare(Element->getBase()) : nullptr;
            if (!isa_and_nonnull<ArraySubscriptExpr>(Row) || !Row->getType()->isArrayType())
                return;
            const Loop *Along = stableIn(Element->getIdx()), *Across = stableIn(Row);
            bool IsShort = Row->getType()->isConstantSizeType() &&
                           U.Context.getTypeSizeInChars(Row->getType()).getQuantity() <= ShortRow;
            const Loop *Around = loopAround(Element);
            const bool IsSampled = Around && isRounded(N, Element) &&
                                   trendOfAddress(N, Row, *Around) != Trend::Unknown &&
                                   trendOfValue(N, Element->getIdx(), *Around) == Trend::Monotone;
            if (!IsShort && !IsSampled &&
                !(Along && Across && Along->Depth > Across->Depth && !isIndirect(N, Element->getIdx())))
                return;
            C.Samples = IsSampled ? Around : C.Samples;
            C.Unit = Row;
            --C.Alone.Stars;
        }
    }

    /// The innermost loop with `S` in its body. None if `S` may have several values in one of its iterations.
    const Loop *loopAround(const Stmt *S) const {
        for (const Stmt *Outer = U.parentOf(S); Outer; S = Outer, Outer = U.parentOf(S)) {
            const Loop *L = N.loopAt(Outer);
            if (!L)
                continue;
            if (S == bodyOf(Outer))
                return L;
            if (Plan.levelOf(L) >= 0 ||
                !(L->For && (S == L->For->getInit() || (L->Head.Index && S == L->For->getCond()))))
                return nullptr;
        }
        return nullptr;
    }

    /// The loop in whose iterations a private variable gets the one value that `Use` can see, or null.
    const Loop *loopThatSets(const VarDecl *Variable, const Expr *Use) const {
        for (const Loop &L : N.Loops)
            if (L.Head.Index == Variable && U.isWithin(Use, L.For->getBody()))
                return &L;
        std::vector<const Expr *> Definitions = definitionsOf(N, Variable);
        if (Definitions.size() != 1 || !Variable->getType()->isScalarType() ||
            !precedes(U, Definitions[0], Use) || U.isWithin(Use, Definitions[0]))
            return nullptr;
        const Loop *L = loopAround(Definitions[0]);
        return L && U.isWithin(Use, bodyOf(L->Statement)) ? L : nullptr;
    }

    /// The outermost loop in each of whose iterations the expression has one value, wherever it stands.
    const Loop *stableIn(const Expr *E) const {
        const Loop *Deepest = &N.outermost();
        bool Varies = anyPart(E, [&](const Stmt *S) {
            const VarDecl *Variable = variableAt(S);
            if (!isPrivate(N, Variable))
                return false;
            const Loop *L = loopThatSets(Variable, cast<Expr>(S));
            Deepest = L && L->Depth > Deepest->Depth ? L : Deepest;
            return !L;
        });
        return Varies ? nullptr : Deepest;
    }

    /// The loop whose iterations each need just one slot for the expression, or null. Each tile of the last
    /// level repeats the levels around it, and the executor's tiles may be shorter than the inspector's.
    const Loop *slotLoopOf(const Expr *E) const {
        const Loop *Stable = stableIn(E), *Last = Plan.Levels.back().L;
        if (!Stable || Stable->Depth >= Last->Depth)
            return Stable;
        return U.isWithin(E, Last->For->getBody()) ? Last : nullptr;
    }

    /// Whether an iteration that arrives at `Later` has been at `Earlier`.
    bool dominates(const Expr *Earlier, const Expr *Later) const {
        if (!precedes(U, Earlier, Later) || U.isWithin(Later, Earlier))
            return false;
        for (const Stmt *S = Earlier, *Outer = U.parentOf(S);; S = Outer, Outer = U.parentOf(S)) {
            const bool Branches =
                isa<IfStmt, AbstractConditionalOperator, SwitchStmt, ForStmt, WhileStmt>(Outer) ||
                asBinary(Outer, BO_LAnd, BO_LOr);
            bool IsHead = S == evaluatedChildren(Outer).front() && !isa<ForStmt>(Outer);
            if ((Branches && !IsHead) || isa<DoStmt>(Outer) ||
                (isa<CompoundStmt>(Outer) && anyPart(Outer, llvm::IsaPred<SwitchCase>)))
                return false;
            if (U.isWithin(Later, Outer))
                return true;
        }
    }

    Slice emptySlice() const {
        Slice Empty(Plan);
        Empty.Parts = Shortcuts;
        return Empty;
    }

    Slice sliceFor(const Expr *Unit) const {
        Slice Trial = emptySlice();
        Trial.evaluateAddress(Unit);
        return Trial;
    }

    /// The subscript, if the unit is just that of the root.
    static const Expr *indexOf(const IndirectUse &C) {
        const auto *Element = dyn_cast<ArraySubscriptExpr>(C.Unit);
        return Element && C.Alone.Stars == 1 && sameExpression(Element->getBase(), C.Alone.Base.Value)
                   ? Element->getIdx()
                   : nullptr;
    }

    /// As `value[k]` for k in [row[i], row[i + 1]): neighboring iterations name neighboring stretches.
    bool isInterval(const IndirectUse &C) const {
        if (!C.Of || !indexOf(C) || C.Hint.Rank > 1 || C.Hint.Scattered || (C.Alone.Flags & HPF_OLD) ||
            !llvm::all_of(Plan.Levels, [](const Level &L) { return L.IsDense; }))
            return false;
        auto jumps = [](const Atom *A) {
            return A->Kind == Atom::Index ? !A->Of->isRectangular() : A->varies();
        };
        auto isScattered = [&](const Access &A) {
            return A.Place.Subscripts.empty() ||
                   A.Place.anySubscript([&](const Poly &Value) { return Value.any(jumps); });
        };
        auto runsAlong = [&](const Loop &L) {
            return L.Head.Index && !L.isRectangular() && (L.Step == 1 || L.Step == -1) &&
                   C.Of->Place.Subscripts[0].Value.coefficient(L.Index.loneAtom()) == Poly(1);
        };
        return llvm::any_of(N.Loops, runsAlong) && !anySource(N, indexOf(C), isScattered);
    }

    /// An executor that reads slots evaluates nothing within their units.
    bool isAbsorbed(const Expr *Source) const {
        return llvm::any_of(Result.Lookups, [&](const Lookup &L) {
            return L.hasSlots() && llvm::any_of(L.Units, [&](const Expr *Unit) {
                       return Unit != Source && U.isWithin(Source, Unit);
                   });
        });
    }

    /// Why the slice cannot run before the loop, or null. Adds the guards that it needs.
    const char *check(const Slice &Trial, const Expr *Unit, std::vector<Guard> &Guards) const {
        if (const char *Problem = Trial.Problem ? Trial.Problem : problemWithInputs(Plan, Trial))
            return Problem;
        for (const Access &Read : N.Accesses) {
            if (Read.Store || Read.Place.IsPrivate || Read.Source == Unit || (Plan.Flags & HPF_DEFERS) ||
                (!Trial.Loads.count(&Read) && !U.isWithin(Read.Source, Unit)))
                continue;
            for (const Access &Writer : N.Accesses)
                if (Writer.Store && !Writer.Place.IsPrivate && Plan.includes(Writer.Source) &&
                    Plan.mayPrecede(Writer, Read) && !Prove.areApart(Writer, Read, Guards, [&] {
                        return Prove.Test.mayOverlap(Writer, Read);
                    }))
                    return "the loop may change what its subscripts depend on";
        }
        return nullptr;
    }

    static size_t countRealLoads(const Slice &Trial) {
        return llvm::count_if(Trial.Loads,
                              [](const Access *A) { return A->Source->getType()->isFloatingType(); });
    }

    /// An earlier use of the same subscript, outside a mask that is likely to change from run to run, as the
    /// test of a distance does.
    const ArraySubscriptExpr *anchorFor(const IndirectUse &C, const Loop *Stable) const {
        const Expr *Index = indexOf(C);
        if (!Index || !Stable)
            return nullptr;
        const Slice Own = sliceFor(C.Unit);
        return cast_or_null<ArraySubscriptExpr>(findPart(N.Mark.Loop->getBody(), [&](const Stmt *S) {
            const auto *Other = dyn_cast<ArraySubscriptExpr>(S);
            if (!Other || !Plan.includes(S) || !sameExpression(Other->getIdx(), Index) ||
                slotLoopOf(Other->getIdx()) != Stable || !loopAround(S) || !dominates(Other, C.Unit))
                return false;
            Slice Trial = emptySlice();
            Trial.evaluate(Other->getIdx());
            return !Trial.Problem && (Own.Problem || countRealLoads(Trial) < countRealLoads(Own));
        }));
    }

    /// Whether the lookup has a slot, or a window, that the reference can use too.
    bool mayShare(const Lookup &L, const IndirectUse &C) const {
        if ((L.Flags ^ C.Alone.Flags) & (int{HPF_OLD} | HPF_ACCUMULATES | HPF_RANGES | HPF_REPLICATED))
            return false;
        if (L.Flags & HPF_RANGES)
            return L.Base == C.Alone.Base && L.Rows == C.Alone.Rows && L.Stars == C.Alone.Stars &&
                   L.Reduction == C.Alone.Reduction &&
                   (!(L.Flags & HPF_ABSORBED) || (C.Alone.Flags & HPF_ABSORBED));
        return C.Stable && Result.Traces[L.Trace] == C.Stable && slotLoopOf(L.Units[0]) == C.Stable &&
               sameExpression(L.Units[0], C.Unit);
    }

    /// Whether the inspector has noted the element by the time that it arrives at the reference.
    bool isKnown(const Lookup &L, const IndirectUse &C) const {
        return C.Stable && llvm::any_of(L.Units, [&](const Expr *Unit) {
                   return dominates(Unit, C.Unit) && sameExpression(Unit, C.Unit) &&
                          slotLoopOf(Unit) == C.Stable;
               });
    }

    /// Returns why the reference cannot have a lookup, or null.
    const char *add(IndirectUse &C) {
        const Loop *Around = loopAround(C.Unit);
        const bool HasSlots = C.Alone.hasSlots();
        const auto Shared = llvm::find_if(Result.Lookups, [&](const Lookup &L) { return mayShare(L, C); });
        const bool IsKnown = Shared != Result.Lookups.end() && isKnown(*Shared, C);
        const ArraySubscriptExpr *Anchor = IsKnown || !HasSlots ? nullptr : anchorFor(C, C.Stable);
        auto extend = [&](Slice &To) {
            if (Anchor)
                To.evaluate(Anchor->getIdx());
            else if (!IsKnown)
                To.evaluateAddress(C.Unit);
        };
        Slice Trial = emptySlice();
        extend(Trial);
        if (llvm::any_of(Trial.Loads, [&](const Access *A) { return Chasing.count(A); })) {
            if ((C.Alone.Flags & (HPF_WRITES | HPF_OLD | HPF_ACCUMULATES | HPF_ABSORBED)) || C.Alone.Tables)
                return "each element decides which comes next";
            C.Alone.Flags = int{HPF_READS} | HPF_REPLICATED;
            join(C, Result.Lookups.size());
            return nullptr;
        }
        if (!Around || anyPart(C.Unit, storedBy))
            return "it is part of a loop's header, or its subscripts have side effects";
        if (HasSlots && !Around->isWithin(Plan.Levels.back().L))
            return "it stands between two loops that are both divided";
        std::vector<Guard> Guards = Result.Guards;
        if (const char *Problem = check(Trial, C.Unit, Guards))
            return Problem;

        Result.Guards = Guards;
        extend(Code);
        const unsigned Number = Shared - Result.Lookups.begin();
        C.Alone.Flags |= Anchor || isUnmasked(U, Shortcuts, C.Unit) ? HPF_UNMASKED : 0;
        if (Number == Result.Lookups.size() && HasSlots)
            addColumn(C.Alone, C.Stable ? C.Stable : Around);
        join(C, Number);
        if (!IsKnown)
            record(C, Number, Anchor);
        return nullptr;
    }

    void record(const IndirectUse &C, unsigned Number, const ArraySubscriptExpr *Anchor) {
        Recording New{Number, Anchor ? Anchor->getIdx() : nullptr};
        if (C.Along && !C.Alone.hasSlots()) {
            New.Run = Result.Runs.size();
            Result.Runs.push_back({C.Along, Number});
        }
        Result.Recordings.emplace(Anchor ? Anchor : C.Unit, New);
    }

    void addColumn(Lookup &New, const Loop *Of) {
        New.Trace = llvm::find(Result.Traces, Of) - Result.Traces.begin();
        if (New.Trace == Result.Traces.size())
            Result.Traces.push_back(Of);
        New.Column = columnsOf(Result, New.Trace);
    }

    void join(const IndirectUse &C, unsigned Number) {
        if (Number == Result.Lookups.size())
            Result.Lookups.push_back(C.Alone);
        Lookup &L = Result.Lookups[Number];
        L.Flags |= C.Alone.Flags & ~HPF_ABSORBED;
        L.Units.push_back(C.Unit);
        L.References.push_back(C.Source);
        Served.insert(C.Of);
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    const std::set<const Access *> &Old;
    Kernel &Plan;
    SliceParts Shortcuts; ///< What every slice starts with.
    Slice Code;
    Inspection Result;
    std::set<const Access *> Chasing; ///< Loads that their own addresses depend on.
    std::set<const Access *> Served;
};

} // namespace

bool isWorthInspecting(const Nest &N, const Reduction &Scatter) {
    // An inspected scatter updates the array in place, so its loop could not run a second time.
    return !N.U.Opts.Reproducible && !Scatter.mindsOrder() && N.P.Pointers.pointsToMapped(Scatter.Item) &&
           llvm::any_of(Scatter.Uses, [&](const Expr *Use) { return isIndirect(N, Use); });
}

bool planInspection(const Prover &Prove, const std::set<const Access *> &Old, Kernel &Plan) {
    const Nest &N = Prove.N;
    return !N.HasLabels && llvm::none_of(N.Calls, [](const CallUse &Use) {
        return Use.Does.PlainStore || Use.Does.WritesMapped || !Use.Does.StaticRoots.empty();
    }) && InspectionPlanner(Prove, Old, Plan).run();
}

} // namespace hpf
