// Prints the parts of a sweep that differ from those of other nests, and the provisos of a variant.
#ifndef HPF_EMIT_SWEEPS_H
#define HPF_EMIT_SWEEPS_H

#include "emit/Partials.h"

namespace hpf {

/// Sets `hpf_fits` to whether the variant's guards and provisos hold.
void emitProviso(Rewriter &Outside, const Variant &V, Code &Out);

/// Declares `hpf_order`, the plan's hpf_sweep.
void describeSweep(const LoopPlan &Plan, Code &Out);

/// The loops over the tile `hpf_now`, which leans as `hpf_lean` says.
void emitSweepTile(Output &Out, const LoopPlan &Plan, const Partials &Private, Code &To);

/// Hands the variables, if there are any, to a function that may change them, such as hpf_relay_take.
void emitRelay(llvm::ArrayRef<const clang::VarDecl *> Variables, llvm::StringRef Function, Code &Out);

} // namespace hpf

#endif
