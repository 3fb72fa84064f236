// How a loop reaches elements through index arrays: what its inspector computes, and what its executor
// indexes.
#ifndef HPF_IR_INSPECTION_H
#define HPF_IR_INSPECTION_H

#include "ir/Kernel.h"

namespace hpf {

/// The part of a loop's body that some addresses depend on.
struct SliceParts {
    /// Statements and expressions that the slice arrives at whenever the loop would.
    std::set<const clang::Stmt *> Reached;
    /// Those of them that it runs in full.
    std::set<const clang::Stmt *> Evaluated;
    /// Branches whose condition it does not evaluate, so that it runs both arms; and loops whose `continue`
    /// it ignores.
    std::set<const clang::Stmt *> Unmasked;
    /// Loops of which it runs only the first and the last iteration.
    std::set<const clang::Stmt *> Skimmed;
};

/// One hpf_lookup.
struct Lookup {
    Root Base;
    unsigned Tables = 0;
    std::vector<Poly> Rows; ///< The one entry that it uses of each of the first tables.
    unsigned Stars = 1;     ///< This many make an element, or a row, of the root.
    int Flags = 0;
    /// The parts of its references that name that element or row, or that point to it.
    std::vector<const clang::Expr *> Units;
    std::vector<const clang::Expr *> References;
    unsigned Trace = 0, Column = 0, Reduction = 0;

    bool hasSlots() const { return !(Flags & (rt::HPF_RANGES | rt::HPF_REPLICATED)); }
};

/// At some expression, the inspector notes an element for a lookup.
struct Recording {
    unsigned Lookup;
    /// The subscript of the lookup's root. Null if the expression itself is one of the lookup's units.
    const clang::Expr *Index;
    std::optional<unsigned> Run = std::nullopt; ///< That the element is part of.
};

/// What a reference names during one run of an inner loop. The inspector notes it as one range.
struct ElementRun {
    const Loop *Along;
    unsigned Lookup;
};

/// One hpf_input.
struct Input {
    Root Base;
    int64_t Stride = 0, Offset = 0, Width = 0;
};

struct Inspection {
    std::vector<Lookup> Lookups;
    std::vector<const Loop *> Traces; ///< Loops with a row of slots for each iteration.
    std::vector<ElementRun> Runs;
    bool HasDirectExecutor = false; ///< Always, if there are no traces.
    SliceParts Code;
    std::multimap<const clang::Expr *, Recording> Recordings;
    std::vector<Input> Inputs;
    std::map<const clang::Expr *, unsigned> InputOfLoad;
    std::vector<const clang::VarDecl *> Settings;
    std::vector<Guard> Guards; ///< Unless they hold, the loop might change an index before it uses it.
};

/// Whether an executor reads slots, and so must run the iterations in the inspector's order.
inline bool readsSlots(const Kernel &Plan) { return Plan.Inspected && !Plan.Inspected->Traces.empty(); }

inline unsigned columnsOf(const Inspection &I, unsigned Trace) {
    return llvm::count_if(I.Lookups, [&](const Lookup &L) { return L.hasSlots() && L.Trace == Trace; });
}

} // namespace hpf

#endif
