// The pairs of accesses that may touch one location, in a nest about which the program claims nothing.
#ifndef HPF_PASSES_DEPENDENCE_LIST_H
#define HPF_PASSES_DEPENDENCE_LIST_H

#include "passes/Common.h"
#include "passes/Prover.h"

namespace hpf {

/// A store and an access through the same root, which may be the store itself.
struct Dependence {
    const Access *Writer, *Other;
    Access One, Two; ///< The same two, with a subscript for each dimension of a flat array.
    const Nest *N;

    /// The trips of the loop from the writer's iteration to the other's, if that is a constant.
    std::optional<int64_t> distanceAlong(const Loop &L) const;
};

/// What the proofs of one version rest on.
struct Assumptions {
    std::vector<Guard> Guards;
    Proviso Provided;
};

/// All pairs among the accesses that `Step` includes; no others meet if the assumptions hold. None, with the
/// reason in `Obstacle`, if some accesses cannot be compared.
std::optional<std::vector<Dependence>> findDependences(const Prover &Prove, const Kernel &Step,
                                                       Assumptions &Assumed, std::string &Obstacle);

} // namespace hpf

#endif
