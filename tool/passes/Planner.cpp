// Chooses a pass's levels, home, views and roots.
#include "passes/Planner.h"
#include "analysis/Reach.h"
#include "dependence/Overlaps.h"
#include "directive/Placement.h"
#include "ir/Magnitudes.h"
#include "passes/BulkStores.h"
#include "passes/Feeders.h"
#include "passes/Order.h"
#include "passes/Sweeps.h"
#include "passes/Views.h"
#include "program/LibraryTable.h"
#include <llvm/ADT/Sequence.h>

using namespace clang;
using namespace hpf::rt;

namespace hpf {

namespace {

constexpr int64_t FewElements = 256;

class Planner {
public:
    Planner(const Prover &Prove, const StepRequest &Request, bool Inspects)
        : Prove(Prove), N(Prove.N), U(N.U), Request(Request), Processes(U.Opts.Model.Processes),
          Inspects(Inspects) {
        Plan.N = &N;
        Plan.Omitted = Request.Omitted;
        Plan.Flags =
            (Request.Defers ? HPF_DEFERS : 0) | (Request.GeneralOnly || U.Opts.Check ? HPF_GENERAL_ONLY : 0);
        for (const Access &A : N.Accesses)
            if (Plan.includes(A.Source) && !A.Place.IsPrivate && !Request.Captured.count(&A)) {
                if (storesApart(A))
                    Shared.push_back(&A.Parts.front());
                Shared.push_back(&A);
            }
    }

    Kernel run() {
        std::vector<View> Homes = homeCandidates();
        chooseLevels(Homes);
        if (Plan.hasCountedBody() && (Processes || Reshapes || Request.Defers || Request.Detached))
            addViews();
        finishViews();
        addHomes(Homes);
        addRoots();
        for (const VarDecl *Variable : N.Privates)
            if ((N.New.count(Variable) ? leavesLastCopy(Plan, Variable) : isLive(Variable)) &&
                llvm::none_of(Plan.Levels, [&](const Level &L) { return L.L->Head.Index == Variable; }))
                Plan.LastValues.push_back(Variable);
        Plan.Levels[0].MayLeaveHome = U.Opts.Transform && !Inspects && !Request.Swept && !Request.Detached &&
                                      Request.Old.empty() && !Processes && isIndifferentToThread();
        if (Inspects && !(Plan.hasCountedBody() && inspect()))
            Plan.Inspected = nullptr;
        for (const View &V : Plan.Views)
            for (const Reference &Ref : V.isAccessed() ? ArrayRef(V.References) : ArrayRef<Reference>())
                addWideValues(N, *Ref.Of, Plan.Wide);
        return std::move(Plan);
    }

    /// After `run`: whether there are references that an inspector might serve better.
    bool MayGainFromInspector = false;

private:
    /// Whether what a callee stores behind the pointer has a view of its own. Only in a sweep do the two
    /// views surely lie in one window.
    bool storesApart(const Access &A) const { return Request.Swept && A.Store && !A.Parts.empty(); }

    bool isLive(const VarDecl *Variable) const {
        return !U.isDeclaredWithin(Variable, N.Mark.Loop) &&
               N.P.Live.isReadAfter(N.Mark.Function, N.Mark.Loop, Variable);
    }

    /// Whether the program has neither chosen the home, nor can ask who runs an iteration.
    bool isIndifferentToThread() const {
        return !N.Home && !N.isForall() && !U.Opts.Check && llvm::all_of(N.Calls, [](const CallUse &Use) {
            const FunctionDecl *Callee = Use.Call->getDirectCallee();
            return Callee && Callee->getBuiltinID();
        });
    }

    static bool dependsOn(const Poly &Value, const Loop &L) {
        return Value.any([&](const Atom *A) {
            return A->Kind == Atom::Index &&
                   (A->Of == &L || (dependsOn(A->Of->First, L) && dependsOn(A->Of->Bound, L)));
        });
    }

