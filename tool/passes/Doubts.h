// Finds the pairs of accesses for which a claim of independence depends on data.
#ifndef HPF_PASSES_DOUBTS_H
#define HPF_PASSES_DOUBTS_H

#include "passes/Prover.h"

namespace hpf {

/// Two accesses that different iterations might make to one place. The first stores.
struct Doubt {
    const Access *Writer, *Other;
    bool RestsOnMask; ///< Without their conditions, they would surely collide.
};

Breadth breadthOf(const Nest &N, const Access &A);

/// Of what the access touches, without any dimensions.
inline clang::QualType itemTypeOf(const Access &A) {
    return A.Escapes ? elementTypeOf(A.Source->IgnoreParenImpCasts()) : A.Source->getType();
}

class Doubts {
public:
    explicit Doubts(const Nest &N);

    std::vector<Doubt> about(const Loop &Carrier) const;
    std::vector<OpenDistance> distancesIn(const Loop &Carrier) const;
    /// Not so a pointer that all iterations hand to an outside function: if that stores, its own check fails.
    bool stores(const Access &A) const { return traitsOf(A).Stores; }
    /// As the function of this name, but it also knows where pointers come from, and more about types.
    Aliasing relation(const Access &A, const Access &B) const;
    /// For accesses with one root. Whether an iteration of the marked loop may read what it has stored.
    bool mayFeed(const Access &Writer, const Access &Read) const;
    /// For accesses with one root.
    bool mayConflict(const Access &A, const Access &B, const Loop &Carrier) const;
    /// Whether no formula that is linear in the loops' indices gives its place.
    bool isIrregular(const Access &A) const { return traitsOf(A).IsIrregular; }

    std::vector<const Access *> Shared; ///< The accesses to memory that iterations have in common.

private:
    /// What is known of one access, whichever it is paired with.
    struct Traits {
        bool IsShared = false, Stores = false, IsIrregular = false, IsCoveredByStore = false;
        Objects Around;
        mutable std::optional<bool> ComesFromData;
    };

    const Traits &traitsOf(const Access &A) const { return Known[&A - N.Accesses.data()]; }
    /// A store and another access, or the same, that may decide whether the loop is independent.
    using Pair = std::pair<const Access *, const Access *>;
    std::vector<Pair> within(const Loop &Carrier) const;
    bool isInDoubt(const Access &Writer, const Access &Other, const Loop &Carrier) const;
    bool restsOnMask(const Access &Writer, const Access &Other, const Loop &Carrier) const;

    const Nest &N;
    const Dependences &Test;
    std::vector<Traits> Known;
};

/// A store that a function of this file makes for the nest, at a subscript that comes from memory; or null.
const clang::Expr *findIndirectStoreInCallee(const Nest &N);

/// Whether the claims of the nest are tested before it runs.
bool testsClaims(const Nest &N);
/// Whether an inner loop has a directive that is taken at its word. The run tests only the outermost claim,
/// so one that depends on data or on a distance is not.
bool isVouchedFor(const Prover &Prove, const Loop &Inner);

/// The pairs for which a formula can prove the claim false.
std::vector<Refutation> findRefutations(const Prover &Prove);

} // namespace hpf

#endif
