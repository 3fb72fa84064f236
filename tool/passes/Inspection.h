// How a loop reaches elements through index arrays: what its inspector computes, and what its executor
// indexes.
#ifndef HPF_PASSES_INSPECTION_H
#define HPF_PASSES_INSPECTION_H

#include "passes/Slice.h"

namespace hpf {

/// One hpf_lookup.
struct Lookup {
    Root Base;
    bool IsTable = false;
    std::optional<Poly> Row; ///< The one entry of the table that it uses.
    unsigned Stars = 1;      ///< This many make an element, or a row, of the root.
    int Flags = 0;
    /// The parts of its references that name that element or row, or that point to it.
    std::vector<const clang::Expr *> Units;
    std::vector<const clang::Expr *> References;
    unsigned Trace = 0, Column = 0, Reduction = 0;
    /// The executor tests each subscript, and has slots only for elements outside the section, in a trace of
    /// their own. That spares a slot for each entry of a sparse matrix.
    bool TestsSubscript = false;

    bool hasSlots() const { return !(Flags & (rt::HPF_INTERVAL | rt::HPF_REPLICATED)); }
};

/// At some expression, the inspector notes an element for a lookup.
struct Recording {
    unsigned Lookup;
    /// The subscript of the lookup's root. Null if the expression itself is one of the lookup's units.
    const clang::Expr *Index;
};

/// One hpf_input.
struct Input {
    Root Base;
    int64_t Stride = 0, Offset = 0, Width = 0;
};

struct Inspection {
    std::vector<Lookup> Lookups;
    std::vector<const Loop *>
        Traces; ///< Loops with a row of slots for each iteration; null for `TestsSubscript`.
    SliceParts Code;
    std::multimap<const clang::Expr *, Recording> Recordings;
    std::vector<Input> Inputs;
    std::map<const clang::Expr *, unsigned> InputOfLoad;
    std::vector<const clang::VarDecl *> Settings;
    std::vector<Guard> Guards; ///< Unless they hold, the loop might change an index before it uses it.
};

unsigned columnsOf(const Inspection &I, unsigned Trace);

/// Why the runtime could not tell when a slice would give other results, or null.
const char *problemWithInputs(const LoopPlan &Plan, const Slice &Code);
/// Fills in the inputs and the settings, once the lookups are known.
void describeInputs(const LoopPlan &Plan, const Slice &Code, Inspection &To);

/// Whether a scatter goes into a mapped array, by way of an index array.
bool isWorthInspecting(const Nest &N, const Reduction &Scatter);
/// Whether the value comes from memory, also by way of the iteration's own variables.
bool isIndirect(const Nest &N, const clang::Expr *Value);

/// Turns the plan's loose accesses and its scatters into lookups, as far as it can. `Old` are the reads that
/// must not see the step's stores. Returns whether the plan now has an inspection.
bool planInspection(const Prover &Prove, const std::set<const Access *> &Old, LoopPlan &Plan);

} // namespace hpf

#endif
