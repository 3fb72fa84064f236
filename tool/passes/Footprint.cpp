// Walks a loop, and the functions of the same file that it calls. It follows the indices of counted loops and
// the variables that never change; any other value is unknown.
#include "passes/Footprint.h"
#include "analysis/Evaluator.h"
#include "analysis/Rules.h"
#include "dependence/Overlaps.h"
#include "passes/Needs.h"
#include "passes/Planner.h"
#include "passes/Sweeps.h"
#include "program/LibraryTable.h"
#include "program/Members.h"
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace hpf {
namespace {

// Nanoseconds in plain C, where a simple loop vectorizes.
constexpr double PerOperation = 0.06, PerDivision = 0.7, PerAccess = 0.12, PerGather = 0.6, PerStride = 0.3,
                 PerTrip = 0.1;
constexpr double PerLoop = 1, PerBranch = 0.3, PerCheapCall = 1, PerCall = 10, PerUnseenCall = 50;
// And what the runtime adds: an accessor, one that misses its shortcut, a copy-in, and the rest.
constexpr double PerElement = 2.5, PerMiss = 10, PerCopyIn = 50, PerLookup = 2, PerNote = 3,
                 PerSharedByte = 0.3;

class FootprintWalker {
public:
    FootprintWalker(const Duplicates &Text, Nest &N, llvm::function_ref<bool(const Construct &)> HasOwnStarts)
        : Text(Text), N(N), P(N.P), U(P.U), HasOwnStarts(HasOwnStarts), Early(N), Outermost(N),
          Body(N.Scope) {}

    Footprint run() {
        Result.Tallies.emplace_back();
        Counted.emplace_back();
        statement(N.Scope);
        Seen.IsExact.push_back(true);
        for (unsigned Number = 1; Number < Result.Tallies.size(); ++Number)
            count(Number);
        const Loop *Own = N.loopAt(N.Scope);
        Result.HasCountedTrips = Result.Tallies[TallyOf[Own]].Span.has_value();
        if (U.Opts.Model.Processes)
            Result.Needs = findNeeds(N, Seen);
        return std::move(Result);
    }

private:
    /// What is known about a tally's loop before all stores have been seen.
    struct Candidate {
        const Loop *L = nullptr;
        bool IsParallel = false;
    };

    /// The distance from the first index to the last. Of a bound such as `min(n, first + 32)`, the tighter
    /// arm.
    static Poly spanOf(const Loop &L) {
        Poly Span = (L.limit() - L.First) * L.direction();
        const Atom *Choice = L.Bound.loneAtom();
        for (size_t Arm = 1; Choice && Choice->Kind == Atom::IfPositive && Arm <= 2; ++Arm) {
            const Poly Gap =
                (Choice->Operands[1] - Choice->Operands[2]) * L.direction() + Choice->Operands[0];
            const Poly Tight = Span + (Choice->Operands[Arm] - Poly(Choice)) * L.direction();
            if ((Gap == 0 || Gap == -1) && Tight.isInvariant())
                return Tight;
        }
        return Span;
    }

    void count(unsigned Number) {
        Tally &T = Result.Tallies[Number];
        const Loop &L = *Counted[Number].L;
        auto isKnown = [&](const std::optional<Poly> &Value, bool MustStay) {
            return Value && Seen.isEarly(*Value, T.Parent, MustStay);
        };
        std::optional<Poly> Least, Most;
        if (L.Head.Index) {
            Least = extreme(N, spanOf(L), false);
            Most = extreme(N, spanOf(L), true);
        }
        const bool IsSure = isKnown(Most, true);
        // An index that starts who knows where is taken to start anywhere from 0 on.
        if (L.Head.Index && !Most && L.direction() > 0) {
            Least = 0;
            Most = extreme(N, L.limit(), true);
        }
        // A loop that takes over between its trips is weighed some trips at a time.
        if (isKnown(Least, false) && isKnown(Most, false) && isKnown(L.Step, false) &&
            !(L.Statement == N.Scope && L.IsLeftEarly)) {
            T.Span = {*Least, *Most};
            T.Step = L.Step * L.direction();
        }
        const Tally &Outer = Result.Tallies[T.Parent];
        T.IsInGuess = Outer.IsInGuess || (Outer.Parent > 0 && !Outer.Span);
        Seen.IsExact.push_back(Seen.IsExact[T.Parent] && T.Span && IsSure);
        Result.IsOpenEnded |= !T.Span && Counted[Number].IsParallel;
    }

    Costs &costs() { return Result.Tallies[Current].EachTrip; }

    void work(double Time) {
        costs().Work += Weight * Time;
        // Owners that take turns gain nothing.
        costs().Divisible += Plan && !(Plan->Sweep && Plan->Levels.size() == 1) ? Weight * Time : 0;
    }

    void statement(const Stmt *S) {
        if (!S)
            return;
        if (isLoop(S))
            return loop(S);
        if (const auto *Call = dyn_cast<CallExpr>(S))
            return call(Call);
        if (const auto *Declaration = dyn_cast<DeclStmt>(S))
            return declaration(Declaration);
        const bool Branches =
            isa<IfStmt, SwitchStmt, AbstractConditionalOperator>(S) || asBinary(S, BO_LAnd, BO_LOr);
        if (isa<LabelStmt, SwitchCase>(S))
            Defined.clear();
        for (auto [Number, Part] : llvm::enumerate(evaluatedChildren(S)))
            Branches &&Number > 0 ? conditionally(Part) : statement(Part);
        work(Branches ? PerBranch : 0);
        if (isa<BinaryOperator>(S) && !asBinary(S, BO_Comma, BO_Assign))
            work(operationCost(cast<BinaryOperator>(S)));
        if (const Expr *Target = storedBy(S))
            store(cast<Expr>(S), Target);
        else if (const Expr *Source = loadedBy(S))
            load(Source);
        else if (const auto *Atomic = dyn_cast<AtomicExpr>(S))
            passed(Atomic->getPtr(), true, std::nullopt);
        HasLeft |= isa<ReturnStmt, GotoStmt>(S);
        HasJumped |= jumpTarget(U, S) && isLoop(jumpTarget(U, S));
    }

    double operationCost(const BinaryOperator *E) const {
        if (asBinary(E, BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign))
            return PerDivision;
        return E->getLHS()->getType()->isFloatingType() ? PerOperation : PerOperation / 4;
    }

    void conditionally(const Stmt *S) {
        llvm::SaveAndRestore Doubt(IsConditional, true);
        llvm::SaveAndRestore Share(Weight, std::max(Weight / 2, 0.25));
        llvm::SaveAndRestore Before(Defined, Defined);
        statement(S);
    }

    bool isSure() const { return !IsConditional && !HasJumped && !HasLeft; }

    void declaration(const DeclStmt *S) {
        for (const Stmt *Part : evaluatedChildren(S))
            statement(Part);
        for (const VarDecl *Variable : variablesDeclaredBy(S))
            if (Variable->getInit()) {
                noteAssignment(Variable, Variable->getInit());
                if (Variable->hasLocalStorage() && !changes(Body, Variable))
                    Values->assign(Variable, Variable->getInit());
            }
    }

    void noteAssignment(const VarDecl *Variable, const Expr *Value) {
        if (Variable->getType()->isPointerType())
            Seen.Assigned[Variable].add(originOf(Value));
        Defined.insert(Variable);
    }

    void store(const Expr *Store, const Expr *Target) {
        Early.noteStore(Target);
        if (!variableOf(Target))
            access(Target, Store);
        else if (const BinaryOperator *Assignment = asBinary(Store, BO_Assign))
            noteAssignment(variableOf(Target), Assignment->getRHS());
    }

    void load(const Expr *Source) {
        if (isSure())
            Early.noteSureRead(Source, Current);
        if (!variableOf(Source))
            access(Source, nullptr);
    }

    /// The innermost loop along which the address moves.
    const Loop *moverOf(const Address &Place) const {
        const Loop *L = Values->Current;
        while (L && !Place.Subscripts.empty() &&
               !Place.anySubscript([&](const Poly &Value) { return Value.dependsOn(L); }))
            L = L->Parent;
        return L;
    }

    static bool isStrided(const Address &Place, const Loop &L) {
        constexpr int64_t Near = 8;
        if (Place.Subscripts.empty() || !L.Head.Index)
            return false;
        const Poly &Last = Place.Subscripts.back().Value;
        const std::optional<Poly> Factor = Last.coefficient(L.Index.loneAtom());
        return !Factor || std::abs(Factor->constant().value_or(Near)) >= Near ||
               (*Factor == 0 &&
                Last.any([&](const Atom *A) { return A->Kind == Atom::Opaque && A->Of == &L; })) ||
               llvm::any_of(llvm::drop_end(Place.Subscripts),
                            [&](const Subscript &S) { return S.Value.dependsOn(&L); });
    }

    bool isIrregular(const Expr *Source) const {
        return IsWeighed &&
               (Body == PlanBody
                    ? llvm::any_of(Plan->Irregular, [&](const Access *A) { return A->Source == Source; })
                    : IsInIrregularCall);
    }

    /// Whether an inspector meets the reference in every iteration.
    bool isLookedUp(const Expr *Source) const {
        if (!Plan || !Plan->Inspected)
            return false;
        const Inspection &I = *Plan->Inspected;
        return llvm::any_of(I.Lookups,
                            [&](const Lookup &L) { return llvm::is_contained(L.References, Source); }) &&
               llvm::none_of(I.Code.Skimmed, [&](const Stmt *Loop) { return U.isWithin(Source, Loop); });
    }

    /// A tally that is like this one, but for the parallel loops that stay at the same place.
    unsigned tallyOfPlaces(const Address &Place, unsigned Number) {
        const Candidate Own = Counted[Number];
        if (!Own.IsParallel)
            return Number;
        const unsigned Parent = tallyOfPlaces(Place, Result.Tallies[Number].Parent);
        if (!Place.Subscripts.empty() &&
            !Place.anyIndex([&](const Poly &Value) { return Value.dependsOn(Own.L); }))
            return Parent;
        if (Parent == Result.Tallies[Number].Parent)
            return Number;
        Result.Tallies.push_back({Parent, std::nullopt, 1, false, {}});
        Counted.push_back(Own);
        return Result.Tallies.size() - 1;
    }

    void access(const Expr *Lvalue, const Expr *Store) {
        const Address Place = Values->lvalue(Lvalue);
        const Loop *Mover = moverOf(Place);
        const bool Moves = Mover && Mover == Values->Current;
        const bool Strides = Moves && !Place.IsPrivate && isStrided(Place, *Mover);
        const bool Gathers = Place.anySubscript(std::mem_fn(&Poly::hasOpaque));
        work(!Moves ? PerAccess / 4 : !Strides ? PerAccess : Gathers ? PerGather : PerStride);
        costs().Strides += Plan && Strides && !Gathers ? Weight : 0;
        if (!U.Opts.Model.Processes)
            return;
        if (P.Pointers.mayBeMapped(Lvalue)) {
            const double Extra = Weight * (PerElement + (Strides ? PerMiss : 0));
            costs().Elements += Extra;
            costs().Overhead += isIrregular(Lvalue) ? 2 * Extra : 0;
            costs().Inspection += isLookedUp(Lvalue) ? Weight * PerLookup : 0;
            Seen.Touches.push_back(
                {spotAt(Place), originOf(pointerOf(Lvalue)), Store != nullptr, false, std::nullopt});
        } else if (IsWeighed && Plan->RootOfStore.count(Store) && !Lvalue->getType()->isIncompleteType()) {
            costs().Overhead += Plan->BulkStores.count(Store) && !Strides ? 0 : Weight * PerNote;
            const unsigned Stored = tallyOfPlaces(Place, Current);
            Result.Tallies[Stored].EachTrip.Sharing +=
                Weight * PerSharedByte *
                static_cast<double>(U.Context.getTypeSizeInChars(Lvalue->getType()).getQuantity());
        }
    }

    Spot spotAt(const Address &Place) const {
        auto isDerived = [](const Atom *A) { return A->Kind != Atom::Index && A->Kind != Atom::Invariant; };
        bool IsExact =
            isSure() && !Place.anySubscript([&](const Poly &Value) { return Value.any(isDerived); });
        for (const Loop *L = Values->Current; L; L = L->Parent)
            IsExact &=
                L->Head.Index && L->isRectangular() && (L->Step == 1 || L->Step == -1) && !L->IsLeftEarly;
        return {Place, Current, isSure(), IsExact};
    }

    Origin originOf(const Expr *Pointer) const {
        Origin Result;
        if (!Pointer || !P.Pointers.pointsToMapped(Pointer))
            return Result;
        for (const Expr *E : leavesOf(Pointer).All) {
            const Expr *Object = operandOf(E, UO_AddrOf);
            if (!P.Pointers.pointsToMapped(E))
                continue;
            if (variableAt(E) && E->getType()->isPointerType())
                Result.Variables.emplace_back(cast<DeclRefExpr>(E), !Defined.count(variableAt(E)));
            else if (Object || E->isLValue())
                Result.Spots.push_back(spotAt(Values->pointer(Object ? Object : E)));
            else
                Result.IsUnknown = true;
        }
        // The struct around a mapped member is plain.
        Result.IsUnknown |= anyPart(
            Pointer, [&](const Stmt *S) { return isa<Expr>(S) && mappedMember(P.Maps, cast<Expr>(S)); });
        return Result;
    }

    /// A pointer that a function of the system gets.
    void passed(const Expr *Pointer, bool Writes, const std::optional<Poly> &Bytes) {
        if (Writes)
            Early.noteStoreThrough(Pointer);
        if (!U.Opts.Model.Processes || !P.Pointers.pointsToMapped(Pointer))
            return;
        costs().Elements += Weight * PerCopyIn;
        costs().Overhead += isIrregular(Pointer) ? Weight * PerCopyIn : 0;
        // GNU C counts bytes where the evaluator would count elements.
        const bool AddsBytes = anyPart(Pointer, [](const Stmt *S) {
            return isa<BinaryOperator>(S) && cast<Expr>(S)->getType()->isVoidPointerType();
        });
        Seen.Touches.push_back(
            {spotAt(Values->pointer(Pointer)), originOf(Pointer), Writes, !Bytes || AddsBytes, Bytes});
    }

    void systemCall(const CallExpr *Call) {
        const StringRef Name = calleeName(Call);
        const bool MovesBytes = isMemoryFunction(Name) && Call->getNumArgs() == 3;
        const bool IsCheap = Name.starts_with("sqrt") || Name.starts_with("fm") || Name.contains("abs") ||
                             Name.starts_with("floor") || Name.starts_with("ceil") || Name == "expect";
        work(IsCheap ? PerCheapCall : PerCall);
        for (const Expr *Argument : Call->arguments()) {
            const QualType Pointee = Argument->getType()->getPointeeType();
            if (!Pointee.isNull() && Pointee->isFunctionType())
                unseenStores(Argument);
            else if (!Pointee.isNull())
                passed(Argument, !Pointee.isConstant(U.Context),
                       MovesBytes ? extreme(N, Values->integer(Call->getArg(2)), true) : std::nullopt);
        }
    }

    /// A function that the system calls back, such as a comparison, usually stores nothing.
    void unseenStores(const Expr *Callback) {
        const FunctionDecl *Function = functionAt(Callback->IgnoreParenCasts());
        if (!Function || !Function->getBody() || anyPart(Function->getBody(), [](const Stmt *S) {
                const VarDecl *Object = storedBy(S) ? objectOf(storedBy(S)) : nullptr;
                return isa<CallExpr>(S) || (storedBy(S) && !(Object && Object->hasLocalStorage()));
            }))
            Early.noteUnknownStores();
    }

    void call(const CallExpr *Call) {
        for (const Stmt *Part : evaluatedChildren(Call))
            statement(Part);
        const FunctionDecl *Callee = Call->getDirectCallee();
        if (const FunctionDecl *Definition = Text.followed(Call))
            return enter(Call, Definition);
        HasLeft |= Callee && Callee->isNoReturn();
        if (Text.takesPlainPointers(Call))
            return systemCall(Call);
        // It gets copies, or has accessors of its own.
        work(PerUnseenCall);
        Result.IsOpenEnded |= Plan && !P.Calls.precedesStop(Call);
        const Effects Does = P.Calls.of(Call);
        const bool IsSystem = worldCall(Callee) || libraryName(Callee).starts_with("hpf_");
        if (!IsSystem && Callee && !isFromSystem(Callee) && !Callee->getDefinition() &&
            !Callee->isImplicit() && Body == N.Scope && Weight == 1)
            Result.Outside.insert(Callee->getCanonicalDecl());
        if (!IsSystem && !Does.isPure())
            Early.noteUnknownStores();
        for (const Expr *Argument : Call->arguments()) {
            const QualType Pointee = Argument->getType()->getPointeeType();
            const Expr *Bare = Argument->IgnoreParenCasts();
            if (!Pointee.isNull() &&
                ((!Pointee.isConstant(U.Context) && !isa<StringLiteral>(Bare) && !Pointee->isRecordType()) ||
                 (IsSystem && isa<UnaryOperator>(Bare))))
                Early.noteStoreThrough(Argument);
        }
    }

    void enter(const CallExpr *Call, const FunctionDecl *Callee) {
        Evaluator Inner = Values->enter(Call);
        for (auto [Number, Parameter] : llvm::enumerate(Callee->parameters())) {
            const Expr *Argument = Call->getArg(Number);
            if (Parameter->getType()->isPointerType())
                Seen.Assigned[Parameter].add(originOf(Argument));
            if (Values->takesAsItIs(Call, Number) && !changes(Callee->getBody(), Parameter))
                (Inner.Known.Pointers[Parameter] = Values->pointer(Argument)).IsFlat = true;
        }
        llvm::SaveAndRestore Frame(Values, &Inner);
        llvm::SaveAndRestore Irregular(
            IsInIrregularCall, Body == PlanBody ? Plan && !Plan->LocalCalls.count(Call) : IsInIrregularCall);
        llvm::SaveAndRestore Within(Body, static_cast<const Stmt *>(Callee->getBody()));
        llvm::SaveAndRestore Before(Defined, Defined);
        const bool HadLeft = HasLeft;
        statement(Body);
        HasLeft = HadLeft || P.Calls.of(Call).MayStop;
    }

    /// Leaves the loop without an index unless that stays between its first value and its bound.
    void header(Loop &L) {
        const Header Head = parseHeader(L.For);
        const VarDecl *Index = Head.Index;
        if (!Index || changes(L.For->getBody(), Index) || !U.addressesOf(Index).empty() ||
            U.Context.getIntWidth(Index->getType()) < 32 ||
            (L.IsLeftEarly && Head.Bound->getType()->isUnsignedIntegerType()) ||
            (!Index->hasLocalStorage() && anyPart(L.For->getBody(), [&](const Stmt *S) {
                return isa<CallExpr>(S) && !Text.takesPlainPointers(cast<CallExpr>(S));
            })))
            return;
        L.Head = Head;
        L.Index = N.Pool.index(&L);
        L.First = mentions(Head.First, Index) ? N.Pool.opaque(L.Parent) : Values->integer(Head.First);
        L.Bound = Values->integer(Head.Bound);
        L.Step = (Head.Step ? Values->integer(Head.Step->IgnoreImpCasts()) : 1) * (Head.Subtracts ? -1 : 1);
        const int64_t Sign = L.Step.constant().value_or(Head.Subtracts ? -1 : 1);
        // A step that only the run knows must lead to the bound, unless the loop has another way out.
        const bool MayTurn = !L.Step.constant() && (L.IsLeftEarly || !L.Step.isInvariant());
        if (Sign * L.direction() <= 0 || MayTurn)
            L.Head = {};
    }

    void loop(const Stmt *S) {
        Loop &L = N.Loops.emplace_back();
        L.Statement = S;
        L.For = dyn_cast<ForStmt>(S);
        L.Parent = Values->Current;
        L.Depth = L.Parent ? L.Parent->Depth + 1 : 0;
        L.IsLeftEarly = anyPart(S, [&](const Stmt *Part) {
            return isa<GotoStmt, ReturnStmt>(Part) || (isa<BreakStmt>(Part) && jumpTarget(U, Part) == S);
        });
        if (L.For) {
            statement(L.For->getInit());
            header(L);
        }
        if (L.Head.Index)
            statement(L.Head.Bound);

        const Construct *C = Plan ? nullptr : Text.constructAt(S);
        llvm::SaveAndRestore Parallel(Plan, C ? &C->Versions.back().Steps.front() : Plan);
        llvm::SaveAndRestore Where(PlanBody, C ? Body : PlanBody);
        // A loop in a branch may never run, and can choose for itself unless it is in a team.
        const bool IsOwn = C && HasOwnStarts(*C) && (Weight == 1 || C->Spanned);
        llvm::SaveAndRestore Weighed(IsWeighed, C ? IsOwn : IsWeighed);
        const double Starts = IsOwn ? Weight * static_cast<double>(C->Versions.front().Steps.size()) : 0;
        const size_t EarlierTouches = Seen.Touches.size();
        costs().Starts += Starts;
        costs().Exchanges += IsOwn && S != N.Scope && readsShadows(*Plan) ? Weight : 0;
        work(PerLoop);

        const unsigned Number = TallyOf[&L] = Result.Tallies.size();
        Result.Tallies.push_back({Current, std::nullopt, 1, false, {}});
        Counted.push_back({&L, Plan != nullptr});
        llvm::SaveAndRestore Open(Current, Number);
        llvm::SaveAndRestore Inside(Values->Current, static_cast<const Loop *>(&L));
        llvm::SaveAndRestore Doubt(IsConditional, IsConditional || !L.Head.Index);
        llvm::SaveAndRestore Jumps(HasJumped, HasJumped);
        const std::set<const VarDecl *> Before = Defined;
        work(PerTrip);
        if (L.Head.Index)
            Values->Known.Integers[L.Head.Index] = L.Index;
        for (const Stmt *Part : evaluatedChildren(S)) {
            if (L.For && Part == L.For->getInit())
                continue;
            // The step and the test also see the index beyond its bound.
            const bool IsBody = !L.For || Part == L.For->getBody();
            llvm::SaveAndRestore Known(Values->Known.Integers, Values->Known.Integers);
            if (!IsBody)
                Values->Known.Integers.erase(L.Head.Index);
            statement(Part);
            Defined = Before;
        }
        Values->Known.Integers.erase(L.Head.Index);
        if (C && isPlannedAnew(L, ArrayRef(Seen.Touches).drop_front(EarlierTouches)))
            Result.Tallies[Result.Tallies[Number].Parent].EachTrip.Plans += Starts;
    }

    /// Whether a read lies a few elements from the home, along a distributed dimension.
    static bool readsShadows(const Kernel &Step) {
        const Reference *Home = homeOf(Step);
        auto liesBeside = [&](const Access &A) {
            for (auto [Bit, Pair] : llvm::enumerate(
                     llvm::zip(llvm::reverse(A.Place.Subscripts), llvm::reverse(Home->Of->Place.Subscripts))))
                if (Bit < MaxRank && (A.Hint.Distributed >> Bit & 1) &&
                    (std::get<0>(Pair).Value - std::get<1>(Pair).Value).constant().value_or(0) != 0)
                    return A.Reads && A.Hint.Mapped;
            return false;
        };
        return Home && llvm::any_of(Step.N->Accesses, liesBeside);
    }

    /// Whether the bounds of a parallel loop, or its rows, move with a loop around it.
    static bool isPlannedAnew(const Loop &L, ArrayRef<MappedTouch> Touches) {
        auto moves = [&](const Poly &Value) {
            return Value.any([&](const Atom *A) { return A->Of && !A->Of->isWithin(&L); });
        };
        return moves(L.First) || moves(L.Bound) ||
               llvm::any_of(Touches, [&](const MappedTouch &T) { return T.At.Place.anySubscript(moves); });
    }

    const Duplicates &Text;
    Nest &N;
    const Program &P;
    const Unit &U;
    llvm::function_ref<bool(const Construct &)> HasOwnStarts;
    Footprint Result;
    EarlyValues Early;
    Sightings Seen{Early, Result.Tallies};
    std::vector<Candidate> Counted; ///< For each tally.
    std::map<const Loop *, unsigned> TallyOf;

    // Where the walk is.
    Evaluator Outermost, *Values = &Outermost;
    const Stmt *Body; ///< The loop itself, or the function that it has entered.
    unsigned Current = 0;
    double Weight = 1; ///< How likely the branches are that lead here.
    bool IsConditional = false, HasJumped = false, HasLeft = false;
    std::set<const VarDecl *> Defined; ///< Assigned on every path to here.
    const Kernel *Plan = nullptr;      ///< Of the parallel loop around it, which stands in `PlanBody`.
    const Stmt *PlanBody = nullptr;
    bool IsInIrregularCall = false;
    bool IsWeighed = false; ///< What dividing that loop adds is this region's to weigh.
};

} // namespace

Footprint footprintOf(const Duplicates &Text, const FunctionDecl *Function, const Stmt *Loop,
                      llvm::function_ref<bool(const Construct &)> HasOwnStarts) {
    auto Mark = std::make_unique<Directive>();
    Mark->Function = Function;
    auto N = std::make_shared<Nest>(Text.P, *Mark);
    N->Implied = std::move(Mark);
    N->Scope = Loop;
    N->Loops.emplace_back(); // No header of these loops is printed, as that of a nest's outermost is.
    Footprint Result = FootprintWalker(Text, *N, HasOwnStarts).run();
    Result.N = N;
    return Result;
}

std::optional<Costs> Footprint::constantCosts() const {
    Costs Total;
    std::vector<double> Trips;
    for (const Tally &T : Tallies) {
        const std::optional<int64_t> Most = T.Span ? T.Span->second.constant() : std::nullopt;
        if (!Trips.empty() && (!Most || T.Span->first != *Most || T.Step.constant() <= 0))
            return std::nullopt;
        const int64_t Own = Trips.empty() ? 1 : *Most / T.Step.constantTerm() + 1;
        Trips.push_back((Trips.empty() ? 1 : Trips[T.Parent]) * static_cast<double>(Own));
        for (auto Member :
             {&Costs::Work, &Costs::Elements, &Costs::Divisible, &Costs::Starts, &Costs::Overhead})
            Total.*Member += Trips.back() * T.EachTrip.*Member;
    }
    return Total;
}

} // namespace hpf
