// Plans one pass over a nest.
#ifndef HPF_PASSES_PLANNER_H
#define HPF_PASSES_PLANNER_H

#include "passes/Common.h"
#include "passes/Doubts.h"
#include "passes/Prover.h"
#include "passes/Slice.h"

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

Kernel planStep(const Prover &Prove, const StepRequest &Request);

std::vector<Version> planForall(const Prover &Prove);

// CollisionCheck.cpp: whether a marked loop may be divided, given the index arrays and variables that place
// its stores.
/// Sets `C.Undivided`, `C.Collisions` or neither. The versions are complete.
void planCollisionCheck(const Prover &Prove, Construct &C);

// ImpliedReductions.cpp: reductions that no clause names: arrays that an `independent` loop only updates, as
// in `count[key[i]]++`.
/// Those whose updates may meet in different iterations. Reports nothing.
std::vector<Reduction> findImpliedReductions(const Program &P, const Directive &Mark);

void planAliasCheck(Construct &C);

// Inspection.cpp: how a loop reaches elements through index arrays: what its inspector computes, and what its
// executor indexes.
/// Why the runtime could not tell when a slice would give other results, or null.
const char *problemWithInputs(const Kernel &Plan, const Slice &Code);
/// Fills in the inputs and the settings, once the lookups are known.
void describeInputs(const Kernel &Plan, const Slice &Code, Inspection &To);

/// Whether a scatter goes into a mapped array, by way of an index array.
bool isWorthInspecting(const Nest &N, const Reduction &Scatter);
/// Whether the value comes from memory, also by way of the iteration's own variables.
bool isIndirect(const Nest &N, const clang::Expr *Value);

/// Turns the plan's irregular accesses and its scatters into lookups, as far as it can. `Old` are the reads
/// that must not see the step's stores. Returns whether the plan now has an inspection.
bool planInspection(const Prover &Prove, const std::set<const Access *> &Old, Kernel &Plan);

} // namespace hpf

#endif
