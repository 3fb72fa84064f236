// How a nest runs whose iterations depend on each other, and what must hold for a nest without a directive.
#ifndef HPF_PASSES_SWEEPPLAN_H
#define HPF_PASSES_SWEEPPLAN_H

#include "passes/LoopPlan.h"

namespace hpf {

/// What the run checks before it takes a variant, besides its guards and that its sweeps suit the layouts.
struct Proviso {
    const Access *Home = nullptr; ///< Must be in a mapped array.
    Poly Accesses;                ///< In one iteration of the outermost loop, roughly.
    int Discount = 1;             ///< So many of them count as one.
    std::vector<const Access *> Mapped;
    std::vector<Poly> NotNegative;

    /// Two subscripts through a pointer that may leave its row differ by `Span` at most, which must be less
    /// than the length of what this many stars make of the root.
    struct Room {
        const Access *Of;
        unsigned Stars;
        Poly Span;
    };
    std::vector<Room> Rooms;

    /// These entries of a table must be the rows with the same numbers, each longer than `Span`.
    struct Rows {
        const Access *Of;
        Poly Low, High, Span;
    };
    std::vector<Rows> Tables;
};

/// For each level, the trips from an iteration to a later one that touches the same element.
using Distance = std::vector<int64_t>;

struct SweepPlan {
    std::set<Distance> Distances;
    std::vector<unsigned> Order; ///< The levels as a tile nests them.
    bool MayRemap = false;

    /// So many trips of the last level but one run in lockstep, each `Lag` trips of the last behind the one
    /// before it. Their chains of dependent operations then overlap.
    int Rows = 1, Lag = 0;
    /// A row keeps in a variable what one trip stores and the next reads.
    struct Forwarded {
        const Access *Writer;
        std::vector<const Access *> Readers;
    };
    std::vector<Forwarded> Forwards;
    /// Views that take the window of a written one, from which they differ by constants. That saves
    /// registers.
    std::map<size_t, size_t> SharedWindows;

    bool isInterchanged() const { return !llvm::is_sorted(Order); }
};

} // namespace hpf

#endif
