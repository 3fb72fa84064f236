// A feeder is a loop that only fills scratch arrays for the loop after it, which reads them at constant
// offsets:
//
//     for (i = 0; i < n; i++)     line[i] = f(u[i][j]);
//     for (i = 1; i < n - 1; i++) v[i][j] = line[i - 1] + line[i + 1];
//
// The second loop can then be a level. Each tile runs just the trips of the feeder that it needs, so
// neighbors compute a few of them twice, and the scratch never travels.
#ifndef HPF_PASSES_FEEDERS_H
#define HPF_PASSES_FEEDERS_H

#include "passes/Prover.h"

namespace hpf {

/// If the one feeds the other: the least and the greatest distance from the index of a trip to one that it
/// needs.
std::optional<std::pair<int64_t, int64_t>> feeds(const Nest &N, const Loop &Feeder, const Loop &Fed);

/// The feeder of a level that the access is in, or null.
const Loop *feederAround(const Kernel &Plan, const Access &A);

/// A subscript of the access, with the index of such a feeder as a range around that of its level.
Poly inTermsOfLevels(const Kernel &Plan, const Access &A, const Poly &Value);

} // namespace hpf

#endif
