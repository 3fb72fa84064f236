// The deepest nesting that the stages take. They recurse over the syntax tree, and over loops.
#ifndef HPF_FRONTEND_LIMITS_H
#define HPF_FRONTEND_LIMITS_H

#include "directive/Directive.h"
#include "source/Reporter.h"

namespace hpf {

/// Each reports the first place that is past a limit, and returns whether there is none.
bool checkLimits(const clang::ASTContext &Context, Reporter &Report);
bool checkLimits(const Directives &All, Reporter &Report);

} // namespace hpf

#endif
