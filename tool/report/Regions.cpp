// A parallel loop gets a remark if its text already shows a cost that may outweigh its gain. What only its
// plan can show, the run reports.
#include "report/Remarks.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

static std::string copiesOf(const Unit &U, const Region &R) {
    std::vector<std::string> Names;
    for (const Need &Each : R.Print.Needs) {
        if (!Each.Root)
            return ", on copies of all mapped arrays";
        if (!llvm::is_contained(Names, U.quote(Each.Root)))
            Names.push_back(U.quote(Each.Root));
    }
    return Names.empty()
               ? ""
               : (Names.size() == 1 ? ", on a copy of " : ", on copies of ") + llvm::join(Names, " and ");
}

static const char *conditionOf(const Region &R) {
    auto has = [&](double Costs::*Member) {
        return llvm::any_of(R.Print.Tallies, [&](const Tally &T) { return T.EachTrip.*Member > 0; });
    };
    if (R.Flags & HPF_HOLDS_PARALLEL)
        return "its parallel loops are too short to pay for their starts";
    if (!(R.Flags & HPF_IS_PARALLEL))
        return "that is cheaper than reaching the elements one by one";
    if (has(&Costs::Sharing))
        return "sharing its stores to unmapped memory costs more than dividing it saves";
    return has(&Costs::Overhead) ? "reaching elements one by one costs more than dividing it saves" : nullptr;
}

void reportRegions(const Unit &U, const Module &M) {
    std::map<unsigned, const Stmt *> InOrder;
    for (const auto &[Loop, R] : M.Regions)
        InOrder[U.Log.position(Loop->getBeginLoc())] = Loop;
    for (const auto &[Position, Loop] : InOrder) {
        const Region &R = *M.regionAt(Loop);
        const bool IsUndivided = llvm::any_of(
            M.Constructs, [At = Loop](const Construct &C) { return C.N->Mark.Loop == At && C.Undivided; });
        const Region *Outer = nullptr;
        for (const Stmt *S = U.parentOf(Loop); S && !Outer; S = U.parentOf(S))
            Outer = M.regionAt(S);
        // A loop inside a sequential region only takes the same copies piece by piece.
        const bool IsWindow = Outer && !(Outer->Flags & (HPF_IS_PARALLEL | HPF_HOLDS_PARALLEL));
        if (conditionOf(R) && !IsWindow && !(R.Flags & HPF_ONLY_TIMED) && !IsUndivided)
            U.Report.remark(Loop->getBeginLoc(),
                            "the loop runs as written" + copiesOf(U, R) + ", if " + conditionOf(R));
    }
}

} // namespace hpf
