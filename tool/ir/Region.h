// A loop that has an as-written form beside its usual one; see <hpf/region.h>.
//
// Its costs are guesses. Its needs must never be too small.
#ifndef HPF_IR_REGION_H
#define HPF_IR_REGION_H

#include "ir/Kernel.h"
#include <llvm/ADT/SetVector.h>

namespace hpf {

/// In nanoseconds; the members of hpf_region with the same names say what they are.
struct Costs {
    double Work = 0, Elements = 0, Divisible = 0, Starts = 0, Plans = 0, Overhead = 0, Inspection = 0,
           Sharing = 0;
    double Exchanges = 0;
    double Strides = 0; ///< Accesses of parallel loops that jump from row to row.
};

/// A loop, in the region or in a function that it calls. The first stands for the code outside all loops.
struct Tally {
    unsigned Parent = 0;
    /// The least and the greatest distance from its first index to its last; none if its trips are a guess.
    std::optional<std::pair<Poly, Poly>> Span;
    Poly Step = 1;
    bool IsInGuess = false; ///< The trips of a loop around it, inside the region, are a guess too.
    Costs EachTrip;
};

/// One hpf_need.
struct Need {
    const clang::Expr *Root = nullptr;
    int Flags = 0;
    std::vector<std::pair<Poly, Poly>> Hull; ///< Of each subscript; with HPF_UNBOUNDED, of the tables' alone.
    std::optional<Poly> Bytes;               ///< From the last element on, if not just that.
    unsigned Guard = 0;                      ///< It can be computed only if this tally has trips.
};

struct Footprint {
    std::shared_ptr<const Nest> N; ///< Owns the polynomials' atoms.
    std::vector<Tally> Tallies;    ///< Parents first.
    std::vector<Need> Needs;       ///< With processes on.
    /// Functions of other files that it calls outside any branch, and so surely links with.
    llvm::SetVector<const clang::FunctionDecl *> Outside;
    bool IsOpenEnded = false;     ///< A parallel loop has work that cannot be counted.
    bool HasCountedTrips = false; ///< The loop itself.

    /// The totals, if all trips are constants.
    std::optional<Costs> constantCosts() const;
};

struct Region {
    int Flags = 0; ///< Of its hpf_region_site.
    Footprint Print;
    std::optional<Obstacle> Why;

    const Kernel *Tried = nullptr; ///< The step that the runtime may decline, once it has planned it.
};

} // namespace hpf

#endif