    /// Whether the one names, in a dimension that may be divided, what the other has named some trips
    /// earlier.
    bool trails(const Reference &One, const Reference &Other) const {
        for (auto [Bit, X, Y] : llvm::zip(llvm::seq(0U, MaxRank), llvm::reverse(One.Subscripts),
                                          llvm::reverse(Other.Subscripts)))
            for (const Loop &L : N.Loops)
                if ((One.Of->Hint.Distributed >> Bit & 1) && L.Head.Index &&
                    ((Y.Value - X.Value) * X.Value.coefficient(L.Index.loneAtom()).value_or(0) *
                     L.direction())
                            .constant() > 0)
                    return true;
        return false;
    }

    /// Stores before reads; among them, those that follow the outer index in the order of the source.
    std::vector<View> homeCandidates() const {
        if (N.Home) {
            std::optional<View> V = shapeOf(N, *N.Home);
            return V ? std::vector{*V} : std::vector<View>();
        }
        std::vector<View> Result;
        auto consider = [&](const Access *A) {
            std::optional<View> V = A->Hint.Mapped ? shapeOf(N, *A) : std::nullopt;
            if (V && llvm::any_of(V->References[0].Subscripts,
                                  [&](const Subscript &S) { return dependsOn(S.Value, N.outermost()); }))
                Result.push_back(*V);
        };
        llvm::for_each(Shared, consider);
        llvm::stable_sort(Result, [&](const View &X, const View &Y) {
            auto key = [&](const Access &A) {
                return std::pair(!A.Store, U.Log.position(A.Source->getBeginLoc()));
            };
            return key(*X.References[0].Of) < key(*Y.References[0].Of);
        });
        // A pipeline can hand stores on to later owners, but not back.
        for (auto Each = Result.begin(); Request.Swept && Each != Result.end(); ++Each)
            if (Each->References[0].Of->Store && trails(Each->References[0], Result[0].References[0]))
                std::rotate(Result.begin(), Each, std::next(Each));
        for (const CallUse &Use : N.Calls)
            for (const Access &A : Plan.includes(Use.Call) ? ArrayRef(Use.Reads) : ArrayRef<Access>())
                consider(&A);
        return Result;
    }

    /// Only ownership is worth the trips that neighboring tiles repeat.
    bool isFeeder(const Stmt *S, const Loop &Fed) const {
        auto isDivided = [&](const Access *A) {
            const std::optional<View> V =
                A->Store && A->Hint.Mapped && !A->Hint.Scattered ? shapeOf(N, *A) : std::nullopt;
            return V && movesAlong(V->References[0], Fed, A->Hint.Distributed);
        };
        return Processes && U.Opts.Transform && !U.Opts.Check && !N.isForall() && !Inspects &&
               !Request.Swept && !Request.Detached && N.loopAt(S) && llvm::any_of(Shared, isDivided) &&
               feeds(N, *N.loopAt(S), Fed);
    }

    /// The loop that ends the body of `Outer`, if what precedes it only computes private values.
    const Loop *innerOf(const Loop &Outer) const {
        std::vector<const Stmt *> Body = statementsOf(Plan, Outer.For->getBody());
        const Loop *Inner = Body.empty() ? nullptr : N.loopAt(Body.back());
        if (!Inner || !Inner->Head.Index || Inner->Depth == MaxRank || Inner->Head.DoesMore || N.HasLabels ||
            (Request.GeneralOnly && Body.size() > 1))
            return nullptr;
        auto isRepeatable = [&](const Stmt *S) {
            const VarDecl *Variable = variableOf(storedBy(S));
            const auto *Call = dyn_cast<CallExpr>(S);
            if (storedBy(S))
                return Variable && !N.isReduced(Variable) && (N.New.count(Variable) || !isLive(Variable));
            return Call ? N.P.Calls.of(Call).changesNothing() && !N.P.Calls.of(Call).ReadsMemory
                        : isa<Expr, DeclStmt, IfStmt, CompoundStmt>(S);
        };
        for (const Stmt *S : ArrayRef(Body).drop_back())
            if (anyPart(S, [&](const Stmt *Part) { return !isRepeatable(Part); }) && !isFeeder(S, *Inner))
                return nullptr;
        return Inner;
    }

