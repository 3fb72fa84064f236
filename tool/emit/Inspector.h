// Prints the two bodies of a nest with lookups, and tells the runtime about them.
#ifndef HPF_EMIT_INSPECTOR_H
#define HPF_EMIT_INSPECTOR_H

#include "emit/Body.h"

namespace hpf {

/// Declares `hpf_inspected`, the plan's hpf_inspector, and the tables that it points to.
void describeInspector(Rewriter &Outside, const LoopPlan &Plan, Code &Out);

/// The inspector and the executor, which together stand for the counted body.
void emitInspected(Output &Out, const LoopPlan &Plan, const Partials &Private, Code &To);

} // namespace hpf

#endif
