// What the run must confirm before it divides a nest.
#ifndef HPF_IR_ASSUMPTIONS_H
#define HPF_IR_ASSUMPTIONS_H

#include "ir/Inspection.h"

namespace hpf {

/// What the run checks before it takes a version, besides its guards and that its sweeps suit the layouts.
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

    /// These entries of a table must be rows in order, each longer than `Span`.
    struct Rows {
        const Access *Of;
        std::vector<std::pair<Poly, Poly>> Box;
        Poly Span;
    };
    std::vector<Rows> Tables;
};

/// The roots that might be other names for the array of an implied reduction, or for one that a loop which
/// may run twice stores to.
struct AliasCheck {
    struct Pair {
        const Access *Update, *Other;
        bool NeedsProof; ///< Or else two pointers to plain memory need only differ.
        Obstacle Failure;
    };
    std::vector<Pair> Pairs;
};

/// The calls whose functions only the run knows, in the terms of <hpf/callees.h>.
struct CalleeCheck {
    struct Argument {
        const clang::Expr *Source;
        std::vector<const char *> Flags = {};
        unsigned Array = 0;
        const Access *Passed = nullptr; ///< If it has a slot.
        Poly Least = 0, Most = 0;
    };

    struct Call {
        const clang::Expr *Callee;
        bool IsByAddress = false; ///< The callee is a pointer that can be evaluated before the loop.
        bool NeedsOwnResult = false;
        std::set<std::string> Stored = {};
        std::vector<Argument> Arguments = {};
    };

    std::vector<Call> Calls;
    /// Whether every plan lets functions use accessors.
    bool ServesReads = true, ServesWrites = true;
};

/// Two accesses that need no probe, since a formula tells whether iterations meet there.
struct OpenDistance {
    Poly Closes;
    Obstacle Failure;
};

/// The bytes that an access touches from its address on. Only an argument has more than one item.
struct Breadth {
    enum { Unknown, Pointee, Row, Counted } Kind = Pointee;
    std::vector<const clang::Expr *> Factors = {}; ///< Counted: other arguments.
};

/// An access whose addresses a probe notes.
struct Suspect {
    const Access *Of;
    Breadth Size;
    const Loop *Along =
        nullptr;          ///< It walks through neighbors in this loop, whose first iteration notes all.
    bool IsInput = false; ///< The probe depends on it, so not even its own iteration may store there.
};

/// A pass over the iterations that only computes addresses.
struct Probe {
    Kernel Plan; ///< Its inspection has no lookups, only code and inputs.
    std::vector<Suspect> Suspects;
    std::set<const clang::Stmt *> RunOnce;        ///< Inner loops whose first iteration tells all.
    std::vector<const clang::VarDecl *> Privates; ///< Declared outside the loop.
    int64_t Grain = 1;                            ///< Divides all addresses and sizes.
    bool ListsAllInputs = true;                   ///< So its verdict stands until they change.
};

/// The loop is divided if one of the probes finds no collision, or if nothing is in doubt.
struct Trial {
    std::vector<Probe> Probes;
    std::optional<Obstacle> Failure; ///< None if nothing is in doubt.
};

/// Two roots that are taken for different arrays. If both point to the start of one, they need only differ.
struct Separation {
    Guard Roots;
    bool AreStarts;
};

struct CollisionCheck {
    std::vector<OpenDistance> Distances;
    std::vector<Separation> Separations;
    Trial IfSeparate, Otherwise;
};

} // namespace hpf

#endif
