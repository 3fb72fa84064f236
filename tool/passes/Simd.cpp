// Chooses the loops that the compiler is told to vectorize.
#include "analysis/Reproducible.h"
#include "passes/DenseCopies.h"
#include "passes/Doubts.h"
#include "passes/Order.h"
#include "passes/Planner.h"
#include "passes/Strides.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {
namespace {

class SimdPlanner {
public:
    SimdPlanner(const Prover &Prove, LoopPlan &Plan, const Loop &L, bool IsSweep)
        : Prove(Prove), N(Prove.N), U(N.U), Plan(Plan), L(L), IsSweep(IsSweep) {}

    void run() {
        if (!hasPlainHeader() || !hasPlainBody() || !addReductions(N.Reductions))
            return;
        std::vector<Guard> Guards = Plan.Guards;
        if (L.Parent && !N.isForall() && isVouchedFor(Prove, L)) {
            std::vector<Reduction> Own = findReductions(N.P, *L.Mark);
            llvm::erase_if(Own, [&](const Reduction &R) { return isReduced(R.Item); });
            // Nothing watches the values of these.
            auto needsOrder = [](const Reduction &R) {
                return !variableOf(R.Item) || R.Unordered || R.mindsOrder() ||
                       (R.isExtreme() && R.Element->isFloatingType());
            };
            if (llvm::any_of(Own, needsOrder) || !addReductions(Own))
                return;
        } else if (Plan.levelOf(&L) < 0 && !Prove.isIndependent(L, Guards)) {
            return;
        }
        if (!addPrivates() || mayLose())
            return;
        Plan.Guards = Guards;
        Plan.Simd[L.For] = Result;
    }

private:
    bool isInside(const Stmt *S) const { return U.isWithin(S, L.For) && Plan.includes(S); }
    bool isReadAfter(const VarDecl *Variable) const {
        return !U.isDeclaredWithin(Variable, L.For) &&
               N.P.Live.isReadAfter(N.Mark.Function, L.For, Variable) && (!N.New.count(Variable) || L.Parent);
    }
    bool isReduced(const Expr *Item) const {
        return llvm::any_of(Result.Reductions,
                            [&](const Reduction &R) { return sameExpression(R.Item, Item); });
    }

    bool hasPlainHeader() const {
        constexpr int64_t FewTrips = 8;
        if (!L.Head.Index || L.IsLeftEarly || N.HasLabels ||
            std::abs((L.Bound - L.First).constant().value_or(FewTrips)) < FewTrips)
            return false;
        if (Plan.levelOf(&L) >= 0)
            return true;
        // The program's own pragma, if there is one, has the say.
        unsigned First = U.Log.position(L.For->getForLoc());
        return L.Head.FitsOpenMP && L.Step.constant() && L.Step.constantTerm() * L.direction() > 0 &&
               !isReadAfter(L.Head.Index) && !llvm::is_contained(Plan.LastValues, L.Head.Index) &&
               !holdsLine(U.Log, {First - 1, First + 1}, {"pragma"}) && !mentions(L.Head.First, L.Head.Index);
    }

    /// No accessor, no call that does more than compute, and no memory that the lanes would share.
    bool hasPlainBody() const {
        for (const CallUse &Use : N.Calls)
            if (isInside(Use.Call) &&
                (!Use.Does.isPure() || Use.Does.MayStop || (Use.Does.ReadsMapped && U.Opts.Model.Processes)))
                return false;
        for (const Access &A : N.Accesses) {
            if (!isInside(A.Source))
                continue;
            bool InView = A.Hint.Mapped && !llvm::is_contained(Plan.Loose, &A);
            if (U.Opts.Model.Processes && !InView && (A.Hint.Mapped || (A.Store && !A.Place.IsPrivate)))
                return false;
            bool Claimed = L.Mark || !L.Parent;
            if (A.Place.IsPrivate &&
                (A.Escapes ||
                 (A.Store && (Claimed || (A.Place.Object && U.isDeclaredWithin(A.Place.Object, L.For))))))
                return false;
        }
        return !anyPart(L.For->getBody(),
                        [](const Stmt *S) { return isa<AsmStmt, AtomicExpr, SwitchStmt>(S); });
    }

    /// Whether the address takes a value from behind a pointer, as `grid->cells[i]` and `rows[i][j]` do.
    bool loadsAddress(const Access &A) const {
        const bool InView = llvm::any_of(Plan.Views, [&](const View &V) {
            return V.isAccessed() &&
                   llvm::any_of(V.References, [&](const Reference &R) { return R.Of == &A; });
        });
        return !InView && anyPart(A.Source, [&](const Stmt *S) {
            return loadedBy(S) && pointerOf(loadedBy(S)) && !mentions(S, L.Head.Index);
        });
    }

    /// The pragma overrules the compiler's costs, so it must not ask for lanes that are filled one by one.
    /// Compilers do that for an address whose loads they cannot move out of the loop: GCC beside a reduction,
    /// and Clang under a condition. Scattered stores and gathers are slow too, but a sum gains more than
    /// that.
    bool mayLose() const {
        const Loop &Running = runningInnermost(Plan, L);
        const bool Reduces = llvm::any_of(Result.Reductions,
                                          [](const Reduction &R) { return R.Storage == Reduction::Scalar; });
        return llvm::any_of(N.Accesses, [&](const Access &A) {
            if (!isInside(A.Source))
                return false;
            if ((Reduces || A.IsConditional) && loadsAddress(A))
                return true;
            return !Reduces && (isGathered(A) || (A.Store && !IsSweep && jumps(A, Running)));
        });
    }

    bool isGathered(const Access &A) const {
        return !A.Place.IsPrivate && llvm::any_of(A.Place.Subscripts, [&](const Subscript &S) {
            return S.Value.any(
                [&](const Atom *Part) { return Part->Kind == Atom::Opaque && Part->Of == &L; });
        });
    }

    bool addReductions(const std::vector<Reduction> &Reductions) {
        for (const Reduction &R : Reductions) {
            if (llvm::none_of(R.Uses, [&](const Expr *Use) { return isInside(Use); }))
                continue;
            if (isVectorizableScatter(Prove, R, L)) {
                Result.UpdatesScatter = true;
                Result.Reductions.push_back(R);
                continue;
            }
            if (R.Storage != Reduction::Scalar || R.isLogical() || tracksOrder(N, R) ||
                !R.Picks.Foreign.isNull() || R.Element->isBooleanType() || !R.Element->isBuiltinType() ||
                isReproducibleSum(U, R))
                return false;
            Result.Reductions.push_back(R);
        }
        return true;
    }

    bool addPrivates() {
        for (const ScalarStore &S : N.ScalarStores) {
            if (!S.In->isWithin(&L) || U.isDeclaredWithin(S.Variable, L.For) ||
                isReduced(storedBy(S.Store)) || llvm::is_contained(Result.Privates, S.Variable))
                continue;
            if (isReadAfter(S.Variable) || N.P.Live.readBeforeWritten(N.Mark.Function, L.For, S.Variable))
                return false;
            Result.Privates.push_back(S.Variable);
        }
        return true;
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    LoopPlan &Plan;
    const Loop &L;
    bool IsSweep;
    SimdPlan Result;
};

} // namespace

void planSimd(const Prover &Prove, LoopPlan &Plan, bool IsSweep) {
    for (const Loop &L : Prove.N.Loops)
        if (L.For && !L.HasInnerLoop && Plan.includes(L.For))
            SimdPlanner(Prove, Plan, L, IsSweep).run();
}

} // namespace hpf
