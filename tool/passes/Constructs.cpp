// Finds the marked nests of a file, and plans each.
#include "passes/CalleeCheck.h"
#include "passes/Doubts.h"
#include "passes/Extents.h"
#include "passes/Order.h"
#include "passes/Passes.h"
#include "passes/Planner.h"
#include "passes/Split.h"

using namespace clang;

namespace hpf {

void planMarked(const Program &P, Module &M) {
    std::vector<Construct> &Result = M.Constructs;
    const Options &Opts = P.U.Opts;
    // Checks are about the loops as they are written.
    const bool MaySplit = Opts.Transform && !Opts.Check && !Opts.Model.isSerial();
    const ForStmt *Outer = nullptr;
    for (const Directive &D : P.All) {
        if (!D.marksLoop() || (Outer && P.U.isWithin(D.Loop, Outer)))
            continue;
        Outer = D.Loop;
        std::unique_ptr<Nest> N = analyzeNest(P, D, findImpliedReductions(P, D));
        if (!N || !findExtents(*N))
            continue;
        Prover Prove(*N);
        const std::optional<std::vector<Guard>> ToRepeat = guardsToRepeat(Prove);
        N->IsRepeatable = ToRepeat.has_value();
        std::vector<Version> Versions =
            N->isForall() ? planForall(Prove) : std::vector{Version{{}, {planStep(Prove, {})}}};
        Versions.back().Steps.front().Refutations = findRefutations(Prove);
        if (std::optional<Version> Split =
                MaySplit ? planSplit(Prove, Versions.back().Steps.front()) : std::nullopt)
            Versions.insert(Versions.begin(), std::move(*Split));
        Result.push_back({std::move(N), std::move(Versions)});
        planOrder(ToRepeat.value_or(std::vector<Guard>()), Result.back());
        planAliasCheck(Result.back());
        if (!Result.back().Undivided)
            planCalleeCheck(Prove, Result.back());
        if (!Result.back().Undivided)
            planCollisionCheck(Prove, Result.back());
    }
}

} // namespace hpf
