// Chooses a sweep's levels, and the order of the iterations within a tile. Every element is computed from the
// same operands as in the sequential loop, so no bit changes.
#include "passes/Sweeps.h"
#include "passes/Planner.h"
#include "passes/Privatize.h"
#include <algorithm>
#include <numeric>

using namespace clang;
using namespace hpf::rt;

namespace hpf {

const Reference *homeOf(const Kernel &Plan) {
    return Plan.Homes.empty() ? nullptr : Plan.Views[Plan.Homes[0]].References.data();
}

bool movesAlong(const Reference &Ref, const Loop &L, unsigned Dimensions) {
    return llvm::any_of(llvm::enumerate(llvm::reverse(Ref.Subscripts)), [&](const auto &Dim) {
        return (Dimensions >> Dim.index() & 1) &&
               Dim.value().Value.any([&](const Atom *A) { return A->Kind == Atom::Index && A->Of == &L; });
    });
}

bool followsOwnership(const Kernel &Plan) {
    const Reference *Home = homeOf(Plan);
    // The rows of a flat array, as in `a[i * m + j]`, may end at the next owner, which no sweep allows.
    auto isNarrow = [&](const SubscriptPlan &S) {
        return (S.High - S.Low).constant() || (!Plan.Sweep && !S.Scale.constant());
    };
    return Home &&
           llvm::all_of(llvm::enumerate(llvm::reverse(Plan.Views[Plan.Homes[0]].Subscripts)),
                        [&](const auto &Dim) {
                            const SubscriptPlan &S = Dim.value();
                            return !(Home->Of->Hint.Distributed >> Dim.index() & 1) ||
                                   (!(S.Flags & HPF_ANY) && isNarrow(S) && (S.Level >= 0 || S.isExact()));
                        });
}

/// Roughly how many elements the statement loads and stores, with the functions that it calls.
static double accessesIn(const Kernel &Step, const Stmt *S, unsigned Depth = 0) {
    constexpr unsigned Deepest = 4;
    constexpr double UsualTrips = 8;
    if (!S || Step.Omitted.count(S))
        return 0;
    double Sum = accessedBy(S) && !variableOf(accessedBy(S)) ? 1 : 0;
    for (const Stmt *Part : evaluatedChildren(S))
        Sum += accessesIn(Step, Part, Depth);
    if (const FunctionDecl *Callee = Depth < Deepest ? definitionCalledBy(S) : nullptr)
        Sum += accessesIn(Step, Callee->getBody(), Depth + 1);
    if (!isLoop(S))
        return Sum;
    const Unit &U = Step.N->U;
    const Header Head = countedLoop(U, S).Head;
    const std::optional<int64_t> First = Head.Index ? constantOf(Head.First, U.Context) : std::nullopt,
                                 Bound = Head.Index ? constantOf(Head.Bound, U.Context) : std::nullopt;
    return Sum * (First && Bound ? std::abs(static_cast<double>(*Bound) - static_cast<double>(*First))
                                 : UsualTrips);
}

static int weightOf(const Kernel &Step, const Loop &Innermost) {
    constexpr double InStencil = 8, Heaviest = 4096;
    return static_cast<int>(
        std::clamp(accessesIn(Step, Innermost.For->getBody()) / InStencil, 1.0, Heaviest));
}

namespace {
class SweepPlanner {
public:
    SweepPlanner(const Prover &Prove, const Kernel &Step, const std::vector<Dependence> &DependenceList)
        : Prove(Prove), N(Prove.N), U(N.U), Step(Step), DependenceList(DependenceList) {}

    Kernel Plan;
    SweepPlan Sweep;

    /// Returns the obstacle.
    std::string run() {
        if (const Dependence *M = unevenAlong(N.outermost()))
            return U.quote(M->Writer->Source) +
                   (M->Writer == M->Other ? " may be stored by several iterations"
                                          : " and " + U.quote(M->Other->Source) +
                                                " may be one element, and not at a constant distance");
        if (!hasUnitSteps(N.outermost()))
            return "its iterations depend on each other, and its step is not 1 or -1";
        for (const Access &A : N.Accesses)
            if (A.Store && !A.Place.IsPrivate && !A.Hint.Mapped && Step.includes(A.Source))
                return "its iterations depend on each other, and " + U.quote(A.Source) + " is not mapped";
        StepRequest Request;
        Request.Omitted = Step.Omitted;
        Request.Swept = possibleDepth();
        Plan = planStep(Prove, Request);
        if (!homeOf(Plan) || (Plan.Flags & ~HPF_USES_VIEWS) || !Plan.Irregular.empty() || !isRegular())
            return "its iterations depend on each other, and its subscripts are not all known before it";

        for (const Dependence &M : DependenceList)
            if (Distance D = distanceOf(M); D != Distance(D.size()))
                Sweep.Distances.insert(std::max(D, negated(D)));
        Sweep.Order.resize(Plan.Levels.size());
        std::iota(Sweep.Order.begin(), Sweep.Order.end(), 0);
        Sweep.Weight = weightOf(Step, innermost());
        shareWindows();
        if (mayReorder()) {
            if (!innermost().HasInnerLoop)
                interchange();
            interleave();
        }
        Sweep.MayVectorize = !isRecurrence(Sweep.Order.back()) && N.Carried.empty() &&
                             !(Sweep.isInterchanged() && assignsEarly());
        return "";
    }

private:
    static bool hasUnitSteps(const Loop &L) {
        return L.Head.Index && L.direction() != 0 && L.Step == L.direction();
    }

