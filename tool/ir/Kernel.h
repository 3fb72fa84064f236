// A kernel: one pass over the iterations of a nest, with what the runtime is told about it.
#ifndef HPF_IR_KERNEL_H
#define HPF_IR_KERNEL_H

#include "ir/Magnitudes.h"
#include "ir/Tree.h"

namespace hpf {

/// The runtime's flags, which plans use as they are.
namespace rt {
#include <hpf/region.h>
#include <hpf/threads.h>
} // namespace rt

/// The flags for so many levels of tables.
inline int tableFlags(size_t Tables) {
    return Tables ? rt::HPF_TABLE | HPF_DEPTH(static_cast<int>(Tables)) : 0;
}
inline unsigned tablesIn(int Flags) {
    using rt::HPF_TABLE;
    return HPF_DEPTH_IN(Flags);
}

/// A loop whose iterations the runtime divides.
struct Level {
    const Loop *L = nullptr;
    bool IsDense = true;
    /// For bounds that depend on outer indices: the first and the last value of any iteration.
    std::optional<std::pair<Poly, Poly>> Hull;
    bool IsIndexLive = false;
    bool MovesInnermost = false; ///< HPF_INNERMOST
    bool MayLeaveHome = false;   ///< HPF_MOVABLE
    bool IsUneven = false;       ///< HPF_UNEVEN
};

/// One hpf_subscript.
struct SubscriptPlan {
    int Flags = 0;
    int Level = -1;
    Poly Scale, Low, High;
    Poly Operand; ///< The divisor or the modulus.
    std::optional<Poly> From, To;
    Poly ElseScale, ElseOffset;
    /// The stride is `Stride` times the size of what this many stars make of the root.
    unsigned Stars = 0;
    Poly Stride = 1;

    bool isExact() const { return Low == High && !(Flags & (rt::HPF_ANY | rt::HPF_DIVIDE)); }
};

struct Reference {
    const Access *Of = nullptr;
    std::vector<Subscript> Subscripts;
    std::vector<int64_t> Offsets;

    /// What a callee adds to one of the subscripts. If they were split from a flat one, the last has it all.
    Poly reachIn(size_t Dim) const {
        const size_t Later = Subscripts.size() - 1 - Dim;
        return Of->Reach && Later < Of->Reach->size() ? (*Of->Reach)[Of->Reach->size() - 1 - Later] : 0;
    }
};

/// One hpf_view.
struct View {
    Root Base;
    std::vector<Poly> Rows; ///< The root is this entry of the tables behind `Base`.
    const Mapping *Template = nullptr;
    unsigned ElementStars = 0;
    bool IsPositional = false;
    int Flags = 0;
    std::vector<SubscriptPlan> Subscripts;
    std::vector<Reference> References;
    /// In a sweep: the written view whose window it takes, since they differ by constants. That saves
    /// registers.
    std::optional<size_t> SharesWindow = std::nullopt;

    /// HPF_LIMITED: the indices of one level outside which the tests of the body keep it from the view.
    std::optional<SubscriptPlan> Limit = std::nullopt;

    bool isAccessed() const { return Flags & (rt::HPF_READS | rt::HPF_WRITES); }
};

/// One hpf_root. Without a base, it stands for plain memory that no root reaches.
struct RootPlan {
    Root Base;
    std::vector<Poly> Rows;
    int Flags = 0;
    const Reduction *Scatter = nullptr;
    const Access *Cause = nullptr;
    /// For a scatter that a vectorized loop updates: the first and the last value of each subscript, for each
    /// of its updates.
    std::vector<std::vector<std::pair<Poly, Poly>>> Bounds = {};
};

/// A proof took these two for different arrays, or for one and the same pointer if `MayBeEqual`.
struct Guard {
    const Access *One, *Other;
    bool MayBeEqual;
};

/// A mask or a declaration of a forall, which one step computes and later ones read back.
struct KeptValue {
    unsigned Stream;
    bool IsComputed;
};

/// For each level, the trips from an iteration to a later one that touches the same element.
using Distance = std::vector<int64_t>;

struct SweepPlan {
    std::set<Distance> Distances;
    std::vector<unsigned> Order; ///< The levels as a tile nests them.
    bool MayRemap = false;
    int Weight = 1; ///< An iteration takes as long as so many of a simple stencil.

