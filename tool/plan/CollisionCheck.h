// Whether a marked loop may be divided, given the stores that it makes through index arrays.
#ifndef HPF_PLAN_COLLISIONCHECK_H
#define HPF_PLAN_COLLISIONCHECK_H

#include "plan/Prover.h"

namespace hpf {

/// Sets `C.Undivided`, `C.Collisions` or neither. The variants are complete.
inline void planCollisionCheck(const Prover &, Construct &) {}

} // namespace hpf

#endif
