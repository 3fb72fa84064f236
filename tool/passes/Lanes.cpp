#include "passes/Lanes.h"
#include "analysis/Reproducible.h"
#include "passes/Order.h"
#include "passes/Planner.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {
namespace {

constexpr int VectorLanes = LanePlan::Vector, JammedLanes = 4;

bool isRoot(const CallExpr *Call) {
    return llvm::is_contained({"sqrt", "sqrtf"}, libraryName(Call->getDirectCallee())) &&
           Call->getNumArgs() == 1;
}

class LanePlanner {
public:
    LanePlanner(const Prover &Prove, LoopPlan &Plan, const Loop &Outer)
        : Prove(Prove), N(Prove.N), U(N.U), Plan(Plan), Outer(Outer) {}

    void run() {
        Result.Statements = statementsOf(Plan, Outer.For->getBody());
        // A compound literal would end with the block of one statement.
        if (definesMacros() ||
            anyPart(Outer.For, [](const Stmt *S) { return isa<CompoundLiteralExpr>(S); }) || !findVariables())
            return;
        for (const Stmt *S : Result.Statements) {
            const Loop *Inner = isa<ForStmt>(S) ? N.loopAt(S) : nullptr;
            if (Inner && isAlikeInLanes(*Inner) &&
                (Plan.Jams.count(Inner->For) ? addJammed(*Inner) : addVector(*Inner)))
                continue;
            if (leavesIteration(S))
                return;
        }
        std::vector<Guard> Guards = Plan.Guards;
        if (Result.Loops.empty() ||
            (Plan.levelOf(&Outer) < 0 && !(hasPlainHeader() && Prove.isIndependent(Outer, Guards))))
            return;
        Plan.Guards = Guards;
        Plan.Lanes[Outer.For] = std::make_shared<LanePlan>(Result);
    }

private:
    /// Statements are printed out of their order.
    bool definesMacros() const {
        return holdsLine(U.Log, U.Log.range(Outer.For->getSourceRange()), {"define", "undef", "include"});
    }

    bool isDead(const Loop &L) const {
        return L.Head.DeclaresIndex || !N.P.Live.isReadAfter(N.Mark.Function, L.For, L.Head.Index);
    }

    bool hasPlainHeader() const {
        return Outer.Head.FitsOpenMP && !Outer.Head.DoesMore && Outer.Step == 1 && Outer.direction() > 0 &&
               !mentions(Outer.Head.First, Outer.Head.Index) && isDead(Outer) &&
               llvm::all_of(Result.Variables, [&](const VarDecl *Variable) {
                   return U.isDeclaredWithin(Variable, Outer.For) ||
                          !N.P.Live.isReadAfter(N.Mark.Function, Outer.For, Variable);
               });
    }

    static bool leavesIteration(const Stmt *S) {
        return isa<ContinueStmt>(S) || (!isLoop(S) && llvm::any_of(evaluatedChildren(S), leavesIteration));
    }

    bool addVariable(const Decl *D) {
        const auto *Variable = dyn_cast<VarDecl>(D);
        if (!Variable || !Variable->hasLocalStorage() || !Variable->getType()->isScalarType() ||
            Variable->getType()->isVariablyModifiedType() || Variable->getType().isVolatileQualified() ||
            Variable->getType()->isEnumeralType() || Variable->hasAttrs() ||
            StringRef(Variable->getType().getAsString()).contains('(') ||
            N.P.Live.addressTaken(N.Mark.Function, nullptr, Variable, true))
            return false;
        auto Same = llvm::find_if(Result.Variables,
                                  [&](const VarDecl *V) { return V->getName() == Variable->getName(); });
        if (Same != Result.Variables.end())
            return *Same == Variable;
        Result.Variables.push_back(Variable);
        // Lanes declare their variables inside the loops that they share, where they would hide an index.
        return Variable != Outer.Head.Index && llvm::none_of(N.Loops, [&](const Loop &L) {
                   return L.Head.Index && L.Head.Index != Variable && L.isWithin(&Outer) &&
                          L.Head.Index->getName() == Variable->getName();
               });
    }

    bool setsIndex(const ScalarStore &S) const {
        return llvm::any_of(N.Loops, [&](const Loop &L) {
            return L.Head.Index == S.Variable &&
                   (U.isWithin(S.Store, L.For->getInit()) || U.isWithin(S.Store, L.For->getInc()));
        });
    }

    bool findVariables() {
        for (const Stmt *S : Result.Statements)
            if (isa<DeclStmt>(S) &&
                !llvm::all_of(cast<DeclStmt>(S)->decls(), [&](const Decl *D) { return addVariable(D); }))
                return false;
        for (const ScalarStore &S : N.ScalarStores)
            if (S.In->isWithin(&Outer) && !U.isDeclaredWithin(S.Variable, Outer.For) &&
                !N.isReduced(S.Variable) && !setsIndex(S) && !addVariable(S.Variable))
                return false;
        // The index of an inner loop may carry a value to a later statement, and a private array anything.
        return llvm::all_of(N.Loops,
                            [&](const Loop &L) {
                                return &L == &Outer || !L.isWithin(&Outer) ||
                                       (L.Head.Index && !L.Head.DoesMore && isDead(L));
                            }) &&
               llvm::none_of(N.Accesses, [&](const Access &A) {
                   return A.Place.IsPrivate && (A.Store || A.Escapes) && A.In->isWithin(&Outer);
               });
    }

    bool namesLane(const Stmt *S) const {
        return mentions(S, Outer.Head.Index) ||
               llvm::any_of(Result.Variables, [&](const VarDecl *V) { return mentions(S, V); });
    }

