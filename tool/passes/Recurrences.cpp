// Splits the body of an independent loop around the recurrences in it, as in the column sweeps of ADI:
//
//     for (j ...) {                     for (j ...) g[0][j] = 0;
//         g[0][j] = 0;           -->    for (j ...) for (i ...) g[i][j] = f(g[i - 1][j]);    (a sweep)
//         for (i ...) g[i][j] = f(g[i - 1][j]);
//     }
//
// Each iteration of the outer loop still runs its statements in order. Only scalars could tell.
#include "analysis/Rules.h"
#include "analysis/Unmarked.h"
#include "passes/Planner.h"
#include "passes/Sweeps.h"
#include <llvm/ADT/Sequence.h>

using namespace clang;

namespace hpf {
namespace {

/// A loop, or the statements between two loops.
using Group = std::vector<const Stmt *>;

class Splitter {
public:
    explicit Splitter(const Prover &Prove) : Prove(Prove), N(Prove.N), U(N.U), For(N.Mark.Loop) {
        Whole.N = &N;
        Body = statementsOf(Whole, For->getBody());
        for (const Stmt *S : Body) {
            if (isRepeatable(S))
                continue;
            if (Groups.empty() || isa<ForStmt>(S) || isa<ForStmt>(Groups.back().front()))
                Groups.emplace_back();
            Groups.back().push_back(S);
        }
    }

    std::optional<Version> run(Assumptions Assumed) {
        if (!N.outermost().HasInnerLoop || !N.Reductions.empty() || N.isForall() ||
            !obstacleToReordering(N).empty() || (Groups.size() > 1 && !areSeparate()))
            return std::nullopt;
        std::vector<Kernel> Steps;
        for (const Group &G : Groups) {
            Kernel Step = Whole;
            bool IsPast = false;
            for (const Stmt *S : Body) {
                if (!llvm::is_contained(G, S) && (IsPast || !isRepeatable(S)))
                    Step.Omitted.insert(S);
                IsPast |= S == G.back();
            }
            std::optional<Kernel> Swept = isa<ForStmt>(G.front()) ? sweep(Step, Assumed) : std::nullopt;
            StepRequest Request;
            Request.Omitted = Step.Omitted;
            Steps.push_back(Swept ? std::move(*Swept) : planStep(Prove, Request));
        }
        if (llvm::none_of(Steps, [](const Kernel &Step) { return Step.Sweep != nullptr; }))
            return std::nullopt;
        return provisional(std::move(Steps), std::move(Assumed));
    }

private:
    bool isFixedPointer(const Expr *Lvalue) const {
        return Lvalue->getType()->isPointerType() && llvm::none_of(N.Accesses, [](const Access &A) {
                   return A.Store && holdsPointer(A.Source->getType());
               });
    }

    /// A declaration that every pass can make anew.
    bool isRepeatable(const Stmt *S) const {
        auto isScalar = [](const VarDecl *V) { return V->hasLocalStorage() && V->getType()->isScalarType(); };
        auto hinders = [&](const Stmt *Part) {
            const VarDecl *Variable = variableAt(Part);
            return storedBy(Part) || isa<CallExpr, StmtExpr, CompoundLiteralExpr>(Part) ||
                   (loadedBy(Part) && !variableOf(loadedBy(Part)) && !isFixedPointer(loadedBy(Part))) ||
                   (Variable &&
                    (changes(For->getBody(), Variable) ||
                     (U.isDeclaredWithin(Variable, For->getBody()) && U.declarationOf(Variable) != S &&
                      !isRepeatable(U.declarationOf(Variable)))));
        };
        return isa<DeclStmt>(S) && llvm::all_of(variablesDeclaredBy(S), isScalar) && !anyPart(S, hinders);
    }

    bool isInside(const Stmt *S, const Group &G) const {
        return llvm::any_of(G, [&](const Stmt *Member) { return U.isWithin(S, Member); });
    }

    /// Whether the group may read a value of the variable from before it.
    bool needs(const Group &G, const VarDecl *Variable) const {
        const auto *Inner = dyn_cast<ForStmt>(G.front());
        if (!Inner)
            return llvm::any_of(G, [&](const Stmt *S) { return mentions(S, Variable); });
        if (const Header &Head = N.loopAt(Inner)->Head; Head.Index == Variable && !Head.DoesMore)
            return mentions(Head.First, Variable);
        return mentions(Inner->getInit(), Variable) || mentions(Inner->getCond(), Variable) ||
               mentions(Inner->getInc(), Variable) ||
               N.P.Live.readBeforeWritten(N.Mark.Function, Inner, Variable);
    }

    /// Whether nothing but shared memory leads from one group to another.
    bool areSeparate() const {
        if (const Header &Head = N.outermost().Head; mentions(Head.First, Head.Index))
            return false;
        auto leaks = [&](const Stmt *S, const Group &G) {
            if (jumpTarget(U, S) == For)
                return true;
            const VarDecl *Variable = variableAt(S);
            if (Variable && U.isDeclaredWithin(Variable, For->getBody()) &&
                !isInside(U.declarationOf(Variable), G) && !isRepeatable(U.declarationOf(Variable)))
                return true;
            Variable = variableOf(storedBy(S));
            if (!Variable || isInside(U.declarationOf(Variable), G))
                return false;
            return (!U.isDeclaredWithin(Variable, For) && !N.New.count(Variable) &&
                    N.P.Live.isReadAfter(N.Mark.Function, For, Variable)) ||
                   llvm::any_of(Groups,
                                [&](const Group &Other) { return &Other != &G && needs(Other, Variable); });
        };
        for (const Group &G : Groups) {
            for (const Stmt *Member : G)
                if (anyPart(Member, [&](const Stmt *S) { return leaks(S, G); }))
                    return false;
            for (const Access &A : N.Accesses)
                if (isInside(A.Source, G) &&
                    (!(A.Place.Base || A.Place.Object) ||
                     (A.Place.IsPrivate && !isInside(U.declarationOf(A.Place.Object), G))))
                    return false;
        }
        return true;
    }

    /// None unless the loop is a long recurrence, and gains from an order other than the written one.
    std::optional<Kernel> sweep(const Kernel &Step, Assumptions &Assumed) const {
        Assumptions Wider = Assumed;
        std::string Obstacle;
        std::optional<std::vector<Dependence>> DependenceList = findDependences(Prove, Step, Wider, Obstacle);
        std::optional<Kernel> Plan =
            DependenceList ? planSweep(Prove, Step, *DependenceList, false, Obstacle) : std::nullopt;
        if (!Plan || Plan->Sweep->Distances.empty() || homeOf(*Plan)->Of->Hint.Scattered ||
            !followsOwnership(*Plan))
            return std::nullopt;
        const Reference &Home = *homeOf(*Plan);
        auto crosses = [&](size_t Number) {
            return movesAlong(Home, *Plan->Levels[Number].L, Home.Of->Hint.Distributed) &&
                   llvm::any_of(Plan->Sweep->Distances, [&](const Distance &D) { return D[Number] != 0; });
        };
        if (!Plan->Sweep->isInterchanged() && Plan->Sweep->Rows == 1 &&
            llvm::none_of(llvm::seq<size_t>(1, Plan->Levels.size()), crosses))
            return std::nullopt;
        Assumed = std::move(Wider);
        return Plan;
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    const ForStmt *For;
    Kernel Whole;
    std::vector<const Stmt *> Body;
    std::vector<Group> Groups;
};

} // namespace

std::optional<Version> planRecurrences(const Prover &Prove, const Assumptions &Independence) {
    return Splitter(Prove).run(Independence);
}

} // namespace hpf
