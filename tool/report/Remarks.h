// What is said about loops, as remarks and as explanations.
#ifndef HPF_REPORT_REMARKS_H
#define HPF_REPORT_REMARKS_H

#include "ir/Module.h"
#include "passes/Common.h"

namespace hpf {

/// A store to unmapped memory that makes every process run all iterations, or null.
const clang::Expr *unfollowedStore(const Kernel &Plan);

void reportPlans(const Unit &U, const std::vector<Construct> &Constructs);

// Explain.cpp: explanations: the facts about a file, an array or a loop, written out.
/// In the format that the options ask for.
std::string explain(const Program &P, const std::vector<Construct> &Constructs);

/// Plain text of several lines.
std::string describeArray(const Program &P, const Mapping &M);
std::string describeLoop(const Construct &C);

// Regions.cpp: says where the run may choose the as-written form.
void reportRegions(const Unit &U, const Module &M);

// Sweeps.cpp: remarks on nests without a directive, and on sweeps.
/// Says nothing about a construct that is not provisional.
void reportProvisional(const Construct &C);

} // namespace hpf

#endif
