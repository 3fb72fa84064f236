// Reads a marked loop into a Nest.
#ifndef HPF_ANALYSIS_NEST_H
#define HPF_ANALYSIS_NEST_H

#include "analysis/Reductions.h"
#include "ir/Nest.h"

namespace hpf {

/// Fills in the loops, accesses, calls and home, once the reductions and privates are known.
void walkNest(Nest &N);

std::optional<Entry> entryOf(const Nest &N, const Loop &L);

/// Null after an error.
std::unique_ptr<Nest> analyzeNest(const Program &P, const Directive &Mark,
                                  const std::vector<Reduction> &Implied = {});

} // namespace hpf

#endif
