// Exact questions about pairs of accesses, answered by isl.
//
// What is not affine is left out of a question, and an isl error or an exhausted budget counts as "may", so a
// "no" is always a proof.
#ifndef HPF_DEPENDENCE_DEPENDENCES_H
#define HPF_DEPENDENCE_DEPENDENCES_H

#include "analysis/Nest.h"

struct isl_ctx;

namespace hpf {

enum class Aliasing {
    None,
    Same,       ///< One root, so subscripts can be compared.
    IfNotApart, ///< Two roots that a run-time test can tell apart.
    Unknown
};

Aliasing aliasing(const Access &A, const Access &B);

/// The questions take the two roots to be one.
class Dependences {
public:
    explicit Dependences(const Nest &N);
    ~Dependences();
    Dependences(const Dependences &) = delete;
    Dependences &operator=(const Dependences &) = delete;

    /// Whether the two may touch one location in different iterations of `Carrier`, and in the same iteration
    /// of the loops around it. With `Ordered`, only if `A`'s comes first.
    bool mayConflict(const Access &A, const Access &B, const Loop &Carrier, bool Ordered = false) const;
    /// Whether they may touch one location at all, within one iteration of `Shared` if that is given.
    bool mayOverlap(const Access &A, const Access &B, const Loop *Shared = nullptr) const;
    /// Whether they conflict whenever the carrier is long enough and the other loops repeat.
    bool mustConflict(const Access &A, const Access &B, const Loop &Carrier) const;
    /// An invariant that is 1 if they conflict, and otherwise 0. None if the question is not exact.
    std::optional<Poly> whenConflict(const Access &A, const Access &B, const Loop &Carrier) const;

private:
    bool isEmpty(const std::string &Set) const;

    const Nest &N;
    isl_ctx *Context;
    mutable std::map<std::string, bool> Answers;
};

} // namespace hpf

#endif