    static Distance negated(Distance D) {
        for (int64_t &Trips : D)
            Trips = -Trips;
        return D;
    }

    const Loop &innermost() const { return *Plan.Levels.back().L; }

    const Dependence *unevenAlong(const Loop &L) const {
        auto Found = llvm::find_if(DependenceList, [&](const Dependence &M) { return !M.distanceAlong(L); });
        return Found == DependenceList.end() ? nullptr : &*Found;
    }

    bool mayBeLevel(const Loop &L) const {
        std::set<const VarDecl *> Seen;
        return hasUnitSteps(L) && L.isRectangular() && !L.IsLeftEarly && !L.Head.DoesMore &&
               U.Context.getIntWidth(L.Head.Index->getType()) >= 32 && Prove.hasPrivateScalars(L) &&
               !unevenAlong(L) && llvm::none_of(N.Accesses, [&](const Access &A) {
                   return A.Store && A.Place.IsPrivate && A.In->isWithin(&L) &&

                          Seen.insert(A.Place.Object).second && !isScratchOf(N, A, L);
               });
    }

    size_t possibleDepth() const {
        const Loop *Last = &N.outermost();
        while (N.Carried.empty()) {
            std::vector<const Stmt *> Body = statementsOf(Step, Last->For->getBody());
            const Loop *Inner = Body.empty() ? nullptr : N.loopAt(Body.back());
            if (!Inner || !mayBeLevel(*Inner))
                break;
            Last = Inner;
        }
        return Last->Depth + 1;
    }

    /// The runtime runs a sweep only if it is one box, which no subscript that wraps or is clamped cuts.
    bool isRegular() const {
        return llvm::all_of(Plan.Views, [](const View &V) {
            return llvm::all_of(V.Subscripts, [](const SubscriptPlan &S) {
                return !(S.Flags & (HPF_MODULO | HPF_SELECT)) || S.Level < 0;
            });
        });
    }

    Distance distanceOf(const Dependence &M) const {
        Distance D;
        for (const Level &L : Plan.Levels)
            D.push_back(M.distanceAlong(*L.L).value_or(0));
        return D;
    }

    void shareWindows() {
        auto areAlike = [](const SubscriptPlan &X, const SubscriptPlan &Y) {
            return X.Flags == Y.Flags && !(X.Flags & ~HPF_UNIT) && X.Level == Y.Level && X.Scale == Y.Scale &&
                   X.Stars == Y.Stars && X.Stride == Y.Stride && (X.High - Y.High).constant() &&
                   (X.Low - Y.Low).constant();
        };
        for (View &Own : Plan.Views) {
            auto Written = llvm::find_if(Plan.Views, [&](const View &Other) {
                return (Other.Flags & HPF_WRITES) && Other.Base == Own.Base && Other.Rows == Own.Rows &&
                       std::equal(Own.Subscripts.begin(), Own.Subscripts.end(), Other.Subscripts.begin(),
                                  Other.Subscripts.end(), areAlike);
            });
            if (Own.isAccessed() && Written != Plan.Views.end() && &*Written != &Own)
                Own.SharesWindow = Written - Plan.Views.begin();
        }
    }

    /// Whether iterations that differ in this level alone depend on each other.
    bool isRecurrence(unsigned Number) const {
        return llvm::any_of(Sweep.Distances, [&](Distance D) {
            D[Number] = 0;
            return D == Distance(D.size());
        });
    }

    /// What precedes an inner level is then repeated for each of its iterations.
    bool mayReorder() const {
        auto staysInside = [&](const Stmt *S, const Loop *In) {
            return In->isWithin(&innermost()) || !Step.includes(S);
        };
        return Plan.Levels.size() > 1 && Plan.LastValues.empty() &&
               llvm::all_of(N.Calls, [&](const CallUse &Use) { return staysInside(Use.Call, Use.In); }) &&
               llvm::all_of(N.Loops, [&](const Loop &L) {
                   return Plan.levelOf(&L) >= 0 || staysInside(L.Statement, &L);
               });
    }

