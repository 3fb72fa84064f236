// Stores to unmapped memory that are noted for a whole tile at once.
#ifndef HPF_PASSES_BULKSTORES_H
#define HPF_PASSES_BULKSTORES_H

#include "passes/Prover.h"

namespace hpf {

/// Whether the bounds of the loops tell exactly which bytes the store goes to. The kernel has its levels, and
/// runs whole tiles.
bool canNoteInBulk(const Kernel &Plan, const Access &A);
/// The pass that adds the notes to the trees.
void noteBulkStores(const Prover &Prove, Kernel &Plan);

} // namespace hpf

#endif
