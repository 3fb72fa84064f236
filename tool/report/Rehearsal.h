// A pass of a loop as the runtime would plan it for the arrays of a sketch.
#ifndef HPF_REPORT_REHEARSAL_H
#define HPF_REPORT_REHEARSAL_H

#include "report/Sketch.h"

namespace hpf {

struct Rehearsal {
    Example Outcome;
    std::map<const Access *, rt::hpf_way> Ways; ///< With processes on: for each reference to a mapped view.
    bool FallsBack; ///< Some iterations take the general body although there is a counted one.
};

/// None if an array or a bound is not known, or if the loop has no iterations with the likely values.
std::optional<Rehearsal> rehearse(Sketch &Guess, const LoopPlan &Plan);

} // namespace hpf

#endif
