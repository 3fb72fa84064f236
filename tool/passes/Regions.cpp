// Chooses the loops that get an as-written form beside their usual one; see <hpf/region.h>.
//
// There are three kinds: every parallel loop; a sequential loop around parallel ones that may be too short to
// pay for their starts; and, with processes on, the outermost and innermost sequential loops over mapped
// arrays.
#include "passes/Duplicates.h"
#include "passes/Footprint.h"
#include "passes/Passes.h"
#include "program/Callees.h"
#include "program/LibraryCalls.h"
#include "source/Lines.h"
#include "source/OwnOpenMP.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

namespace {

// In nanoseconds. Accessors that add less than the first are not worth a region, and a parallel loop that
// takes more than the second is never short.
constexpr double LeastElements = 100, LongLoop = 20000;

constexpr const char *SequentialRemedy =
    "mark it 'independent' if its iterations are; if no loop of it is, its "
    "arrays are better left without 'distribute'";

class RegionPlanner {
public:
    RegionPlanner(Module &Result, const Duplicates &Text, const FunctionDecl *Function)
        : Result(Result), Text(Text), P(Text.P), U(P.U), Function(Function) {}

    void visit(const Stmt *S) {
        if (const Construct *C = Text.constructAt(S)) {
            addParallel(*C);
            if (C->Versions[0].Steps[0].Triangle && !hasMarkInside(S))
                addWindows(S, S);
            if (!C->isProvisional() || !hasMarkInside(S))
                return;
        } else if (isLoop(S) && !isOnce(S)) {
            if (isBoundByPragma(S))
                return;
            const Duplicates::Traits Has = Text.of(S);
            const bool CanBeRegion = Has.CanRepeat && !Has.Collects && !isInsideTeam(S) &&
                                     !U.Context.getSourceManager().isInSystemMacro(S->getBeginLoc());
            if (CanBeRegion && !Has.Divides && Has.Touches && !(Has.CallsUnseen && hasBetterInside(S))) {
                if (addSequential(S))
                    addWindows(S, S);
                return;
            }
            if (CanBeRegion && Has.Divides && !holdsOpenMP(U.Log, gapBefore(S)) && !Has.AsksWhere &&
                !Has.CallsUnseen && mayBeShort(S, Has))
                addEnclosing(S);
        }
        for (const Stmt *Part : evaluatedChildren(S))
            if (!isa<Expr>(Part))
                visit(Part);
    }

private:
    /// `do { ... } while (0)`
    bool isOnce(const Stmt *S) const {
        return isa<DoStmt>(S) && constantOf(cast<DoStmt>(S)->getCond(), U.Context) == 0;
    }

    /// From the token before the statement to its first.
    TokenRange gapBefore(const Stmt *S) const {
        const unsigned First = U.Log.position(S->getBeginLoc());
        return {First - 1, First + 1};
    }

    /// Only a `#pragma` line can be moved to the loop's copies, and `collapse` needs its loops perfectly
    /// nested.
    bool isBoundByPragma(const Stmt *S) const {
        if (anyPart(S, [&](const Stmt *Part) { return Text.constructAt(Part); }))
            return false;
        const Stmt *Outer = U.parentOf(S);
        while (isa_and_nonnull<CompoundStmt>(Outer) && cast<CompoundStmt>(Outer)->size() == 1)
            Outer = U.parentOf(Outer);
        return (isa_and_nonnull<ForStmt>(Outer) && holdsOpenMP(U.Log, gapBefore(Outer))) ||
               (holdsActivePragma(U.Log, gapBefore(S)) &&
                !followsPragmaLine(U.Log, U.Log.position(S->getBeginLoc())));
    }

    bool hasMarkInside(const Stmt *S) const {
        return anyPart(S, [&](const Stmt *Part) { return Part != S && Text.constructAt(Part); });
    }

    const Team *teamOf(const Stmt *S) const {
        const Stmt *First = findPart(S, [&](const Stmt *Part) { return Text.constructAt(Part); });
        return First ? Text.constructAt(First)->Spanned.get() : nullptr;
    }

    bool isInsideTeam(const Stmt *S) const {
        for (const Stmt *Outer = U.parentOf(S); Outer; Outer = U.parentOf(Outer))
            if (const Team *T = isLoop(Outer) ? teamOf(Outer) : nullptr; T && T->Loop == Outer)
                return true;
        return false;
    }

    /// A function that we do not see may move any pointer, and may have parallel loops. So a loop further in
    /// is the better region.
    bool hasBetterInside(const Stmt *S) const {
        return anyPart(S,
                       [&](const Stmt *Part) { return Part != S && isLoop(Part) && Text.of(Part).Touches; });
    }

