// How much memory lies behind a pointer of which the threads have copies; see <hpf/scratch.h>.
#ifndef HPF_IR_EXTENT_H
#define HPF_IR_EXTENT_H

#include "ir/Poly.h"

namespace hpf {

/// The bytes behind the pointers of one level of a table.
struct Stretch {
    /// The first and the last value of each subscript. They are invariant.
    std::vector<std::pair<Poly, Poly>> Subscripts;
    /// From where those lead, if that is not the one item that they name.
    std::optional<std::pair<Poly, Poly>> Bytes = std::nullopt;
    bool IsWholeBlock = false; ///< From malloc, and instead of the two above.

    bool operator==(const Stretch &Other) const {
        return Subscripts == Other.Subscripts && Bytes == Other.Bytes && IsWholeBlock == Other.IsWholeBlock;
    }
};

struct Box {
    std::vector<Stretch> Levels;
    bool Exists = false, IsStored = false;
};

struct Extent {
    unsigned Depth = 1; ///< 1 for a block, 2 for a table of rows, and so on.
    std::vector<Box> Boxes = {};
};

} // namespace hpf

#endif
