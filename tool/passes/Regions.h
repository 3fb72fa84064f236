// Chooses the loops that get an as-written form beside their usual one; see <hpf/region.h>.
#ifndef HPF_PASSES_REGIONS_H
#define HPF_PASSES_REGIONS_H

#include "passes/Footprint.h"

namespace hpf {

struct Region {
    int Flags = 0; ///< Of its hpf_region_site.
    Footprint Print;
    std::optional<Obstacle> Why;
    const LoopPlan *Tried = nullptr; ///< The step that the runtime may decline, once it has planned it.
};

struct Regions {
    Regions(const Program &P, const std::vector<Construct> &Constructs);

    const Region *at(const clang::Stmt *Loop) const {
        auto Found = ByLoop.find(Loop);
        return Found == ByLoop.end() ? nullptr : &Found->second;
    }

    Duplicates Text;
    std::map<const clang::Stmt *, Region> ByLoop;
};

/// Whether the loop's own text can be printed again in a way that resumes it between two trips.
bool canResume(const clang::Stmt *Loop);

} // namespace hpf

#endif
