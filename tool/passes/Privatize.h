// Scratch arrays: memory that each trip of a loop fills before it reads it, and so may have for itself.
#ifndef HPF_PASSES_PRIVATIZE_H
#define HPF_PASSES_PRIVATIZE_H

#include "passes/Prover.h"

namespace hpf {

/// Whether a trip of the loop reads nothing of the variable, or behind it, that it has not stored itself.
bool isFilledFirst(const Nest &N, const clang::VarDecl *Variable, const Loop &L);

/// Whether the access is to a private array that carries nothing from one trip of the loop to the next.
inline bool isScratchOf(const Nest &N, const Access &A, const Loop &L) {
    return A.Place.IsPrivate && A.Place.Object &&
           (N.U.isDeclaredWithin(A.Place.Object, L.For) || isFilledFirst(N, A.Place.Object, L));
}

/// A nest without a directive, analyzed again with its scratch arrays as `new`; null if it has none. That is
/// right if the guards hold, and if its kernels keep what later code may read.
std::unique_ptr<Nest> withPrivateScratch(const Nest &Shared, std::vector<Guard> &Guards);

} // namespace hpf

#endif