    /// Whether the statement starts a parallel loop, itself or in a function.
    bool starts(const Stmt *S) const {
        const auto *Call = dyn_cast<CallExpr>(S);
        const FunctionDecl *Callee = Call ? Text.followed(Call) : nullptr;
        return Text.constructAt(S) || (Callee && Text.of(Callee->getBody()).Divides);
    }

    /// The outermost loop around a start that has no other starts than the innermost has.
    const Stmt *hostOf(const Stmt *Start) const {
        auto count = [&](const Stmt *Loop) {
            size_t Count = 0;
            forEachPart(Loop, [&](const Stmt *S) { Count += starts(S); });
            return Count;
        };
        const Stmt *Host = nullptr;
        for (const Stmt *Outer = U.parentOf(Start); Outer; Outer = U.parentOf(Outer)) {
            if (!isLoop(Outer) || isOnce(Outer) || Text.constructAt(Outer))
                continue;
            if (Host && !isInsideTeam(Host))
                if (const Duplicates::Traits Has = Text.of(Outer);
                    count(Outer) > count(Host) || !Has.CanRepeat || Has.Collects || Has.CallsUnseen)
                    break;
            Host = Outer;
        }
        return Host;
    }

    /// Outside a team, each parallel loop can choose for itself, which only the shortest cannot afford.
    bool mayBeShort(const Stmt *S, const Duplicates::Traits &Has) const {
        return (Has.HasShortLoop || teamOf(S)) &&
               anyPart(S, [&](const Stmt *Part) { return Part != S && starts(Part) && hostOf(Part) == S; });
    }

    /// Whether the statement, or a function that it calls, has a loop with a directive.
    bool hasMark(const Stmt *S) const {
        return anyPart(S, [&](const Stmt *Part) {
            const FunctionDecl *Callee = isa<CallExpr>(Part) ? Text.followed(cast<CallExpr>(Part)) : nullptr;
            return P.Marks.count(dyn_cast<ForStmt>(Part)) || (Callee && hasMark(Callee->getBody()));
        });
    }

    void addEnclosing(const Stmt *S) {
        Region New{HPF_HOLDS_PARALLEL,
                   footprintOf(Text, Function, S,
                               [&](const Construct &C) {
                                   return hostOf(C.N->Mark.Loop) ==
                                          (C.N->Mark.Function == Function ? S : nullptr);
                               }),
                   std::nullopt};
        if (!hasMark(S))
            New.Why = Obstacle{{}, "only short loops inside it were proved to be parallel", SequentialRemedy};
        const std::optional<Costs> Known = New.Print.constantCosts();
        const bool Starts =
            llvm::any_of(New.Print.Tallies, [](const Tally &T) { return T.EachTrip.Starts > 0; });
        if (Starts && !New.Print.IsOpenEnded && !(Known && Known->Divisible > LongLoop * Known->Starts))
            Result.Regions.emplace(S, std::move(New));
    }

    /// What the search for parallel loops has said about the loop, or about one inside it.
    Obstacle whySequential(const Stmt *S) const {
        const TokenRange Range = U.Log.range(S->getSourceRange());
        Obstacle Why{S->getBeginLoc(), "it has no 'independent' directive, and was not proved to be parallel",
                     SequentialRemedy};
        for (const auto &[Where, Said] : llvm::reverse(U.Report.remarks()))
            if (StringRef(Said).starts_with("the loop stays sequential") &&
                Range.contains(U.Log.position(Where.getBegin())))
                Why.Cause = Said;
        return Why;
    }

    /// Input and output for each element take longer than any way of reaching it.
    static bool talksThroughout(const Stmt *S) {
        return anyPart(S, [](const Stmt *Loop) {
            return isLoop(Loop) &&
                   !anyPart(Loop, [&](const Stmt *Part) { return Part != Loop && isLoop(Part); }) &&
                   anyPart(Loop, [](const Stmt *Part) { return worldCall(calleeOf(Part)); });
        });
    }

    bool addSequential(const Stmt *S) {
        Region New{talksThroughout(S) ? HPF_QUIET : 0,
                   footprintOf(Text, Function, S, [](const Construct &) { return false; }), whySequential(S)};
        const std::optional<Costs> Known = New.Print.constantCosts();
        return !New.Print.Needs.empty() && !(Known && Known->Elements < LeastElements) &&
               Result.Regions.emplace(S, std::move(New)).second;
    }

    /// A nest that does not earn a whole copy streams through the rows that its innermost loops need. Returns
    /// whether the statement has such a loop.
    bool addWindows(const Stmt *S, const Stmt *Nest) {
        if (S != Nest && isLoop(S) && isBoundByPragma(S))
            return true;
        bool HasInner = false;
        for (const Stmt *Part : evaluatedChildren(S))
            HasInner |= !isa<Expr>(Part) && addWindows(Part, Nest);
        if (HasInner || S == Nest || !isLoop(S) || isOnce(S))
            return HasInner;
        const Duplicates::Traits Has = Text.of(S);
        return Has.CanRepeat && Has.Touches && !S->getBeginLoc().isMacroID() && addSequential(S);
    }

