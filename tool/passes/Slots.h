// The part of an array that a pointer argument gives to one iteration: its element, its row, or the elements
// up to where the next iteration's pointer starts, as the three of `&x[3 * i]`.
#ifndef HPF_PASSES_SLOTS_H
#define HPF_PASSES_SLOTS_H

#include "analysis/Nest.h"

namespace hpf {

/// `Count` times the size of what `Stars` stars make of the root. Without stars, of `Type`.
struct Slot {
    Poly Count = 1;
    unsigned Stars = 0;
    clang::QualType Type = {};
    bool IsTableRow = false; ///< Only the run knows its size.
    bool IsFixed = false;    ///< All iterations pass the same pointer.
    /// The next iteration of the marked loop starts right behind it.
    bool IsTight = false;

    bool isOneNumber() const { return IsTight && Count == 1 && Type->isScalarType() && !IsTableRow; }
    std::optional<int64_t> bytes(const clang::ASTContext &Context) const;
};

Slot slotOf(const Nest &N, const Access &Passed);

/// The nest's record of a pointer argument, or null.
const Access *accessFor(const Nest &N, const clang::Expr *Argument);

/// Whether a store of the nest that passes the test may go to the same array, by the same name.
bool isStored(
    const Nest &N, const Access &Passed,
    llvm::function_ref<bool(const Access &)> Counts = [](const Access &) { return true; });

} // namespace hpf

#endif
