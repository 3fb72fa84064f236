// Several iterations of an independent loop that go side by side through the loops inside it. Each is a lane,
// which keeps the order of its own operations, so no bit changes. Between the loops that they share, the
// lanes run one by one, and keep their variables in arrays.
#ifndef HPF_PASSES_LANES_H
#define HPF_PASSES_LANES_H

#include "passes/Innermost.h"

namespace hpf {

/// Lanes that read rows take long stretches of them, since otherwise a cache line would be all that is used
/// of each row. A group then has as many lanes as there are iterations left, from `VectorLanes` on.
constexpr int UnrolledLanes = 4, VectorLanes = 8, WideLanes = 256, WidestLanes = 1024;

/// An element that a variable stands for.
struct HeldElement {
    std::vector<const clang::Expr *> Uses;
    const clang::Expr *Loaded = nullptr, *Stored = nullptr; ///< Two of those. It need not be stored.
};

/// A loop that all lanes take together.
struct SharedLoop {
    enum KindType {
        Around,   ///< It holds shared loops.
        Jammed,   ///< It has been unrolled and jammed. The lanes are unrolled too, and share its loads.
        Unrolled, ///< Each lane walks a row of its own, and their chains of operations overlap.
        Vector,   ///< They are the lanes of a vector.
        Wide      ///< The same, and they run along the rows.
    };
    KindType Kind;
    const Node *Tree;
    /// Whether the ends of its range, or of a jammed tree's vector loop, move evenly from lane to lane.
    bool FirstMoves = false, BoundMoves = false;
    std::optional<Clauses> Simd = std::nullopt; ///< Of the loop over the lanes.
    std::vector<HeldElement> Held = {};         ///< By each lane, throughout the loop.
    std::vector<HeldElement> Cells = {};        ///< Of reductions, by all lanes, for one trip.

    bool isRagged() const { return FirstMoves || BoundMoves; }
};

struct Lanes {
    int Count = 0;
    std::map<const clang::Stmt *, SharedLoop> Loops;
    std::vector<const clang::VarDecl *> Variables; ///< Each lane has its own.
    bool SparesLast = false; ///< The last iteration runs as written, to leave its values in variables.

    bool isWide() const { return Count >= WideLanes; }
};

/// The text of a loop's body, after any declaration of its index.
inline const Node &statementIn(const Node &For) {
    return For.body().Kind == Node::Block ? For.body().Children.back() : For.body();
}

/// Spread.cpp. The tree that runs the loop in groups of lanes.
Node spread(const Kernel &Plan, const Node &Around, const Lanes &Group);

} // namespace hpf

#endif
