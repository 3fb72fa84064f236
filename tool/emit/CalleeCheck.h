// Prints the test, before a marked loop, of the functions that it calls.
#ifndef HPF_EMIT_CALLEECHECK_H
#define HPF_EMIT_CALLEECHECK_H

#include "emit/Rewriter.h"

namespace hpf {

/// Statements that point `hpf_hindered` to an hpf_obstacle, on all processes, if the loop must run as
/// written.
void emitCalleeCheck(Rewriter &Outside, const Construct &C, Code &Out);

/// In the loop's body, the footprint that the test has confirmed for an argument; "0" if there is none.
std::string checkedFootprint(const Construct &C, const clang::Expr *Argument);

} // namespace hpf

#endif
