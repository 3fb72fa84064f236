// Questions about some iterations of a nest, each of which has a letter for a name.
#ifndef HPF_DEPENDENCE_INSTANCES_H
#define HPF_DEPENDENCE_INSTANCES_H

#include "dependence/Solver.h"
#include "ir/Nest.h"

namespace hpf {

/// A value as it is in one of the iterations.
struct ValueAt {
    char Instance;
    Poly Value;
};

/// Conditions on them. What is not affine is left out, so `Solver::isEmpty` proves that they cannot hold.
class Instances {
public:
    explicit Instances(const Nest &N) : N(N) {}

    Instances &atLeast(const ValueAt &Greater, const ValueAt &Less);
    Instances &equal(const ValueAt &One, const ValueAt &Other) {
        return atLeast(One, Other).atLeast(Other, One);
    }
    /// The iteration is one of this loop and of those around it.
    Instances &runs(char Instance, const Loop *L);
    /// Each makes its access, and the two touch one element.
    Instances &meet(char One, const Access &A, char Other, const Access &B);

    Constraints System;

private:
    /// The tests of the `if` statements around the access hold.
    void reaches(char Instance, const Access &A);

    const Nest &N;
};

/// Values whose minimum, or maximum, this one is. That is itself, unless it chooses.
std::vector<Poly> armsOf(const Poly &Value, bool OfMinimum);

} // namespace hpf

#endif
