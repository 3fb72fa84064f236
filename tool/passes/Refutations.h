// False claims that an odd value makes: two pointers into one array, two planes that are one, or a stride
// shorter than its row.
//
// Most loops over pointers hold such a pair, and a second form would cost them their teams and time tiles. So
// a formula tests them before the loop is divided, and stops the run.
#ifndef HPF_PASSES_REFUTATIONS_H
#define HPF_PASSES_REFUTATIONS_H

#include "passes/Prover.h"

namespace hpf {

std::vector<Refutation> findRefutations(const Prover &Prove);

} // namespace hpf

#endif
