// The layouts are only guessed here, and the run decides; see runtime/loop/remapping.c.
#include "passes/Remapping.h"
#include "program/Program.h"

using namespace hpf::rt;

namespace hpf {

/// For each subscript that the layout may divide and that has several values, the level that it follows, or
/// -1.
static std::vector<int> dividingLevels(const View &V) {
    const Access &A = *V.References.front().Of;
    std::vector<int> Levels;
    for (auto [Bit, S] : llvm::enumerate(llvm::reverse(V.Subscripts)))
        if ((A.Hint.Distributed >> Bit & 1) && (S.Level >= 0 || !S.isExact()))
            Levels.push_back(S.Level);
    return Levels;
}

/// Whether a trip of some level takes several indices of a divided dimension, which two owners may share.
static bool straddles(const Kernel &Plan, const View &V) {
    const Access &A = *V.References.front().Of;
    for (auto [Bit, S] : llvm::enumerate(llvm::reverse(V.Subscripts)))
        if ((A.Hint.Distributed >> Bit & 1) && S.Level >= 0 &&
            std::abs((S.Scale * Plan.Levels[S.Level].L->Step).constant().value_or(2)) > 1 &&
            (S.Low != S.High || llvm::count_if(Plan.Views, [&](const View &Other) {
                                    return Other.Base == V.Base && (Other.Flags & HPF_WRITES);
                                }) > 1))
            return true;
    return false;
}

static bool mayCross(const Kernel &Plan, const View &V) {
    const std::vector<int> Levels = dividingLevels(V);
    return (V.Flags & HPF_WRITES) && V.References.front().Of->Hint.Mapped &&
           llvm::any_of(V.Subscripts, [](const SubscriptPlan &S) { return S.Level >= 0; }) &&
           (llvm::is_contained(Levels, -1) || straddles(Plan, V) ||
            (!Levels.empty() && Levels != dividingLevels(Plan.Views[Plan.Homes.front()])));
}

static void allowRemapping(Kernel &Plan) {
    if (Plan.Sweep || Plan.Inspected || Plan.Homes.empty() ||
        llvm::none_of(Plan.Views, [&](const View &V) { return mayCross(Plan, V); }))
        return;
    Plan.Levels.front().MayLeaveHome = true;
    Plan.Transformed.emplace_back(Plan.Levels.front().L,
                                  "may get its arrays remapped, if it runs often enough");
}

void planRemapping(const Program &P, Module &M) {
    if (!P.U.Opts.Transform || !P.U.Opts.Model.Processes)
        return;
    for (Construct &C : M.Constructs) {
        const Region *Own = M.regionAt(C.N->Mark.Loop);
        if (!Own || !Own->Tried || (Own->Flags & HPF_ONLY_TIMED))
            continue;
        for (Version &V : C.Versions)
            if (&V.Steps.front() == Own->Tried)
                allowRemapping(V.Steps.front());
        if (const auto Deferred = M.Tiled.DeferredNests.find(C.N->Mark.Loop);
            Deferred != M.Tiled.DeferredNests.end())
            allowRemapping(Deferred->second.Plan);
    }
}

} // namespace hpf