    bool isAlikeInLanes(const Loop &L) const {
        return L.Head.Index && !L.IsLeftEarly && !L.First.dependsOn(&Outer) && !L.Bound.dependsOn(&Outer) &&
               L.Step.constant() && !mentions(L.Head.First, L.Head.Index) && !namesLane(L.For->getInit()) &&
               !namesLane(L.For->getCond()) && !namesLane(L.For->getInc());
    }

    static bool moves(const Access &A, const Loop &L) {
        auto depends = [&](const auto &Item) { return Item.dependsOn(&L); };
        return !A.Place.Base || A.Place.Subscripts.empty() ||
               llvm::any_of(A.Place.Subscripts, [&](const Subscript &S) { return depends(S.Value); }) ||
               llvm::any_of(A.Place.Path, [&](const Selector &S) { return depends(S.Index); });
    }

    bool isConsecutive(const Access &A) const {
        if (!A.Place.Base || A.Place.Subscripts.empty() || !A.Place.Path.empty())
            return false;
        ArrayRef<Subscript> Values = A.Place.Subscripts;
        return !(Values.back().Value - Outer.Index).dependsOn(&Outer) &&
               llvm::none_of(Values.drop_back(),
                             [&](const Subscript &S) { return S.Value.dependsOn(&Outer); });
    }

    bool addJammed(const Loop &L) {
        const Loop &Inner = *Plan.Jams.at(L.For).Inner;
        if (!isAlikeInLanes(Inner) || llvm::none_of(N.Accesses, [&](const Access &A) {
                return A.In == &Inner && moves(A, Inner) && !moves(A, Outer);
            }))
            return false;
        // The lanes' stores wait until all have loaded, which the loop's independence allows.
        Result.Count = JammedLanes;
        Result.Loops[L.For] = {&L, {}};
        return true;
    }

    bool canHoist(const Access &A, const Loop &L) const {
        return A.Source->getType()->isArithmeticType() && !A.Source->refersToBitField() &&
               llvm::none_of(N.Accesses,
                             [&](const Access &Other) { return Other.Store && Other.In == &L; }) &&
               !anyPart(A.Source, [&](const Stmt *S) {
                   const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
                   return Variable && (U.isDeclaredWithin(Variable, L.For) || changes(L.For, Variable));
               });
    }

    bool addVector(const Loop &L) {
        auto hinders = [&](const Stmt *S) {
            const auto *Call = dyn_cast<CallExpr>(S);
            if (Call)
                return !isRoot(Call) &&
                       !llvm::is_contained({"fabs", "fabsf"}, libraryName(Call->getDirectCallee()));
            return !isa<Expr, DeclStmt, CompoundStmt, NullStmt>(S) || isa<StmtExpr, AtomicExpr>(S) ||
                   llvm::any_of(N.Reductions,
                                [&](const Reduction &R) { return llvm::is_contained(R.Uses, S); });
        };
        if (Plan.Simd.count(L.For) ||
            std::abs((L.Bound - L.First).constant().value_or(VectorLanes)) < VectorLanes ||
            anyPart(L.For->getBody(), hinders))
            return false;
        LanePlan::Shared Together{&L, {}};
        int Count = VectorLanes;
        for (const Access &A : N.Accesses) {
            if (!U.isWithin(A.Source, L.For->getBody()))
                continue;
            bool IsDirect =
                !U.Opts.Model.Processes || (A.Hint.Mapped ? !llvm::is_contained(Plan.Loose, &A) : !A.Store);
            if (!IsDirect || A.IsConditional || A.Source->getType().isVolatileQualified())
                return false;
            if (moves(A, Outer) && !moves(A, L) && canHoist(A, L))
                Together.Hoisted.push_back(A.Source);
            else if (moves(A, Outer) ? !isConsecutive(A) : A.Store != nullptr)
                return false;
            else if (moves(A, Outer))
                Count = LanePlan::Wide;
        }
        if (Result.Count != JammedLanes)
            Result.Count = std::max(Result.Count, Count);
        Result.Loops[L.For] = Together;
        return true;
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    LoopPlan &Plan;
    const Loop &Outer;
    LanePlan Result;
};

} // namespace

void planLanes(const Prover &Prove, LoopPlan &Plan) {
    const Nest &N = Prove.N;
    auto isOrdered = [&](const Reduction &R) {
        return R.Storage != Reduction::Scalar || tracksOrder(N, R) || isReproducibleSum(N.U, R);
    };
    if ((Plan.Flags & ~rt::HPF_USES_VIEWS) || N.isForall() || N.HasLabels || !N.Carried.empty() ||
        !Plan.LastValues.empty() || llvm::any_of(N.Reductions, isOrdered) ||
        llvm::any_of(N.Calls, [](const CallUse &Use) { return !Use.Does.isPure() || Use.Does.MayStop; }))
        return;
    for (const Loop &L : llvm::reverse(N.Loops)) {
        int Number = Plan.levelOf(&L);
        bool IsFree = Number < 0 ||
                      (static_cast<size_t>(Number) + 1 == Plan.Levels.size() && !Plan.Levels[Number].Hull);
        if (IsFree && L.For && L.Head.Index && L.HasInnerLoop && !L.IsLeftEarly && !Plan.Jams.count(L.For) &&
            llvm::none_of(Plan.Lanes, [&](const auto &Inner) { return N.U.isWithin(Inner.first, L.For); }))
            LanePlanner(Prove, Plan, L).run();
    }
}

bool isVectorRoot(const LoopPlan &Plan, const CallExpr *Call) {
    const Unit &U = Plan.N->U;
    auto holds = [&](const auto &Entry) { return U.isWithin(Call, Entry.first); };
    return U.Opts.Transform && isRoot(Call) && !Call->getBeginLoc().isMacroID() &&
           (llvm::any_of(Plan.Simd, holds) || llvm::any_of(Plan.Lanes, holds));
}

} // namespace hpf
