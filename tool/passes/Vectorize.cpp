// Chooses the loops that the compiler is told to vectorize.
#include "dependence/Overlaps.h"
#include "passes/Doubts.h"
#include "passes/Innermost.h"
#include "passes/Order.h"
#include "passes/Views.h"
#include "source/OwnOpenMP.h"

using namespace clang;

namespace hpf {
/// The first and the last value of each subscript of a scatter's update; empty if they are not known before
/// the nest. Elsewhere each update tests whether its element is in the thread's dense copy. For a vectorized
/// loop, the copy is first made to cover these bounds.
static std::vector<std::pair<Poly, Poly>> boundsOf(const Nest &N, const Reduction &R, const Access &Update) {
    const Address &Place = Update.Place;
    if (!(Place.Base == Root{R.Item}) || Place.Tables || !Place.Path.empty() ||
        Place.Subscripts.size() != rankOf(Place.Base, false))
        return {};
    std::vector<std::pair<Poly, Poly>> Bounds;
    for (const Subscript &S : Place.Subscripts) {
        const std::optional<Poly> Low = extreme(N, S.Value, false), High = extreme(N, S.Value, true);
        if (!Low || !High || !isAvailableEarly(N, Update, *Low) || !isAvailableEarly(N, Update, *High))
            return {};
        Bounds.emplace_back(*Low, *High);
    }
    return Bounds;
}

namespace {

class Vectorizer {
public:
    Vectorizer(const Prover &Prove, Kernel &Plan, Node &Innermost)
        : Prove(Prove), N(Prove.N), U(N.U), Plan(Plan), Innermost(Innermost), L(*N.loopAt(Innermost.Source)),
          Running(Plan.Sweep && Plan.levelOf(&L) >= 0 ? *Plan.Levels[Plan.Sweep->Order.back()].L
                                                      : *Innermost.Of) {}

    void run(llvm::function_ref<bool(const Access &, const Access &)> IsExcused) {
        if (!hasPlainHeader() || hasPeriod(Plan, Innermost) || !hasPlainBody() ||
            !addReductions(N.Reductions))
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
        } else if (Plan.levelOf(&L) < 0 && !Prove.isIndependent(L, Guards, false, IsExcused)) {
            return;
        }
        if (!addPrivates() || mayLose())
            return;
        Plan.Guards = Guards;
        Innermost.Simd = Result;
        for (RootPlan &Root : Plan.Roots)
            for (const Access *A : Root.Scatter ? updatesOf(*Root.Scatter) : std::vector<const Access *>())
                if (A->Store)
                    Root.Bounds.push_back(boundsOf(N, *Root.Scatter, *A));
        noteVectorRoots(Plan, L.For);
        Plan.Transformed.emplace_back(&Running, "is marked for vectorization");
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
        if (!L.Head.Index || L.IsLeftEarly || N.HasLabels || isShort(L))
            return false;
        if (Plan.levelOf(&L) >= 0 && Plan.Schedule != Kernel::InOrder)
            return !Plan.Sweep || Plan.Sweep->MayVectorize;
        // The program's own pragma, if there is one, has the say.
        unsigned First = U.Log.position(L.For->getForLoc());
        return L.Head.FitsOpenMP && L.Step.constant() && L.Step.constantTerm() * L.direction() > 0 &&
               !isReadAfter(L.Head.Index) && !llvm::is_contained(Plan.LastValues, L.Head.Index) &&
               !holdsActivePragma(U.Log, {First - 1, First + 1}) && !mentions(L.Head.First, L.Head.Index);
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
            bool InView = A.Hint.Mapped && !llvm::is_contained(Plan.Irregular, &A);
            if (U.Opts.Model.Processes && !InView &&
                (A.Hint.Mapped || (A.Store && !A.Place.IsPrivate && !Plan.BulkStores.count(A.Store))))
                return false;
            bool Claimed = L.Mark || !L.Parent || Plan.levelOf(&L) >= 0;
            if (A.Place.IsPrivate &&
                (A.Escapes ||
                 (A.Store && (Claimed || (A.Place.Object && U.isDeclaredWithin(A.Place.Object, L.For))))))
                return false;
        }
        return !anyPart(L.For->getBody(),
                        [](const Stmt *S) { return isa<AsmStmt, AtomicExpr, SwitchStmt>(S); });
    }

