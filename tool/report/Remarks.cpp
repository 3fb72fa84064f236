// Facts as remarks, and the warnings about loops and arrays that every process gets.
#include "report/Remarks.h"
#include "passes/Planner.h"
#include "program/OtherFiles.h"
#include "report/Sketch.h"

using namespace clang;

namespace hpf {

const Expr *unfollowedStore(const Kernel &Plan) {
    for (const RootPlan &R : Plan.Roots) {
        if (!(R.Flags & rt::HPF_OPAQUE) || (R.Base && (!R.Cause || R.Cause->Hint.Mapped)))
            continue;
        if (R.Cause)
            return R.Cause->Source;
        for (const CallUse &Use : Plan.N->Calls)
            if (Use.Does.PlainStore)
                return Use.Does.PlainStore;
    }
    return nullptr;
}

static void warnOfRepeatedWork(const Unit &U, const Kernel &Plan) {
    const Expr *Store = unfollowedStore(Plan);
    if (!Store)
        return;
    U.Report.warning("hpf-replicate", Plan.N->Mark.Loop->getForLoc(),
                     "every process runs all of this loop, since it stores to unmapped memory in a way that "
                     "cannot be followed");
    U.Report.note(Store->getSourceRange(),
                  "distribute this array, or store to it by a subscript in the loop itself");
}

static void warnOfCopies(const Unit &U, const Kernel &Plan) {
    for (const Lookup &L : Plan.Inspected ? ArrayRef(Plan.Inspected->Lookups) : ArrayRef<Lookup>())
        if (L.Flags & rt::HPF_REPLICATED)
            U.Report.warning("hpf-replicate", L.References[0]->getSourceRange(),
                             "every process gets a copy of " + U.quote(L.Base.Value) +
                                 ", since each element that the loop reads decides which comes next");
}

static void warnOfUndivided(const Unit &U, const Construct &C) {
    const SourceRange For = C.N->Mark.Loop->getForLoc();
    U.Report.warning("hpf-undivided", For,
                     Twine("this loop cannot be divided, so ") +
                         (U.Opts.Model.Processes ? "every process" : "one thread") + " runs all of it");
    U.Report.note(C.Undivided->Where.isValid() ? C.Undivided->Where : For, C.Undivided->Cause);
    U.Report.note(For, C.Undivided->Remedy);
}

/// Whether what the other files say may take the obstacle away.
static bool mayBeDividedLater(const Nest &N) {
    return llvm::none_of(N.Calls,
                         [](const CallUse &Use) { return Use.Does.InputOutput || Use.Does.SharedScalar; }) &&
           llvm::any_of(N.Calls, [&](const CallUse &Use) { return dependsOnOtherFiles(N.P, Use.Call); });
}

void reportPlans(const Unit &U, const std::vector<Construct> &Constructs) {
    llvm::for_each(Constructs, reportProvisional);
    if (U.Opts.Remarks && !Constructs.empty()) {
        Sketch Guess(Constructs.front().N->P);
        std::vector<Fact> All;
        for (const Construct &C : Constructs)
            llvm::append_range(All, findLoop(Guess, C).Facts);
        for (const Fact &F : All)
            U.Report.remark(F.Where, F.Text);
    }
    for (const Construct &C : Constructs) {
        if (C.Undivided && !U.Opts.Model.isSerial()) {
            U.Report.provisionally(mayBeDividedLater(*C.N), [&] { warnOfUndivided(U, C); });
            continue;
        }
        for (const Kernel &Plan : C.Versions.front().Steps) {
            U.Report.provisionally(dependsOnOtherFiles(C.N->P, unfollowedStore(Plan)),
                                   [&] { warnOfRepeatedWork(U, Plan); });
            warnOfCopies(U, Plan);
        }
    }
}

} // namespace hpf
