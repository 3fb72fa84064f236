// Turns the addresses that a loop touches into the ranges of arrays that must be copied before it.
#ifndef HPF_PASSES_NEEDS_H
#define HPF_PASSES_NEEDS_H

#include "passes/EarlyValues.h"
#include "passes/Footprint.h"

namespace hpf {

/// An address at one point of the loop.
struct Spot {
    Address Place;
    unsigned Tally = 0;
    bool IsSure = false;  ///< It is reached if that tally has trips.
    bool IsExact = false; ///< The loops around it take it through all of its hull.
};

/// What a pointer may point into, where its offset cannot be followed.
struct Origin {
    std::vector<Spot> Spots;
    /// Variables, and whether they may still have their values from before the loop.
    std::vector<std::pair<const clang::DeclRefExpr *, bool>> Variables;
    bool IsUnknown = false;

    void add(const Origin &Other);
};

struct MappedTouch {
    Spot At;
    Origin From;
    bool Writes = false;
    bool IsOpen = false;       ///< It reaches any distance from there.
    std::optional<Poly> Bytes; ///< Or so far.
};

/// All that a walk through the loop has found.
struct Sightings {
    /// Whether a tally surely has trips if `Guard` has.
    bool hasRun(unsigned Number, unsigned Guard) const;
    /// Whether the value can be computed before the loop if tally `Guard` has trips; and stays, if it
    /// `MustStay`.
    bool isEarly(const clang::Expr *E, unsigned Guard, bool MustStay) const;
    bool isEarly(const Poly &Value, unsigned Guard, bool MustStay) const;

    const EarlyValues &Early;
    const std::vector<Tally> &Tallies;
    std::vector<MappedTouch> Touches = {};
    std::map<const clang::VarDecl *, Origin> Assigned = {}; ///< What the loop gives to each pointer variable.
    /// For each tally, whether it surely has no trips when it is counted to have none.
    std::vector<bool> IsExact = {};
};

std::vector<Need> findNeeds(const Nest &N, const Sightings &Seen);

} // namespace hpf

#endif