    /// Whether the runtime should cut the innermost loop: into tiles if it walks an array across its rows,
    /// and at the places where a subscript wraps around or is clamped.
    bool gainsFromCuts(const Loop &Inner) const {
        return !Inner.HasInnerLoop && U.Opts.Transform && llvm::any_of(Shared, [&](const Access *A) {
            std::optional<View> V = A->Hint.Mapped && !A->Escapes ? shapeOf(N, *A) : std::nullopt;
            if (!V)
                return false;
            ArrayRef<Subscript> Values = V->References[0].Subscripts;
            const Poly &Last = Values.back().Value;
            if (dependsOn(Last, Inner))
                return Last.loneAtom() && isPiecewise(*Last.loneAtom());
            return Inner.Parent && dependsOn(Last, *Inner.Parent) &&
                   llvm::any_of(Values.drop_back(),
                                [&](const Subscript &S) { return dependsOn(S.Value, Inner); });
        });
    }

    static bool isPiecewise(const Atom &A) {
        bool IsAffine = llvm::none_of(A.Operands, [](const Poly &P) {
            return P.any(
                [](const Atom *Part) { return Part->Kind != Atom::Index && !Poly(Part).isInvariant(); });
        });
        bool Wraps = A.Kind == Atom::Remainder || A.Kind == Atom::Residue;
        return IsAffine && (A.Kind == Atom::IfZero || A.Kind == Atom::IfPositive ||
                            (Wraps && A.Operands[1].constant().value_or(ShortestPeriod) >= ShortestPeriod));
    }

    static bool isShort(const Loop &L) {
        constexpr int64_t FewTrips = 8;
        return std::abs((L.Bound - L.First).constant().value_or(FewTrips + 1)) <= FewTrips;
    }

    /// Inner loops become levels only as far as ownership or tiling needs; the rest stay as they are written.
    void chooseLevels(const std::vector<View> &Homes) {
        std::vector<const Loop *> Chain{&N.outermost()};
        while (const Loop *Inner = innerOf(*Chain.back()))
            Chain.push_back(Inner);
        if (Request.Swept) {
            for (const Loop *L : ArrayRef(Chain).take_front(Request.Swept))
                if (!addLevel(*L))
                    break;
            return;
        }
        Reshapes = gainsFromCuts(*Chain.back());
        size_t Wanted = Reshapes || Request.Detached ? Chain.size() : 1;
        while (Request.Detached && Wanted > 1 &&
               (isShort(*Chain[Wanted - 1]) || Chain[Wanted - 1]->First.any(std::mem_fn(&Atom::wraps))))
            --Wanted;
        if (!Homes.empty() && !U.Opts.Model.isSerial()) {
            const Reference &Home = Homes[0].References[0];
            for (auto [Bit, S] : llvm::enumerate(llvm::reverse(Home.Subscripts))) {
                const Poly &Value = S.Value;
                auto Driver = llvm::find_if(Chain, [&](const Loop *L) { return dependsOn(Value, *L); });
                if ((Home.Of->Hint.Distributed >> Bit & 1) && Driver != Chain.end())
                    Wanted = std::max<size_t>(Wanted, (*Driver)->Depth + 1);
            }
        }
        for (const Loop *L : ArrayRef(Chain).take_front(Wanted))
            if (!addLevel(*L))
                break;
        Reshapes &= Plan.Levels.size() == Chain.size();

        for (const Access *A : Shared)
            if (std::optional<View> V = A->Hint.Scattered ? shapeOf(N, *A) : std::nullopt)
                markScattered(*V);
        for (const CallUse &Use : N.Calls)
            for (const Access &A : Use.Reads)
                if (std::optional<View> V = A.Hint.Scattered ? shapeOf(N, A) : std::nullopt)
                    markScattered(*V);
        if (!Homes.empty())
            markScattered(Homes[0]);
    }

