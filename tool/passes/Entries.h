// Whether a loop of a nest has any trips, as far as code before the nest can tell.
#ifndef HPF_PASSES_ENTRIES_H
#define HPF_PASSES_ENTRIES_H

#include "analysis/Nest.h"

namespace hpf {

/// The loop has no trips unless `First Relation Bound`. Both are invariant, and can be evaluated if the loops
/// around it have trips.
struct Entry {
    Poly First, Bound;
    clang::BinaryOperatorKind Relation;
    bool IsWide;    ///< They are compared as unsigned numbers.
    bool IsCertain; ///< They are constants that compare so.
};

std::optional<Entry> entryOf(const Nest &N, const Loop &L);

/// Whether a call that changes nothing may still divide by zero, fault or stop the program.
bool mayTrap(const clang::CallExpr *Call);

} // namespace hpf

#endif
