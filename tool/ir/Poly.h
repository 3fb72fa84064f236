// Integer expressions as polynomials over atoms.
#ifndef HPF_IR_POLY_H
#define HPF_IR_POLY_H

#include <cstdint>
#include <deque>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <map>
#include <optional>
#include <vector>

namespace clang {
class Expr;
}

namespace hpf {

struct Atom;
struct Loop;

/// Orders atoms by creation, so that printed polynomials do not depend on addresses.
struct MonomialLess {
    bool operator()(const std::vector<const Atom *> &A, const std::vector<const Atom *> &B) const;
};

class Poly {
public:
    /// A product of atoms, sorted; empty for the constant term.
    using Monomial = std::vector<const Atom *>;

    Poly(int64_t Constant = 0); // NOLINT(google-explicit-constructor): numbers are polynomials
    explicit Poly(const Atom *A) : Terms{{{A}, 1}} {}
    Poly(Monomial Product, int64_t Factor);

    Poly operator+(const Poly &Other) const;
    Poly operator-(const Poly &Other) const { return *this + Other * -1; }
    Poly operator*(const Poly &Other) const;
    bool operator==(const Poly &Other) const { return Terms == Other.Terms; }
    bool operator!=(const Poly &Other) const { return !(*this == Other); }

    std::optional<int64_t> constant() const;
    int64_t constantTerm() const;
    /// The one atom that this is, apart from a constant term.
    const Atom *loneAtom() const;
    /// The `q` in `q * A + r`; none if `A` appears squared.
    std::optional<Poly> coefficient(const Atom *A) const;
    /// Whether an atom, or one inside an atom, passes the test.
    bool any(llvm::function_ref<bool(const Atom *)> Test) const;
    /// Whether it may change from one iteration of the loop to the next.
    bool dependsOn(const Loop *L) const;
    /// The number of atoms in it when it is written out in full.
    size_t size() const;
    /// Whether it has one value throughout the nest.
    bool isInvariant() const;
    /// Whether it rests on a value that we cannot follow.
    bool hasOpaque() const;
    /// Whether a term has several factors that change in the nest.
    bool multipliesVariables() const;

    std::map<Monomial, int64_t, MonomialLess> Terms;
};

struct Atom {
    enum KindType {
        Invariant, ///< A C expression that can be evaluated before the nest.
        Index,     ///< The index of a loop.
        Opaque,    ///< A value that we cannot follow, computed anew in each iteration of `Of`.
        Divide,    ///< Operands[0] / Operands[1], as C rounds.
        Remainder,
        Residue,    ///< A remainder that is never negative, and equals ours only where nothing wraps around.
        IfPositive, ///< Operands[0] >= 0 ? Operands[1] : Operands[2]
        IfZero      ///< Operands[0] == 0 ? Operands[1] : Operands[2]
    };

    KindType Kind;
    const clang::Expr *Source = nullptr;
    const Loop *Of = nullptr;
    std::vector<Poly> Operands;
    unsigned Number = 0;
    size_t Size = 1; ///< Written out in full.

    bool wraps() const { return Kind == Remainder || Kind == Residue; }
    /// Whether it changes in the nest.
    bool varies() const;
};

/// Owns atoms, and makes equal ones the same pointer.
class Atoms {
public:
    Poly invariant(const clang::Expr *E);
    Poly index(const Loop *Of);
    /// `Bounds` are pairs of a least and a greatest value. It lies in the hull of those ranges.
    Poly opaque(const Loop *Of, std::vector<Poly> Bounds = {});
    Poly divide(const Poly &A, const Poly &B);
    Poly remainder(const Poly &A, const Poly &B, Atom::KindType Kind = Atom::Remainder);
    Poly select(Atom::KindType Kind, const Poly &Test, const Poly &Then, const Poly &Else);
    Poly minimum(const Poly &A, const Poly &B) { return select(Atom::IfPositive, A - B, B, A); }
    Poly maximum(const Poly &A, const Poly &B) { return select(Atom::IfPositive, A - B, A, B); }

private:
    Poly intern(Atom A);

    std::deque<Atom> All;
};

} // namespace hpf

#endif
