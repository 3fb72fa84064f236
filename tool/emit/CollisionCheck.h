// Prints the test, before a marked loop, of the stores that it makes through index arrays.
#ifndef HPF_EMIT_COLLISIONCHECK_H
#define HPF_EMIT_COLLISIONCHECK_H

#include "emit/Rewriter.h"

namespace hpf {

/// Statements that point `hpf_hindered` to an hpf_obstacle, on all processes, if the loop must run as
/// written.
void emitCollisionCheck(Rewriter &Outside, const Construct &C, Code &Out);

} // namespace hpf

#endif
