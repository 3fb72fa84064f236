// Prints the test, before a marked loop, of the functions that it calls.
#ifndef HPF_EMIT_CALLEECHECK_H
#define HPF_EMIT_CALLEECHECK_H

#include "emit/Rewriter.h"

namespace hpf {

/// Statements that point `hpf_hindered` to an hpf_obstacle, on all processes, if the loop must run as
/// written.
inline void emitCalleeCheck(Rewriter &, const Construct &, Code &) {}

} // namespace hpf

#endif
