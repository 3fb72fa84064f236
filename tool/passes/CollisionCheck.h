// Whether a marked loop may be divided, given the index arrays and variables that place its stores.
#ifndef HPF_PASSES_COLLISIONCHECK_H
#define HPF_PASSES_COLLISIONCHECK_H

#include "passes/Doubts.h"

namespace hpf {

/// An access whose addresses a probe notes.
struct Suspect {
    const Access *Of;
    Breadth Size;
    const Loop *Along =
        nullptr;          ///< It walks through neighbors in this loop, whose first iteration notes all.
    bool IsInput = false; ///< The probe depends on it, so not even its own iteration may store there.
};

/// A pass over the iterations that only computes addresses.
struct Probe {
    LoopPlan Plan; ///< Its inspection has no lookups, only code and inputs.
    std::vector<Suspect> Suspects;
    std::set<const clang::Stmt *> RunOnce;        ///< Inner loops whose first iteration tells all.
    std::vector<const clang::VarDecl *> Privates; ///< Declared outside the loop.
    int64_t Grain = 1;                            ///< Divides all addresses and sizes.
    bool ListsAllInputs = true;                   ///< So its verdict stands until they change.
};

/// The loop is divided if one of the probes finds no collision, or if nothing is in doubt.
struct Trial {
    std::vector<Probe> Probes;
    std::optional<Obstacle> Failure; ///< None if nothing is in doubt.
};

/// Two roots that are taken for different arrays. If both point to the start of one, they need only differ.
struct Separation {
    Guard Roots;
    bool AreStarts;
};

struct CollisionCheck {
    std::vector<OpenDistance> Distances;
    std::vector<Separation> Separations;
    Trial IfSeparate, Otherwise;
};

/// Sets `C.Undivided`, `C.Collisions` or neither. The variants are complete.
void planCollisionCheck(const Prover &Prove, Construct &C);

} // namespace hpf

#endif
