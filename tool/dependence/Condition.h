// Turns a set of values of parameters into a condition that the run can evaluate.
#ifndef HPF_DEPENDENCE_CONDITION_H
#define HPF_DEPENDENCE_CONDITION_H

#include "ir/Poly.h"
#include <string>

struct isl_set;

namespace hpf {

/// 1 inside the set, and 0 outside; none after an error of isl's. Takes over the set.
std::optional<Poly> conditionOf(isl_set *Values, const std::map<std::string, Poly> &Parameters, Atoms &Pool);

} // namespace hpf

#endif