    void markScattered(const View &V) {
        const Reference &Ref = V.References[0];
        for (auto [Bit, S] : llvm::enumerate(llvm::reverse(Ref.Subscripts)))
            for (Level &L : Plan.Levels)
                L.IsDense &= !(Ref.Of->Hint.Scattered >> Bit & 1) || !dependsOn(S.Value, *L.L);
    }

    bool addLevel(const Loop &L) {
        Level New{&L, true, std::nullopt, isLive(L.Head.Index) && !N.New.count(L.Head.Index)};
        if (L.Parent && !L.isRectangular()) {
            std::optional<Poly> First = extreme(N, L.First, L.direction() < 0),
                                Last = extreme(N, L.limit(), L.direction() > 0);
            if (!First || !Last || L.direction() == 0 || New.IsIndexLive || !L.Step.isInvariant() ||
                mentions(L.Head.First, L.Head.Index) || mayLeap(L))
                return false;
            New.Hull = {*First, *Last};
        }
        std::vector<Guard> Guards = Plan.Guards;
        if (cutsLastCopy(N, L) || (!Request.Swept && !Prove.isIndependent(L, Guards, true)))
            return false;
        // Every tile repeats what precedes the loop, which therefore must not read what the loop writes.
        for (const Access *Early : L.Parent && !N.isForall() ? Shared : std::vector<const Access *>())
            for (const Access *Writer : Shared)
                if (Early->In->isWithin(L.Parent) && !Early->In->isWithin(&L) && Writer->Store &&
                    !Prove.areApart(*Writer, *Early, Guards,
                                    [&] { return Prove.Test.mayOverlap(*Writer, *Early, L.Parent); }))
                    return false;
        Plan.Guards = Guards;
        Plan.Levels.push_back(New);
        return true;
    }

    /// Subscripts are printed from their values, by the names of variables; a local might hide one.
    bool hidesNames() const {
        std::map<StringRef, const VarDecl *> Outer;
        std::vector<const VarDecl *> Inner;
        forEachPart(N.Mark.Loop, [&](const Stmt *S) {
            const VarDecl *Variable = variableAt(S);
            if (Variable && U.isDeclaredWithin(Variable, N.Mark.Loop))
                Inner.push_back(Variable);
            else if (Variable)
                Outer[Variable->getName()] = Variable;
        });
        return llvm::any_of(Inner, [&](const VarDecl *Variable) {
            return (Outer.count(Variable->getName()) && Variable != N.outermost().Head.Index) ||
                   llvm::any_of(N.Loops, [&](const Loop &L) {
                       return L.Head.Index && L.Head.Index != Variable &&
                              L.Head.Index->getName() == Variable->getName() &&
                              U.isDeclaredWithin(Variable, L.For->getBody());
                   });
        });
    }

    bool mayFollowStore(const Access &A) const {
        return llvm::any_of(Shared, [&](const Access *Writer) {
            return Writer->Store && Writer != &A && Writer->Hint.Mapped && Plan.mayPrecede(*Writer, A);
        });
    }

    /// As `x[index[i] % n]`, for which a view would fetch the whole array.
    bool namesFewOfMany(const View &V) const {
        const Reference &Ref = V.References[0];
        for (auto [Bit, S, Value] :
             llvm::enumerate(llvm::reverse(V.Subscripts), llvm::reverse(Ref.Subscripts)))
            if ((Ref.Of->Hint.Distributed >> Bit & 1) && S.Level < 0 &&
                (S.High - S.Low).constant().value_or(FewElements) >= FewElements &&
                Value.Value.any([](const Atom *A) { return A->Kind == Atom::Opaque; }))
                return isIndirect(N, Ref.Of->Source);
        return false;
    }

