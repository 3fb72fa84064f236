// Plans nests whose iterations depend on others at constant distances, and nests without a directive.
#ifndef HPF_PASSES_SWEEPS_H
#define HPF_PASSES_SWEEPS_H

#include "passes/Meetings.h"

namespace hpf {

/// One pass over the statements that `Step` includes, in which `Meetings` are all dependences. None, with the
/// reason in `Obstacle`, unless their distances are constant along the outermost loop at least.
std::optional<LoopPlan> planSweep(const Prover &Prove, const LoopPlan &Step,
                                  const std::vector<Meeting> &Meetings, bool MayRemap, std::string &Obstacle);

/// For a nest whose outermost loop is independent and holds recurrences: a variant in which each of these is
/// a sweep, and the statements between them have passes of their own.
std::optional<Variant> planRecurrences(const Prover &Prove, const Assumptions &Independence = {});

/// Adds the constructs of the nests that have no directive, and says why the others stay sequential.
void planUnmarked(const Program &P, std::vector<Construct> &Constructs);

/// None if no step has a home that the run could test.
std::optional<Variant> provisional(std::vector<LoopPlan> Steps, Assumptions Assumed);

/// Whether every subscript that may be distributed in the plan's home is fixed, or follows a level.
bool followsOwnership(const LoopPlan &Plan);

/// What the plan's first home names, or null.
const Reference *homeOf(const LoopPlan &Plan);

/// Whether the loop moves the reference along one of `Dimensions`, which are bits as in a LayoutHint.
bool movesAlong(const Reference &Ref, const Loop &L, unsigned Dimensions);

} // namespace hpf

#endif
