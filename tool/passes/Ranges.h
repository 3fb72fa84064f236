// Which references of an inspected loop need no slots, and how little of the loop its inspector has to run.
#ifndef HPF_PASSES_RANGES_H
#define HPF_PASSES_RANGES_H

#include "ir/Inspection.h"

namespace hpf {

/// A reference that may become part of a lookup.
struct IndirectUse {
    const clang::Expr *Source;
    const Access *Of; ///< Null for the update of a scatter.
    const clang::Expr *Unit;
    Lookup Alone;
    LayoutHint Hint;
    /// As `value[k]` for k in [row[i], row[i + 1]): neighboring iterations name neighboring stretches.
    bool IsInterval = false;
    /// A subscript that is rounded otherwise than in the inspector might name a place beyond a window's
    /// margin.
    bool MayLeap = false;
    const Loop *Stable = nullptr;  ///< The loop in each of whose iterations the unit is one and the same.
    const Loop *Samples = nullptr; ///< The unit is a row, along which this loop takes samples.
    const Loop *Along = nullptr;   ///< In each run of this loop, the units fill a range.
};

/// False if its array is known to lie otherwise than in blocks of whole rows, or if it may leap.
bool maySuitWindow(const IndirectUse &C);

/// Sets `Along`, and HPF_RANGES: for intervals, and with `MayTakeAll` for all, if their windows are sure to
/// be dense.
void chooseRanges(const Kernel &Plan, bool MayTakeAll, std::vector<IndirectUse> &All);

/// The loops whose ends tell all that the candidates name, and the masks that are ignored for that.
SliceParts findShortcuts(const Kernel &Plan, llvm::ArrayRef<IndirectUse> All);
/// Whether a slice with these shortcuts may arrive at a part that the loop skips.
bool isUnmasked(const Unit &U, const SliceParts &Shortcuts, const clang::Stmt *Part);

} // namespace hpf

#endif
