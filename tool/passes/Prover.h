// Proves that loops carry no dependence, perhaps on conditions that the run checks.
#ifndef HPF_PASSES_PROVER_H
#define HPF_PASSES_PROVER_H

#include "dependence/Dependences.h"
#include "passes/Common.h"

namespace hpf {

class Doubts;

bool isSamePlace(const Address &A, const Address &B);
/// Whether the root of the place is sure to point to the start of an object.
bool startsObject(const Nest &N, const Address &Place);
/// What one subscript makes of its root.
inline clang::QualType rowTypeOf(const Address &Place) {
    return Place.Base.Value->getType()->getPointeeOrArrayElementType()->getCanonicalTypeUnqualified();
}
inline bool haveOneRoot(const Access &A, const Access &B) {
    return A.Place.Base == B.Place.Base && A.Place.Tables == B.Place.Tables && A.arrayRows() == B.arrayRows();
}

/// A function that takes guards adds to them what its proof needs, whether or not it succeeds.
class Prover {
public:
    explicit Prover(const Nest &N) : N(N), Test(dependencesOf(N)) {}

    /// Whether the iterations of an inner loop may run in any order, the nest's reductions aside. Unless they
    /// run `OneByOne` on each thread, they may also run side by side.
    /// `IsExcused` is asked about a store and another access of its array that may meet.
    bool isIndependent(const Loop &L, std::vector<Guard> &Guards, bool OneByOne = false,
                       llvm::function_ref<bool(const Access &, const Access &)> IsExcused = nullptr) const;

    /// Whether `Conflicts`, which takes the two for one array, does not apply to them.
    bool areApart(const Access &Writer, const Access &Other, std::vector<Guard> &Guards,
                  llvm::function_ref<bool()> Conflicts) const;

    /// Whether the two meet in different iterations of a loop around both; with `Ordered`, the writer first.
    bool carriesDependence(const Access &Writer, const Access &Other, bool Ordered) const;

    /// Whether a call may read what the writer stores, other than through the pointers that it is handed.
    bool mayRead(const CallUse &Use, const Access &Writer) const;

    /// Whether no scalar carries a value from one iteration of the loop to the next.
    bool hasPrivateScalars(const Loop &L) const;

    const Doubts &doubts() const;

    const Nest &N;
    const Dependences &Test;

private:
    mutable std::shared_ptr<const Doubts> Doubted;
};

} // namespace hpf

#endif
