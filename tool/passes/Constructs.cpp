// Finds the nests of a file, and plans each.
#include "passes/CalleeCheck.h"
#include "passes/CollisionCheck.h"
#include "passes/Doubts.h"
#include "passes/ImpliedReductions.h"
#include "passes/Order.h"
#include "passes/Planner.h"
#include "passes/Sweeps.h"

using namespace clang;

namespace hpf {

std::vector<Construct> planLoops(const Program &P) {
    std::vector<Construct> Result;
    const Options &Opts = P.U.Opts;
    // Checks are about the loops as they are written.
    const bool FindsSweeps = Opts.Transform && !Opts.Check && !Opts.Model.isSerial();
    const ForStmt *Outer = nullptr;
    for (const Directive &D : P.All) {
        if (!D.marksLoop() || (Outer && P.U.isWithin(D.Loop, Outer)))
            continue;
        Outer = D.Loop;
        std::unique_ptr<Nest> N = analyzeNest(P, D, findImpliedReductions(P, D));
        if (!N)
            continue;
        Prover Prove(*N);
        const std::optional<std::vector<Guard>> ToRepeat = guardsToRepeat(Prove);
        N->IsRepeatable = ToRepeat.has_value();
        std::vector<Variant> Variants =
            N->isForall() ? planForall(Prove) : std::vector{Variant{{}, {planStep(Prove, {})}}};
        Variants.back().Steps.front().Refutations = findRefutations(Prove);
        if (std::optional<Variant> Split =
                FindsSweeps && N->Leftovers.empty() ? planRecurrences(Prove) : std::nullopt)
            Variants.insert(Variants.begin(), std::move(*Split));
        Result.push_back({std::move(N), std::move(Variants)});
        planOrder(ToRepeat.value_or(std::vector<Guard>()), Result.back());
        planAliasCheck(Result.back());
        if (!Result.back().Undivided)
            planCalleeCheck(Prove, Result.back());
        if (!Result.back().Undivided)
            planCollisionCheck(Prove, Result.back());
    }
    if (FindsSweeps && !P.U.Report.failed()) {
        planUnmarked(P, Result);
        llvm::stable_sort(Result, [&](const Construct &X, const Construct &Y) {
            return P.U.Log.position(X.N->Mark.Loop->getForLoc()) <
                   P.U.Log.position(Y.N->Mark.Loop->getForLoc());
        });
    }
    if (P.U.Opts.Model.Threads && P.U.Opts.Transform && !P.U.Report.failed())
        planTeams(P, Result);
    return Result;
}

} // namespace hpf
