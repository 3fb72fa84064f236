// Prints the test that no other root of a nest names the array of an implied reduction.
#ifndef HPF_EMIT_ALIASCHECK_H
#define HPF_EMIT_ALIASCHECK_H

#include "emit/Rewriter.h"

namespace hpf {

/// Sets `hpf_hindered` if one may.
void emitAliasCheck(Rewriter &Outside, const Construct &C, Code &Out);

} // namespace hpf

#endif
