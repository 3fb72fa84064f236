// Searches the sequential code for nests over mapped arrays that can run in parallel or as a pipeline. The
// outermost loop that divides well is taken.
#include "analysis/Unmarked.h"
#include "analysis/Rules.h"
#include "passes/Order.h"
#include "passes/Passes.h"
#include "passes/Planner.h"
#include "passes/Privatize.h"
#include "passes/Split.h"
#include "passes/Sweeps.h"
#include "passes/Triangles.h"
#include "program/Callees.h"
#include "source/Lines.h"
#include "source/OwnOpenMP.h"
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/Regex.h>

using namespace clang;
using namespace hpf::rt;

namespace hpf {
namespace {

bool passesMapped(const Program &P, const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call && llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
               return Argument->getType()->isPointerType() && P.Pointers.pointsToMapped(Argument);
           });
}

/// Whether a function that gets a mapped array has loops of its own, which may be divided in their turn.
bool leadsToLoops(const Program &P, const Stmt *For) {
    return anyPart(For, [&](const Stmt *S) {
        return passesMapped(P, S) && llvm::any_of(calleesOf(S), [](const FunctionDecl *Callee) {
                   return anyPart(Callee->getBody(), isLoop);
               });
    });
}

struct Verdict {
    Construct Planned;    ///< Without versions if there is an obstacle.
    bool IsApt = false;   ///< No loop inside would divide better.
    std::string Obstacle; ///< Or why a loop inside is preferred.
};

class Judge {
public:
    Judge(const Nest &N, Verdict &Result, std::vector<Guard> Guards = {})
        : N(N), U(N.U), Prove(N), Result(Result), Assumed{std::move(Guards), {}} {
        Whole.N = &N;
    }

    void run() {
        std::optional<std::vector<Dependence>> DependenceList =
            findDependences(Prove, Whole, Assumed, Result.Obstacle);
        if (!DependenceList)
            return;
        if (N.Carried.empty() && llvm::none_of(*DependenceList, [&](const Dependence &M) {
                return Prove.Test.mayConflict(M.One, M.Two, N.outermost());
            }))
            return independent();
        if (std::optional<Kernel> Plan = planSweep(Prove, Whole, *DependenceList, true, Result.Obstacle))
            return sweep(std::move(*Plan));
        if (std::optional<Version> Triangle = planTriangle(Prove, *DependenceList, Assumed)) {
            Result.IsApt = !isBetterByColumns(Prove, *Triangle->Steps[0].Triangle);
            Result.Planned.Versions.push_back(std::move(*Triangle));
        }
    }

private:
    void add(Kernel Plan) {
        if (std::optional<Version> V = provisional({std::move(Plan)}, Assumed))
            Result.Planned.Versions.push_back(std::move(*V));
    }

    void independent() {
        Kernel Plan = planStep(Prove, {});
        const Reference *Home = homeOf(Plan);
        if (!Home || (!U.Opts.Model.Processes && llvm::none_of(N.Loops, [&](const Loop &L) {
                return movesAlong(*Home, L, Home->Of->Hint.Distributed);
            }))) {
            Result.Obstacle = "its iterations do not follow a distributed dimension";
            return;
        }
        for (const RootPlan &R : Plan.Roots)
            if ((R.Flags & HPF_OPAQUE) && !(R.Base && R.Cause && R.Cause->Hint.Mapped)) {
                Result.Obstacle = "it stores to unmapped memory in a way that cannot be followed";
                return;
            }
        // Each start of a loop inside would have to share what it stores to the scratch.
        Result.IsApt = followsOwnership(Plan) || !N.Mark.New.empty();
        // The passes of a split nest rest on the outer loop's independence, and so on all that this does.
        if (std::optional<Version> Split = planSplit(Prove, Plan, Assumed)) {
            Result.Planned.Versions.push_back(std::move(*Split));
            Result.IsApt = true;
        }
        add(std::move(Plan));
    }

    /// Whether the outer loop is like a time loop, around an independent one that no pipeline could divide.
    static bool isBetterStepByStep(const Kernel &Plan) {
        const Reference &Home = *homeOf(Plan);
        const std::set<Distance> &All = Plan.Sweep->Distances;
        if (movesAlong(Home, *Plan.Levels[0].L, Home.Of->Hint.Distributed) ||
            llvm::any_of(All, [](const Distance &D) { return D[0] == 0; }))
            return false;
        return Home.Of->Hint.Scattered ||
               llvm::any_of(llvm::seq<size_t>(1, Plan.Levels.size()), [&](size_t K) {
                   return movesAlong(Home, *Plan.Levels[K].L, Home.Of->Hint.Distributed) &&
                          llvm::any_of(All, [&](const Distance &D) { return D[K] < 0; });
               });
    }

    void sweep(Kernel Plan) {
        if (!U.Opts.Model.Processes && Plan.Levels.size() == 1) {
            Result.Obstacle = "each iteration depends on an earlier one";
            return;
        }
        // A pipeline of threads takes longer to start than a parallel loop, and may be all that is gained.
        if (!U.Opts.Model.Processes && Plan.Sweep->Rows <= 2 && !Plan.Sweep->isInterchanged() &&
            directivesOf(N).size() == 1)
            Assumed.Provided.Discount = std::max(16 / Plan.Sweep->Weight, 1);
        Result.IsApt = followsOwnership(Plan) && !isBetterStepByStep(Plan);
        add(std::move(Plan));
    }

