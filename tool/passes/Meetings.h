// The pairs of accesses that may touch one location, in a nest about which the program claims nothing.
#ifndef HPF_PASSES_MEETINGS_H
#define HPF_PASSES_MEETINGS_H

#include "passes/Prover.h"
#include "passes/SweepPlan.h"

namespace hpf {

/// A store and an access through the same root, which may be the store itself.
struct Meeting {
    const Access *Writer, *Other;
    Access One, Two; ///< The same two, with a subscript for each dimension of a flat array.

    /// The trips of the loop from the writer's iteration to the other's, if that is a constant.
    std::optional<int64_t> distanceAlong(const Loop &L) const;
};

/// What the proofs of one variant rest on.
struct Assumptions {
    std::vector<Guard> Guards;
    Proviso Provided;
};

/// All pairs among the accesses that `Step` includes; no others meet if the assumptions hold. None, with the
/// reason in `Obstacle`, if some accesses cannot be compared.
std::optional<std::vector<Meeting>> findMeetings(const Prover &Prove, const LoopPlan &Step,
                                                 Assumptions &Assumed, std::string &Obstacle);

} // namespace hpf

#endif
