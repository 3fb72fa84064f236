// A nest is split around its recurrences, as in the column solves of ADI:
//
//     for (j ...) {                     for (j ...) g[0][j] = 0;
//         g[0][j] = 0;           -->    for (j ...) for (i ...) g[i][j] = f(g[i - 1][j]);    (a sweep)
//         for (i ...) g[i][j] = f(g[i - 1][j]);
//     }
//
// With processes on, it is also split where its stores have different owners. That lets each inner loop over
// a divided dimension be a level, and puts an exchange between two of them.
#include "passes/Split.h"
#include "analysis/Unmarked.h"
#include "passes/Groups.h"
#include "passes/Order.h"
#include "passes/Planner.h"
#include "passes/Sweeps.h"
#include <llvm/ADT/Sequence.h>

using namespace clang;

namespace hpf {

/// None unless the loop is a long recurrence, and gains from an order other than the written one.
static std::optional<Kernel> sweep(const Prover &Prove, const Kernel &Step, Assumptions &Assumed) {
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
    if (!Plan->Sweep->isInterchanged() && Plan->Sweep->Rows <= 2 &&
        llvm::none_of(llvm::seq<size_t>(1, Plan->Levels.size()), crosses))
        return std::nullopt;
    Assumed = std::move(Wider);
    return Plan;
}

static bool isSweep(const Kernel &Step) { return Step.Sweep != nullptr; }

/// Whether the pass runs where its stores lie, and needs no accessor.
static bool staysAtHome(const Kernel &Step) {
    return (Step.Homes.empty() || followsOwnership(Step)) &&
           !(Step.Flags & (rt::HPF_GENERAL_ONLY | rt::HPF_IRREGULAR_READS | rt::HPF_IRREGULAR_WRITES));
}

/// `AroundLoops` is of use only if one of those is a sweep.
static std::optional<Version> split(const Prover &Prove, const Kernel &Unsplit, Assumptions Assumed,
                                    bool AroundLoops) {
    const Nest &N = Prove.N;
    const Grouping Parts = findGroups(Prove, AroundLoops, Assumed.Guards);
    std::vector<Kernel> Steps;
    for (const Group &Each : Parts.Groups) {
        Kernel Step;
        Step.N = &N;
        Step.Omitted = Each.Omitted;
        const bool MaySweep = Each.IsOneLoop && N.Reductions.empty();
        Steps.push_back((MaySweep ? sweep(Prove, Step, Assumed) : std::nullopt).value_or(Step));
    }
    const bool HasSweep = llvm::any_of(Steps, isSweep);
    if (!HasSweep && (AroundLoops || Steps.size() < 2 || (followsOwnership(Unsplit) && !Parts.PartsHomes)))
        return std::nullopt;
    for (Kernel &Step : Steps)
        if (!Step.Sweep)
            Step = planStep(Prove, {Step.Omitted, {}});
    if (!HasSweep && !llvm::all_of(Steps, staysAtHome))
        return std::nullopt;
    Steps.front().Refutations = Unsplit.Refutations;
    return provisional(std::move(Steps), std::move(Assumed));
}

std::optional<Version> planSplit(const Prover &Prove, const Kernel &Unsplit,
                                 const Assumptions &Independence) {
    const Nest &N = Prove.N;
    // Each pass combines its own part of a reduction.
    auto isPlain = [&](const Reduction &R) {
        return R.Storage == Reduction::Scalar && R.Locations.empty() && !R.mindsOrder() && !R.Unordered &&
               !isReproducibleSum(N.U, R);
    };
    const bool Processes = N.U.Opts.Model.Processes;
    if (N.isForall() || (!Processes && !N.outermost().HasInnerLoop) || !llvm::all_of(N.Reductions, isPlain) ||
        llvm::any_of(N.Privates, [&](const VarDecl *Variable) { return isReadLater(N, Variable); }) ||
        !obstacleToReordering(N).empty())
        return std::nullopt;
    std::optional<Version> Result =
        N.outermost().HasInnerLoop ? split(Prove, Unsplit, Independence, true) : std::nullopt;
    return Result || !Processes ? Result : split(Prove, Unsplit, Independence, false);
}

} // namespace hpf