    std::optional<Obstacle> whyDear(const Construct &C) const {
        if (C.isProvisional() && C.N->Implied)
            return Obstacle{
                {},
                "it has no directive, and its size or the layout of its arrays does not suit dividing it",
                "distribute the dimension that its outer index subscripts, in blocks"};
        const Kernel &Plan = C.Versions.back().Steps.front();
        if (Plan.Irregular.empty())
            return std::nullopt;
        const Access &A = *Plan.Irregular.front();
        if (A.Escapes)
            return Obstacle{
                {},
                "a function gets " + U.quote(A.Source) + ", and reaches its elements one by one",
                "write the function's loops in the marked loop, or pass it a row that the iteration owns"};
        return Obstacle{
            {},
            U.quote(A.Source) + " is reached element by element",
            "subscript it with the loops' indices, or with an index array that the loop does not change"};
    }

    /// Whether the statement is outside all loops, in `main` or in a function that only such places call.
    bool runsOnce(const Stmt *S, const FunctionDecl *In, int Depth = 0) const {
        constexpr int Deepest = 3;
        while ((S = U.parentOf(S)))
            if (isLoop(S))
                return false;
        if (!U.gotosIn(In).empty() || U.isAddressTaken(In) || Depth == Deepest ||
            (In->isExternallyVisible() && !In->isMain()))
            return false;
        return llvm::none_of(U.Functions, [&](const FunctionDecl *Caller) {
            return anyPart(Caller->getBody(), [&](const Stmt *Part) {
                return isa<CallExpr>(Part) &&
                       declaresSameEntity(cast<CallExpr>(Part)->getDirectCallee(), In) &&
                       !runsOnce(Part, Caller, Depth + 1);
            });
        });
    }

    void addParallel(const Construct &C) {
        const ForStmt *For = C.N->Mark.Loop;
        const bool Processes = U.Opts.Model.Processes;
        const Duplicates::Traits Has = Text.of(For);
        if (!Processes && (C.Spanned || (C.isProvisional() && C.N->Implied)))
            return;
        const bool HasText = Has.CanRepeat && !Has.Collects && (C.Undivided || !Has.AsksWhere) &&
                             !(C.Spanned && Has.CallsUnseen);
        Region New{HPF_IS_PARALLEL | (HasText ? 0 : HPF_ONLY_TIMED),
                   footprintOf(Text, Function, For, [](const Construct &) { return true; }), whyDear(C)};
        New.Flags |= New.Print.IsOpenEnded ? HPF_OPEN_ENDED : 0;
        const Version &Last = C.N->isForall() ? C.Versions.front() : C.Versions.back();
        // A loop that is declined evaluates its header again.
        if (Processes && Last.Steps.size() == 1 &&
            !((Last.Steps[0].Sweep || Last.Steps[0].Triangle) && hasMarkInside(For)) &&
            !C.N->outermost().Head.First->HasSideEffects(U.Context))
            New.Tried = &Last.Steps[0];
        // A version that comes before it has to choose without a plan.
        New.Flags |= New.Tried && (C.Versions.size() == 1 || !C.isProvisional()) ? HPF_TRIES : 0;
        New.Flags |= New.Tried && New.Tried->Inspected && !runsOnce(For, Function) ? HPF_MAY_RECUR : 0;
        if (!HasText)
            New.Print.Needs.clear();
        const std::optional<Costs> Known = New.Print.constantCosts();
        const bool PaysForStart = (Known && Known->Divisible > LongLoop) || runsOnce(For, Function);
        const bool IsAlwaysDivided =
            HasText ? !Processes && C.Versions.front().isStatic() && PaysForStart : !New.Tried;
        if (!IsAlwaysDivided || C.isInDoubt() || C.isProvisional())
            Result.Regions.emplace(For, std::move(New));
    }

    Module &Result;
    const Duplicates &Text;
    const Program &P;
    const Unit &U;
    const FunctionDecl *Function;
};

} // namespace

void planRegions(const Program &P, Module &M) {
    // Checks are about the usual forms.
    if (P.U.Opts.Model.isSerial() || P.U.Opts.Check || P.U.Report.failed())
        return;
    const Duplicates Text(P, M.Constructs);
    // An inline function of the whole program may have no static variable.
    for (const FunctionDecl *Function : P.U.Functions)
        if (!(Function->isInlined() && Function->isExternallyVisible()) &&
            extrinsicKind(Function) == Extrinsic::No)
            RegionPlanner(M, Text, Function).visit(Function->getBody());
}

} // namespace hpf
