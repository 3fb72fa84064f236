// Exact questions about pairs of accesses, answered by cheap tests or else by isl.
//
// What is not affine is left out of a question, and an isl error or an exhausted budget counts as "may", so a
// "no" is always a proof.
#ifndef HPF_DEPENDENCE_DEPENDENCES_H
#define HPF_DEPENDENCE_DEPENDENCES_H

#include "analysis/Nest.h"
#include "dependence/Solver.h"

namespace hpf {

enum class Aliasing {
    None,
    Same,       ///< One root, so subscripts can be compared.
    IfNotApart, ///< Two roots that a run-time test can tell apart.
    Unknown
};

Aliasing aliasing(const Access &A, const Access &B);

inline Objects objectsOf(const Nest &N, const Access &A) {
    return A.Escapes ? N.P.Calls.objectsBehind(A.Source) : N.P.Calls.objectsAround(A.Source);
}

/// As `a[i][0]` and `a[j][1]`, which given one root are never one element.
bool differInConstants(const Access &A, const Access &B);

/// An access with `[i + 1][j]` for the flat subscript `[(i + 1) * m + j]`.
struct Delinearized {
    Access Split;
    std::vector<Poly> Strides = {}; ///< Of all dimensions but the last.
    std::vector<Poly> Extents = {}; ///< If it is sure: of all dimensions but the first.
};

/// A store that is sure to have run before some read: in the same trip of a loop around both, or in all its
/// earlier trips.
struct Precedent {
    const Access *Store;
    const Loop *Around;
    bool IsEarlierTrip;
};

/// The questions take the two roots to be one.
class Dependences {
public:
    explicit Dependences(const Nest &N) : N(N) {}

    /// The nest's accesses, in their order, that neither their roots nor their constants keep apart from this
    /// one of them.
    llvm::ArrayRef<const Access *> partnersOf(const Access &Writer) const;

    /// Whether the two may touch one location in different iterations of `Carrier`, and in the same iteration
    /// of the loops around it. With `Ordered`, only if `A`'s comes first.
    bool mayConflict(const Access &A, const Access &B, const Loop &Carrier, bool Ordered = false) const;
    /// Whether they may touch one location at all, within one iteration of `Shared` if that is given.
    bool mayOverlap(const Access &A, const Access &B, const Loop *Shared = nullptr) const;
    /// Whether they conflict whenever the carrier is long enough and the other loops repeat.
    bool mustConflict(const Access &A, const Access &B, const Loop &Carrier) const;
    /// An invariant that is 1 if they conflict, and otherwise 0. None if the question is not exact.
    std::optional<Poly> whenConflict(const Access &A, const Access &B, const Loop &Carrier) const;

    /// Whether the stores together have set every element that the read names, in one trip of `Scope`.
    bool isCovered(const Access &Read, llvm::ArrayRef<Precedent> Stores, const Loop &Scope) const;

    /// Guesses the rows of a flat array, from its mapping or from all references to it. Nothing shows that a
    /// subscript stays in its row.
    Delinearized delinearize(const Access &A) const;
    /// Splits off only the dimensions whose subscripts provably stay within their extents. So two accesses
    /// with the same extents overlap only if they do in each dimension.
    Delinearized delinearizeSurely(const Access &A) const;

private:
    std::vector<Poly> guessStrides(const Access &A) const;

    const Nest &N;
    mutable Solver Solve;
    mutable std::map<const Access *, std::vector<const Access *>> Partners;
    mutable std::vector<std::pair<Root, std::vector<Poly>>> StridesByRoot;
};

/// Those that all passes over the nest share. Its accesses are complete.
const Dependences &dependencesOf(const Nest &N);

} // namespace hpf

#endif
