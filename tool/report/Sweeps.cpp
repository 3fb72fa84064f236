// Says what was done with a nest beyond what a directive asked for.
#include "ir/Triangle.h"
#include "passes/Common.h"
#include "report/Remarks.h"

using namespace clang;

namespace hpf {

static std::string loopOver(const Loop &L) { return "the loop over " + quoted(L.Head.Index->getName()); }

static std::string describeDistances(const SweepPlan &Sweep) {
    std::vector<std::string> All;
    for (const Distance &D : Sweep.Distances)
        All.push_back(
            "(" + llvm::join(llvm::map_range(D, [](int64_t K) { return std::to_string(K); }), ", ") + ")");
    return (All.size() == 1 ? "distance " : "distances ") + llvm::join(All, ", ");
}

static void reportSweep(const Kernel &Plan, bool IsInner) {
    const Nest &N = *Plan.N;
    const SweepPlan &Sweep = *Plan.Sweep;
    auto say = [&](const Loop &L, const Twine &Text) { N.U.Report.remark(L.For->getForLoc(), Text); };
    if (!N.Carried.empty())
        return say(N.outermost(), "each iteration needs the value of " +
                                      quoted(N.Carried.front()->getName()) +
                                      " from the one before, so the owners run their parts in turn");
    const Loop &Last = *Plan.Levels.back().L;
    say(IsInner ? Last : N.outermost(),
        "the nest is a sweep with the dependence " + describeDistances(Sweep) +
            (Plan.Levels.size() > 1 ? ", and runs as a pipeline"
                                    : ", so the owners run their parts in turn"));
    const Loop &Columns = *Plan.Levels[Sweep.Order.back()].L;
    if (Sweep.isInterchanged())
        say(Last, loopOver(Columns) + " is moved inside " + loopOver(Last) + ", to run along the rows");
    if (Sweep.Rows > 1)
        say(Last, Twine(Sweep.Rows) + " iterations of " + loopOver(*Plan.Levels[Sweep.Order.end()[-2]].L) +
                      " are interleaved in " + loopOver(Columns));
}

static void reportTriangle(const Nest &N, const TrianglePlan &Plan) {
    auto say = [&](const Loop &L, const Twine &Text) { N.U.Report.remark(L.For->getForLoc(), Text); };
    say(N.outermost(),
        Twine("the nest is triangular, ") +
            (Plan.isInTurn()
                 ? "and each row needs the one before at once, so the owners run their rows in turn"
                 : "and runs as a pipeline of bands of rows"));
    for (const Segment &S : Plan.Segments)
        if (S.Jammed && !S.Jammed->Updated.empty())
            say(*S.Jammed->Along, Twine(S.Jammed->Columns) + " iterations of " + loopOver(*S.Columns) +
                                      " are jammed into " + loopOver(*S.Jammed->Along));
        else if (S.Jammed)
            say(*S.Jammed->Along,
                Twine(Plan.jammedRows()) + " rows" +
                    (S.Jammed->Columns > 1 ? " of " + std::to_string(S.Jammed->Columns) + " columns" : "") +
                    " are jammed into " + loopOver(*S.Jammed->Along));
}

void reportProvisional(const Construct &C) {
    if (!C.isProvisional())
        return;
    const Nest &N = *C.N;
    const std::vector<Kernel> &Steps = C.Versions.front().Steps;
    if (Steps[0].Triangle)
        return reportTriangle(N, *Steps[0].Triangle);
    SourceLocation Where = N.Mark.Loop->getForLoc();
    if (N.Implied && !C.Versions.back().Steps.front().Sweep)
        N.U.Report.remark(Where,
                          "the loop is provably independent, and runs in parallel without a directive");
    for (const Name &Id : N.Implied ? ArrayRef(N.Mark.New) : ArrayRef<Name>())
        N.U.Report.remark(Where, "each iteration fills " + quoted(Id.Text) +
                                     " before it reads it, so each processor has a copy");
    if (Steps.size() > 1)
        N.U.Report.remark(Where,
                          "the body is split into " + Twine(Steps.size()) + " passes, so that " +
                              (llvm::any_of(Steps, [](const Kernel &Step) { return Step.Sweep != nullptr; })
                                   ? "its recurrences are sweeps of their own"
                                   : "each runs on the owners of what it stores"));
    for (const Kernel &Step : Steps)
        if (Step.Sweep)
            reportSweep(Step, C.Versions.size() > 1);
}

} // namespace hpf