    const Nest &N;
    const Unit &U;
    Prover Prove;
    Verdict &Result;
    Kernel Whole;
    Assumptions Assumed;
};

/// With private scratch arrays, if that lets the loop be divided.
Verdict judge(const Program &P, const FunctionDecl *Function, const ForStmt *For) {
    Verdict Shared, Private;
    if (!(Shared.Planned.N = analyzeUnmarked(P, Function, For, Shared.Obstacle)))
        return Shared;
    std::vector<Guard> Guards;
    if ((Private.Planned.N = withPrivateScratch(*Shared.Planned.N, Guards))) {
        Judge(*Private.Planned.N, Private, Guards).run();
        const std::vector<Version> &Versions = Private.Planned.Versions;
        if (!Versions.empty() &&
            llvm::all_of(Versions, [](const Version &V) { return llvm::all_of(V.Steps, leavesAllCopies); }))
            return Private;
    }
    Judge(*Shared.Planned.N, Shared).run();
    return Shared;
}

class Search {
public:
    Search(const Program &P, const FunctionDecl *Function, std::vector<Construct> &Constructs)
        : P(P), Function(Function), Constructs(Constructs) {}

    /// Returns whether something in the statement runs in parallel.
    bool visit(const Stmt *S) {
        const auto *For = dyn_cast<ForStmt>(S);
        if (For && P.Marks.count(For))
            return true;
        Verdict Own =
            For && walksMappedArray(For) && !isBoundByPragma(For) ? judge(P, Function, For) : Verdict();

        if (!Own.IsApt && !Own.Planned.Versions.empty() && leadsToLoops(P, For)) {
            Own.Planned.Versions.clear();
            Own.Obstacle = "its iterations do not follow a distributed dimension";
        }
        size_t Said = Left.size();
        bool Divides = false;
        if (!Own.IsApt)
            for (const Stmt *Part : evaluatedChildren(S))
                Divides |= !isa<Expr>(Part) && visit(Part);
        if (Divides || (Own.Planned.Versions.empty() && Own.Obstacle.empty()))
            return Divides;
        Left.resize(Said);
        if (Own.Planned.Versions.empty()) {
            Left.emplace_back(For, Own.Obstacle);
            return false;
        }
        Constructs.push_back(std::move(Own.Planned));
        return true;
    }

    /// The outermost loops that stay sequential throughout, and why.
    std::vector<std::pair<const ForStmt *, std::string>> Left;

private:
    /// Unlike a `#pragma` line, a `_Pragma` in the text cannot be dropped, and needs a loop after it.
    bool isBoundByPragma(const ForStmt *For) const {
        return followsPragmaOperator(P.U.Log, P.U.Log.position(For->getForLoc()),
                                     {"pragma GCC", "pragma clang", "pragma unroll"});
    }

    /// Whether the loop's index may choose mapped elements, unlike that of a time loop. One that does input
    /// or output is too plainly sequential for a remark.
    bool walksMappedArray(const ForStmt *For) const {
        const VarDecl *Index = parseHeader(For).Index;
        auto talks = [&](const Stmt *S) {
            return isa<CallExpr>(S) && P.Calls.of(cast<CallExpr>(S)).InputOutput;
        };
        return Index && mentions(For->getBody(), Index) && !anyPart(For, talks) &&
               anyPart(For->getBody(), [&](const Stmt *S) {
                   return (accessedBy(S) && P.Pointers.mayBeMapped(accessedBy(S))) || passesMapped(P, S);
               });
    }

    const Program &P;
    const FunctionDecl *Function;
    std::vector<Construct> &Constructs;
};

/// The program's own OpenMP is left alone, and so is a function that may not hold a static variable.
bool isLeftAlone(const Program &P, const FunctionDecl *Function) {
    const TokenLog &Log = P.U.Log;
    TokenRange Range = Log.range(Function->getBody()->getSourceRange());
    return !isPlainText(Log, Function->getBody(), {}) || holdsOpenMP(Log, Range) ||
           Log.Pragmas.lower_bound(Range.Begin) != Log.Pragmas.lower_bound(Range.End) ||
           (Function->isInlined() && Function->isExternallyVisible()) ||
           extrinsicKind(Function) != Extrinsic::No;
}

} // namespace

void planUnmarked(const Program &P, std::vector<Construct> &Constructs) {
    // Each thread has its own rounding mode and flags.
    static const llvm::Regex Environment(
        "^fe(get|set|test|clear|raise|hold|update|enable)(round|env|except)");
    bool UsesEnvironment = false;
    P.U.forEachPartOfProgram([&](const Stmt *S) {
        UsesEnvironment |= functionAt(S) && Environment.match(libraryName(functionAt(S)));
    });
    if (UsesEnvironment)
        return;
    std::set<const FunctionDecl *> RunAlone;
    for (const auto &[Loop, Mark] : P.Marks)
        RunAlone.merge(calleesOf(Loop));

    for (const FunctionDecl *Function : P.U.Functions) {
        if (RunAlone.count(Function->getCanonicalDecl()) || isLeftAlone(P, Function))
            continue;
        Search Loops(P, Function, Constructs);
        Loops.visit(Function->getBody());
        for (const auto &[For, Obstacle] : Loops.Left)
            P.U.Report.remark(For->getForLoc(), "the loop stays sequential: " + Obstacle);
    }
}

} // namespace hpf