    void addViews() {
        bool MayPrint = !hidesNames();
        for (const Access *A : Shared) {
            bool IsOld = Request.Old.count(A);
            bool Wanted = A->Hint.Mapped || IsOld || Request.Detached || (A->Store && Request.Defers);
            std::optional<View> V = Wanted && (A->Escapes ? A->Reach && Processes && !Request.Defers
                                                          : A->Place.Element != nullptr)
                                        ? shapeOf(N, *A)
                                        : std::nullopt;
            if (!V || V->IsPositional)
                continue;
            V->Flags |= (A->Reads ? HPF_READS : 0) | (A->Store && !storesApart(*A) ? HPF_WRITES : 0) |
                        (IsOld ? HPF_OLD : 0) | (!Request.Defers && mayFollowStore(*A) ? HPF_AFTER_STORE : 0);
            if (!describeSubscripts(Plan, *V))
                continue;
            bool Overreaches = Processes && !A->Escapes && namesFewOfMany(*V);
            MayGainFromInspector |= Overreaches;
            if (Inspects && (Overreaches || (IsOld && A->Hint.Mapped))) {
                Withheld.push_back(A);
                continue;
            }
            if (!A->Reads && !(V->Flags & HPF_GUARDED) && A->Source == A->Place.Element &&
                Plan.levelOf(A->In) >= 0 &&
                llvm::all_of(V->Subscripts, [](const SubscriptPlan &S) { return S.isExact(); }))
                V->Flags |= HPF_OVERWRITES;
            if (std::optional<unsigned> Number = addView(Plan, std::move(*V), MayPrint))
                ViewOf[A] = *Number;
        }
    }

    /// Whether all the mapped memory that a call can reach is handed to it through views, and a second copy
    /// of the function would behave as the first.
    bool seesOnlyViews(const CallUse &Use) const {
        auto isIrregular = [&](const Access *A) {
            return llvm::is_contained(Use.Call->arguments(), A->Source);
        };
        if (llvm::any_of(Plan.Irregular, isIrregular) || reachesBeyondArguments(N.P, Use.Call, Use.Does))
            return false;
        // An argument has a view only if the library's table bounds what the function does with it.
        if (hasEffect(Use.Call->getDirectCallee(), LibraryFunction::Computes))
            return llvm::all_of(Use.Call->arguments(), [&](const Expr *Argument) {
                return !Argument->getType()->isFunctionPointerType() ||
                       (functionOf(Argument) && Use.Does.Outside.empty());
            });
        const FunctionDecl *Callee = definitionCalledBy(Use.Call);
        return Callee && !Callee->getReturnType()->isPointerType() && Callee != N.Mark.Function &&
               U.Log.position(Callee->getFirstDecl()->getLocation()) <=
                   U.Log.position(N.Mark.Function->getLocation()) &&
               !N.P.hasDirectives(Callee);
    }

    /// For a function such as `lap(u, i, j)`: adds a view for each element that it reads, or else none.
    bool viewReadsOf(const CallUse &Use) {
        if (Use.Reads.empty() || !Plan.includes(Use.Call) || !Plan.hasCountedBody() || Request.Defers ||
            Request.Detached || Request.Swept || hidesNames())
            return false;
        const std::vector<View> Before = Plan.Views;
        const bool MayFollow =
            llvm::any_of(Shared, [](const Access *A) { return A->Store && A->Hint.Mapped; });
        for (const Access &A : Use.Reads) {
            std::optional<View> V = shapeOf(N, A);
            if (V)
                V->Flags |= HPF_READS | (MayFollow ? HPF_AFTER_STORE : 0);
            if (!V || V->IsPositional || !describeSubscripts(Plan, *V) || !addView(Plan, std::move(*V))) {
                Plan.Views = Before;
                return false;
            }
        }
        llvm::erase_if(Plan.Irregular, [&](const Access *A) {
            return A->Escapes && llvm::is_contained(Use.Call->arguments(), A->Source);
        });
        Plan.Flags |= HPF_USES_VIEWS;
        Plan.ViewedCalls.insert(Use.Call);
        return true;
    }

    bool mustBeCounted(const Access *A) const { return Request.Defers && (A->Store || Request.Old.count(A)); }