    /// The pragma overrules the compiler's costs, so it must not ask for lanes that are filled one by one.
    /// Scattered stores and gathers are slow, but a sum gains more than that.
    bool mayLose() const {
        const bool Reduces = llvm::any_of(Result.Reductions,
                                          [](const Reduction &R) { return R.Storage == Reduction::Scalar; });
        return !loadsToHoist(Plan, Innermost, Result) ||
               (!Reduces && llvm::any_of(N.Accesses, [&](const Access &A) {
                   return isInside(A.Source) &&
                          (isGathered(A) || (A.Store && !Plan.Sweep && jumps(A, Running)));
               }));
    }

    bool isGathered(const Access &A) const {
        return !A.Place.IsPrivate && llvm::any_of(A.Place.Subscripts, [&](const Subscript &S) {
            return S.Value.any(
                [&](const Atom *Part) { return Part->Kind == Atom::Opaque && Part->Of == &L; });
        });
    }

    std::vector<const Access *> updatesOf(const Reduction &R) const {
        std::vector<const Access *> Updates;
        for (const Access &A : N.Updates)
            if (llvm::is_contained(R.Uses, A.Source) && U.isWithin(A.Source, L.For))
                Updates.push_back(&A);
        return Updates;
    }

    /// Whether the loop walks along the scatter's rows, within known bounds, and no two iterations share an
    /// element.
    bool isVectorizableScatter(const Reduction &R) const {
        if (R.Storage != Reduction::Scatter || isReproducibleSum(U, R) || Plan.Inspected || Plan.Sweep)
            return false;
        const std::vector<const Access *> Updates = updatesOf(R);
        return !Updates.empty() && llvm::all_of(Updates, [&](const Access *A) {
            if (A->In != &L || boundsOf(N, R, *A).empty())
                return false;
            const ArrayRef<Subscript> Subscripts = A->Place.Subscripts;
            return L.Step == 1 && !(Subscripts.back().Value - L.Index).dependsOn(&L) &&
                   llvm::none_of(Subscripts.drop_back(),
                                 [&](const Subscript &S) { return S.Value.dependsOn(&L); }) &&
                   llvm::none_of(Updates, [&](const Access *B) { return Prove.Test.mayConflict(*A, *B, L); });
        });
    }

    bool addReductions(const std::vector<Reduction> &Reductions) {
        for (const Reduction &R : Reductions) {
            if (llvm::none_of(R.Uses, [&](const Expr *Use) { return isInside(Use); }))
                continue;
            if (isVectorizableScatter(R)) {
                Result.UpdatesScatter = true;
                Result.Reductions.push_back(R);
                continue;
            }
            if (R.Storage != Reduction::Scalar || R.isLogical() || tracksOrder(N, R) ||
                !R.Picks.Foreign.isNull() || !R.hasPlainType() || isReproducibleSum(U, R))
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
    Kernel &Plan;
    Node &Innermost;
    const Loop &L;
    const Loop &Running; ///< The loop whose header has come to stand around the statements of `L`.
    Clauses Result;
};

} // namespace

bool isSquareRoot(const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call && Call->getNumArgs() == 1 &&
           llvm::is_contained({"sqrt", "sqrtf"}, libraryName(Call->getDirectCallee()));
}

void noteVectorRoots(Kernel &Plan, const Stmt *Within) {
    forEachPart(Within, [&](const Stmt *S) {
        if (Plan.N->U.Opts.Transform && isSquareRoot(S) && !S->getBeginLoc().isMacroID())
            Plan.VectorRoots.insert(cast<CallExpr>(S));
    });
}

void vectorizeLoop(const Prover &Prove, Kernel &Plan, Node &Innermost,
                   llvm::function_ref<bool(const Access &, const Access &)> IsExcused) {
    Vectorizer(Prove, Plan, Innermost).run(IsExcused);
}

void vectorize(const Prover &Prove, Kernel &Plan) {
    if (Plan.RunsAsWritten || !Plan.hasCountedBody())
        return;
    Plan.Body.rewrite([&](Node &N) {
        if (N.Kind == Node::For && !Prove.N.loopAt(N.Source)->HasInnerLoop)
            vectorizeLoop(Prove, Plan, N);
    });
}

} // namespace hpf
