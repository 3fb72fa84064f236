// Plans one pass over a nest.
#ifndef HPF_PASSES_PLANNER_H
#define HPF_PASSES_PLANNER_H

#include "passes/Prover.h"

namespace hpf {

/// What a forall or a chain asks of one of its steps.
struct StepRequest {
    std::set<const clang::Stmt *> Omitted;
    std::set<const Access *> Old; ///< Reads that must not see the step's stores.
    bool Defers = false;
    bool GeneralOnly = false;
    /// For a body that runs later: every long loop is a level, and all memory is reached through views but
    /// for what is `Captured` beforehand.
    bool Detached = false;
    std::set<const Access *> Captured = {};
    /// For a sweep: up to this many loops become levels, although they are not independent.
    size_t Swept = 0;
};

LoopPlan planStep(const Prover &Prove, const StepRequest &Request);

/// Chooses the innermost loops that get `omp simd`. The rest of the plan is complete. A sweep has yet to
/// choose the order of its levels.
void planSimd(const Prover &Prove, LoopPlan &Plan, bool IsSweep);

/// Chooses the loops to unroll and jam, among those around the vectorized ones.
void planJams(const Prover &Prove, LoopPlan &Plan);

std::vector<Variant> planForall(const Prover &Prove);

void planTeams(const Program &P, std::vector<Construct> &Constructs);

/// The statements of a loop's body that do something and that the plan includes.
std::vector<const clang::Stmt *> statementsOf(const LoopPlan &Plan, const clang::Stmt *Body);

} // namespace hpf

#endif