    void finishViews() {
        MayGainFromInspector |= Processes && llvm::any_of(Shared, [&](const Access *A) {
                                    return A->Hint.Mapped && !ViewOf.count(A);
                                });
        if (llvm::any_of(Shared, [&](const Access *A) {
                return mustBeCounted(A) && !ViewOf.count(A) && !(Inspects && A->Hint.Mapped);
            })) {
            Plan.Flags |= HPF_GENERAL_ONLY;
            Plan.Views.clear();
            ViewOf.clear();
        }
        Plan.Flags |= Plan.Views.empty() ? 0 : HPF_USES_VIEWS;
        if (!Processes && Plan.Views.empty())
            return;
        for (const Access *A : Shared)
            if (A->Hint.Mapped && !ViewOf.count(A))
                Plan.Irregular.push_back(A);
        for (const CallUse &Use : N.Calls)
            if (Processes && Use.Does.ReadsMapped && (seesOnlyViews(Use) || viewReadsOf(Use)))
                Plan.LocalCalls.insert(Use.Call);
        flagIrregular();
    }

    void flagIrregular() {
        Plan.Flags &= ~(HPF_IRREGULAR_READS | HPF_IRREGULAR_WRITES);
        for (const Access *A : Plan.Irregular)
            Plan.Flags |= (A->Reads ? HPF_IRREGULAR_READS : 0) | (A->Store ? HPF_IRREGULAR_WRITES : 0);
        for (const CallUse &Use : N.Calls)
            if (Plan.includes(Use.Call) && !Plan.LocalCalls.count(Use.Call))
                Plan.Flags |= (Use.Does.ReadsMapped ? HPF_IRREGULAR_READS : 0) |
                              (Use.Does.WritesMapped ? HPF_IRREGULAR_WRITES : 0);
    }

    /// Accessors do not see a halo, so an iteration that used both could miss its own store.
    bool inspect() {
        if (!planInspection(Prove, Request.Old, Plan))
            return false;
        Plan.Flags |= HPF_INSPECTED;

        if (!Processes)
            return true;
        flagIrregular();
        bool Stores =
            llvm::any_of(Plan.Inspected->Lookups, [](const Lookup &L) { return L.Flags & HPF_WRITES; });
        return !(Plan.Flags & (Stores ? HPF_IRREGULAR_READS | HPF_IRREGULAR_WRITES : HPF_IRREGULAR_WRITES)) &&
               llvm::none_of(Plan.Irregular, [&](const Access *A) {
                   return mustBeCounted(A) || llvm::is_contained(Withheld, A);
               });
    }

    void addHomes(std::vector<View> &Candidates) {
        std::vector<Root> Seen;
        for (View &V : Candidates) {
            const Access *A = V.References[0].Of;
            if (llvm::is_contained(Seen, V.Base) || !describeSubscripts(Plan, V))
                continue;
            Seen.push_back(V.Base);
            auto Existing = ViewOf.find(A);
            bool Leads = Existing != ViewOf.end() && Plan.Views[Existing->second].References[0].Of == A;
            Plan.Homes.push_back(Leads ? Existing->second : addView(Plan, V).value_or(0));
            // A pointer may turn out to be plain, and then the next candidate is the home.
            if (A->Place.Object && A->Hint.Distributed)
                break;
        }
    }

    unsigned addRoot(RootPlan New) {
        auto Same = llvm::find_if(Plan.Roots, [&](const RootPlan &R) {
            return !R.Scatter && R.Base == New.Base && R.Rows == New.Rows;
        });
        if (Same == Plan.Roots.end())
            Same = Plan.Roots.insert(Same, New);
        Same->Flags |= New.Flags;
        return Same - Plan.Roots.begin();
    }

