// How the arrays behind a pointer may lie.
#ifndef HPF_IR_LAYOUTHINT_H
#define HPF_IR_LAYOUTHINT_H

#include <cstdint>
#include <set>

namespace hpf {

/// A guess that only chooses between forms of code; the runtime looks at the real layout. Bit d stands for
/// the d-th dimension from the end.
struct LayoutHint {
    bool Mapped = false;
    unsigned Distributed = 0;
    unsigned Scattered = 0;         ///< Owners' indices are not one range.
    unsigned Rank = 0;              ///< The highest; 0 if unknown.
    std::set<int64_t> Strides = {}; ///< Of flat arrays whose shapes are constants.

    bool add(const LayoutHint &Other);
};

} // namespace hpf

#endif
