// The trips of sequential loops at which the program's signal handlers may run; see <hpf/outside.h>.
#ifndef HPF_EMIT_SIGNALPOINTS_H
#define HPF_EMIT_SIGNALPOINTS_H

#include "emit/Rewriter.h"

namespace hpf {

/// The call to put before the body of a loop, or before the condition of a `while` whose body is empty. Empty
/// for any other node, and for a loop that needs none.
std::string signalPointBefore(const Rewriter &R, const clang::Stmt *S);
/// The call to become the body of a `for` whose body is empty; or nothing, likewise.
std::string signalPointAsBody(const Rewriter &R, const clang::Stmt *S);

} // namespace hpf

#endif