    /// With processes on, everyone must learn of the stores that go to plain memory.
    void addRoots() {
        for (const Reduction &R : N.Reductions)
            if (R.Storage == Reduction::Scatter)
                Plan.Roots.push_back({{R.Item}, {}, HPF_SCATTER, &R, nullptr});
        if (!Processes)
            return;
        for (const Access *A : Shared)
            if (A->Store && !(A->Place.Object && A->Hint.Mapped))
                addRootOf(*A);
        for (const CallUse &Use : N.Calls) {
            if (Use.Does.PlainStore)
                addRoot({{}, {}, HPF_OPAQUE, nullptr, nullptr});
            for (const Expr *Pointer : Use.Does.StaticRoots)
                if (U.isVisibleIn(variableOf(Pointer), N.Mark.Function))
                    addRoot({{Pointer}, {}, HPF_OPAQUE, nullptr, nullptr});
        }
    }

    void addRootOf(const Access &A) {
        const Address &Place = A.Place;
        const std::vector<Poly> Rows = A.fixedRows();
        if (U.Opts.Transform && Plan.hasCountedBody() && !Inspects && !Request.Defers && !Request.Detached &&
            !Request.Swept && canNoteInBulk(Plan, A) && !hidesNames()) {
            Plan.RootOfStore[A.Store] =
                addRoot({Place.Base, Rows, tableFlags(Place.Tables - Rows.size()), nullptr, &A});
            Plan.BulkStores.insert(A.Store);
            return;
        }
        // An address means nothing to another process, so each must store its own.
        bool CannotBeSent = A.Escapes || holdsPointer(A.Source->getType());
        // The runtime looks into a table only if its rows may be mapped.
        int Flags = Place.Tables > Rows.size()
                        ? HPF_OPAQUE | (A.Hint.Mapped ? tableFlags(Place.Tables - Rows.size()) : 0)
                    : CannotBeSent ? HPF_OPAQUE
                                   : 0;
        if (isAvailableEarly(N, A, Place.Base)) {
            unsigned Number = addRoot({Place.Base, Rows, Flags, nullptr, &A});
            if (!Flags)
                Plan.RootOfStore[A.Store] = Number;
            return;
        }
        const auto *Member =
            Place.Base ? dyn_cast<MemberExpr>(Place.Base.Value->IgnoreParenImpCasts()) : nullptr;
        if (Member && N.P.Maps.of(Member->getMemberDecl()))
            return;
        for (const Root &Base : Place.Candidates.value_or(std::vector{Root()}))
            addRoot({Base && N.isSafeEarly(Base.Value) ? Base : Root(), {}, HPF_OPAQUE, nullptr, &A});
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    const StepRequest &Request;
    bool Processes, Inspects;
    bool Reshapes = false;
    Kernel Plan;
    std::vector<const Access *> Shared;
    std::vector<const Access *> Withheld; ///< From views, for the inspector.
    std::map<const Access *, unsigned> ViewOf;
};

/// Plans without an inspector, and then again with one if there is a use for it.
Kernel planWithRuntime(const Prover &Prove, const StepRequest &Request) {
    const Nest &N = Prove.N;
    Planner First(Prove, Request, false);
    Kernel Plan = First.run();
    bool Scatters = llvm::any_of(
        Plan.Roots, [&](const RootPlan &R) { return R.Scatter && isWorthInspecting(N, *R.Scatter); });
    if (!(First.MayGainFromInspector || Scatters) || Request.GeneralOnly || Request.Detached || Request.Swept)
        return Plan;
    Kernel Inspected = Planner(Prove, Request, true).run();
    Plan.WhyIrregular = Inspected.WhyIrregular;
    return Inspected.Inspected ? Inspected : Plan;
}

} // namespace

Kernel planStep(const Prover &Prove, const StepRequest &Request) {
    const Unit &U = Prove.N.U;
    bool HasBins =
        llvm::any_of(Prove.N.Reductions, [&](const Reduction &R) { return isReproducibleSum(U, R); });
    if (!U.Opts.Model.isSerial() || U.Opts.Check || Request.Defers || HasBins)
        return planWithRuntime(Prove, Request);
    Kernel Plan;
    Plan.N = &Prove.N;
    Plan.Omitted = Request.Omitted;
    Plan.Schedule = Kernel::InOrder;
    Plan.RunsAsWritten = true;
    return Plan;
}

} // namespace hpf