    bool assignsEarly() const {
        return llvm::any_of(N.ScalarStores, [&](const ScalarStore &S) {
            return S.In != &innermost() && Step.includes(S.Store) && !N.loopAt(U.parentOf(S.Store));
        });
    }

    /// The level that runs along the rows of the home goes inside the others.
    void interchange() {
        auto AlongRows = Sweep.Order.end();
        for (unsigned Bit = 0; Bit < MaxRank && AlongRows == Sweep.Order.end(); ++Bit)
            AlongRows = llvm::find_if(Sweep.Order, [&](unsigned K) {
                return movesAlong(*homeOf(Plan), *Plan.Levels[K].L, 1U << Bit);
            });
        if (AlongRows != Sweep.Order.end() && llvm::all_of(Sweep.Distances, [](const Distance &D) {
                return *std::min_element(D.begin(), D.end()) >= 0;
            }))
            std::rotate(AlongRows, std::next(AlongRows), Sweep.Order.end());
    }

    void interleave() {
        constexpr int64_t FewTrips = 16, LongestLag = 8, Heaviest = 16;
        unsigned Row = Sweep.Order.end()[-2], Column = Sweep.Order.back();
        const Loop &Inner = *Plan.Levels[Column].L;
        int64_t Slope = 0;
        for (const Distance &D : Sweep.Distances)
            if (D[Row] > 0)
                Slope = std::max(Slope, (D[Row] - 1 - D[Column]) / D[Row]);
        if (!isRecurrence(Column) || Slope >= LongestLag ||
            std::abs((Inner.Bound - Inner.First).constant().value_or(FewTrips)) < FewTrips)
            return;
        // The processor sees no further than from the end of a long iteration into the next.
        if (Sweep.Weight > Heaviest || innermost().HasInnerLoop) {
            Sweep.Rows = 2;
            Sweep.Lag = static_cast<int>(Slope) + 1;
            return;
        }
        // More rows would need more registers than there are, and could crowd into one set of the cache.
        Sweep.Rows = 4;
        Sweep.Lag = static_cast<int>(Slope) + 2;
        for (const Dependence &M : DependenceList)
            if (isForwardable(M, Column))
                forward(M);
    }

    bool isForwardable(const Dependence &M, unsigned Column) const {
        const Access &Writer = *M.Writer, &Reader = *M.Other;
        Distance Next(Plan.Levels.size());
        Next[Column] = 1;
        auto isPredictable = [&](const Subscript &X, const Subscript &Y) {
            return (Y.Value - X.Value).constant() && !X.Value.any([](const Atom *A) {
                return A->Kind != Atom::Index && !Poly(A).isInvariant();
            });
        };
        auto isFixed = [](const Selector &X, const Selector &Y) {
            return X.Member == Y.Member && X.Index == Y.Index && X.Index.isInvariant();
        };
        const Address &One = M.One.Place, &Two = M.Two.Place;
        return distanceOf(M) == Next && !Reader.Store && &Reader < &Writer && !Writer.IsConditional &&
               isa<BinaryOperator>(Writer.Store) && Writer.Source->getType()->isBuiltinType() &&
               !Writer.Source->refersToBitField() &&
               U.Context.hasSameUnqualifiedType(Writer.Source->getType(), Reader.Source->getType()) &&
               One.Subscripts.size() ==
                   Plan.Levels.size() +
                       llvm::count_if(
                           One.Subscripts, [](const Subscript &S) { return S.Value.isInvariant(); }) &&
               std::equal(One.Subscripts.begin(), One.Subscripts.end(), Two.Subscripts.begin(),
                          isPredictable) &&
               std::equal(One.Path.begin(), One.Path.end(), Two.Path.begin(), Two.Path.end(), isFixed) &&
               llvm::count_if(
                   DependenceList, [&](const Dependence &Any) { return Any.Other == &Reader; }) == 1;
    }

    void forward(const Dependence &M) {
        if (Sweep.Forwards.empty() || Sweep.Forwards.back().Writer != M.Writer)
            Sweep.Forwards.push_back({M.Writer, {}});
        Sweep.Forwards.back().Readers.push_back(M.Other);
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    const Kernel &Step;
    const std::vector<Dependence> &DependenceList;
};

} // namespace

std::optional<Kernel> planSweep(const Prover &Prove, const Kernel &Step,
                                const std::vector<Dependence> &DependenceList, bool MayRemap,
                                std::string &Obstacle) {
    SweepPlanner Planner(Prove, Step, DependenceList);
    Obstacle = Planner.run();
    if (!Obstacle.empty())
        return std::nullopt;
    Planner.Sweep.MayRemap = MayRemap;
    Planner.Plan.Sweep = std::make_shared<SweepPlan>(std::move(Planner.Sweep));
    return std::move(Planner.Plan);
}

} // namespace hpf
