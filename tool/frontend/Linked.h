// Runs the stages over a file that knows what the rest of its program says.
#ifndef HPF_FRONTEND_LINKED_H
#define HPF_FRONTEND_LINKED_H

#include "frontend/Action.h"

namespace hpf {

/// Like `run`, with the facts in `Work.Opts.Linked`, if there are any. A file that is right by itself stays
/// so: if the facts lead to an error, it does without its imports, and then without all facts.
Outcome runLinked(const Job &Work);

/// Whether an error is more than a warning that an option has made one.
bool isTrueError(const Finding &F);

} // namespace hpf

#endif