    /// So many trips of the last level but one run in lockstep, each `Lag` trips of the last behind the one
    /// before it. Their chains of dependent operations then overlap.
    int Rows = 1, Lag = 0;
    /// A row keeps in a variable what one trip stores and the next reads.
    struct Forwarded {
        const Access *Writer;
        std::vector<const Access *> Readers;
    };
    std::vector<Forwarded> Forwards;
    bool MayVectorize = false; ///< The level that a tile runs innermost.

    bool isInterchanged() const { return !llvm::is_sorted(Order); }
};

struct Inspection;
struct TrianglePlan;

/// A formula which shows that two iterations meet.
struct Refutation {
    const Access *Writer, *Other;
    /// They do if this is not 0 and the roots are equal. With `Slope`, it is the difference of two subscripts
    /// that both grow by so much with the index, and the roots may lie anywhere.
    Poly Value;
    std::optional<Poly> Slope = std::nullopt;
};

/// One pass over the iterations: an `independent` loop, or a step of a forall.
struct Kernel {
    enum ScheduleType {
        Tiles,  ///< The runtime hands each thread tiles of the levels.
        Static, ///< Threads take equal blocks of level 0; with processes on, of each of the process's tiles.
        InOrder ///< The program's own loops, on one thread.
    };
    const Nest *N = nullptr;
    ScheduleType Schedule = Tiles;
    std::set<const clang::Stmt *> Omitted; ///< The statements of other steps.
    bool RunsAsWritten = false; ///< In order, and without a temporary. It has no levels and no views.

    int Flags = 0;
    std::vector<Level> Levels;
    std::vector<View> Views;
    std::vector<unsigned> Homes;
    std::vector<const Access *> Irregular;               ///< Mapped, and in no view or lookup.
    std::map<const Access *, const char *> WhyIrregular; ///< For those that an inspector was tried on.
    std::shared_ptr<const Inspection> Inspected;         ///< With HPF_INSPECTED.
    /// Calls that get their mapped arguments from views, so the counted body calls a copy without accessors.
    std::set<const clang::CallExpr *> LocalCalls;
    /// Those of them whose own reads are references of views.
    std::set<const clang::CallExpr *> ViewedCalls;
    std::vector<RootPlan> Roots;
    std::map<const clang::Expr *, unsigned> RootOfStore;
    /// Those of these stores that are made as they are written. A tile notes all their places at its end.
    std::set<const clang::Expr *> BulkStores;
    std::vector<Guard> Guards; ///< Unless they hold, only the outer loop is independent.
    std::vector<Refutation> Refutations;
    WideValues Wide; ///< The views hold only if none of these is huge.
    std::vector<const clang::VarDecl *> LastValues;
    std::map<const clang::Expr *, KeptValue> Kept;
    std::shared_ptr<const SweepPlan> Sweep; ///< If set, the levels are not independent.
    /// If set, it has one level, whose trips depend on each other, and no views. One pass makes its tree.
    std::shared_ptr<const TrianglePlan> Triangle;

    /// The loops of a tile. The first is the counted body, if there is one, and then the second may be the
    /// general one.
    Node Body, Fallback;
    /// If it has children: what stands for the loop in the as-written forms that hold it.
    Node Alone;
    std::set<const clang::CallExpr *> VectorRoots; ///< Square roots that `Body` takes without setting errno.
    /// What the passes over the tree have done, each to a loop.
    std::vector<std::pair<const Loop *, std::string>> Transformed;

    bool includes(const clang::Stmt *S) const;
    int levelOf(const Loop *L) const;
    /// Whether an iteration of the levels may make the one access before the other.
    bool mayPrecede(const Access &One, const Access &Other) const;
    /// Whether there is a counted body, and whether it differs from the general one.
    bool hasCountedBody() const { return !(Flags & rt::HPF_GENERAL_ONLY); }
    bool hasGeneralBody() const {
        return !hasCountedBody() || (Flags & (rt::HPF_USES_VIEWS | rt::HPF_INSPECTED)) || !Guards.empty();
    }
};

/// The statements of a loop's body that do something and that the plan includes.
std::vector<const clang::Stmt *> statementsOf(const Kernel &Plan, const clang::Stmt *Body);

/// How the loop's header compares, in the flags of hpf_level_set.
std::string relationFlags(const Loop &L);

/// Who runs an iteration, in words for the user. `Spell` gives the text of an element.
std::string describeHome(const Kernel &Plan, llvm::function_ref<std::string(const clang::Expr *)> Spell);

} // namespace hpf

#endif
