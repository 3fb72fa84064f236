// Interval arithmetic on polynomials.
#include "dependence/Overlaps.h"

namespace hpf {

static unsigned depthOf(const Atom *A) {
    unsigned Depth = 0;
    Poly(A).any([&](const Atom *Part) {
        if (Part->Of)
            Depth = std::max(Depth, 2 * Part->Of->Depth + (Part == A ? 0 : 1));
        return false;
    });
    return Depth;
}

static Poly outerOf(const Nest &N, const Poly &A, const Poly &B, bool Upper) {
    return Upper ? N.Pool.maximum(A, B) : N.Pool.minimum(A, B);
}

static std::optional<Poly> extremeOfAll(const Nest &N, llvm::ArrayRef<Poly> Values, bool Upper,
                                        const Loop *Kept) {
    std::optional<Poly> Result;
    for (const Poly &Value : Values) {
        std::optional<Poly> End = extreme(N, Value, Upper, Kept);
        if (!End || (Result && !(*End - *Result).isInvariant()))
            return Kept ? extremeOfAll(N, Values, Upper, nullptr) : std::nullopt;
        Result = Result ? *Result + outerOf(N, *End - *Result, 0, Upper) : End;
    }
    return Result;
}

static std::optional<Poly> extremeOfChoice(const Nest &N, const Atom &A, bool Upper, const Loop *Kept) {
    // Either arm bounds a minimum from above, and a maximum from below.
    Poly Gap = A.Operands[0] + (A.Operands[1] - A.Operands[2]) * (Upper ? 1 : -1);
    if (A.Kind == Atom::IfPositive && (Gap == 0 || Gap == -1)) {
        std::optional<Poly> Then = extreme(N, A.Operands[1], Upper, Kept),
                            Else = extreme(N, A.Operands[2], Upper, Kept);
        if (Then && Else && !(*Then - *Else).isInvariant())
            return Then->isInvariant() ? Else : Then;
        for (const Poly &Arm : llvm::ArrayRef(A.Operands).drop_front())
            if (Arm.isInvariant())
                return Arm;
    }
    return extremeOfAll(N, llvm::ArrayRef(A.Operands).drop_front(), Upper, Kept);
}

static std::optional<Poly> extremeOfAtom(const Nest &N, const Atom &A, bool Upper, const Loop *Kept) {
    switch (A.Kind) {
    case Atom::Index:
        if (int Direction = A.Of->direction())
            return (Direction > 0) == Upper ? A.Of->limit() : A.Of->First;
        return outerOf(N, A.Of->First, A.Of->Bound, Upper);
    case Atom::Divide:
        if (std::optional<Poly> Top = extreme(N, A.Operands[0], Upper); Top && A.Operands[1].constant() > 0)
            return N.Pool.divide(*Top, A.Operands[1]);
        return std::nullopt;
    case Atom::Remainder:
    case Atom::Residue:
        if (!A.Operands[1].isInvariant())
            return std::nullopt;
        if (Upper || A.Kind == Atom::Residue)
            return Upper ? A.Operands[1] - 1 : 0;
        return N.Pool.select(Atom::IfPositive, extreme(N, A.Operands[0], false).value_or(-1), 0,
                             Poly(1) - A.Operands[1]);
    case Atom::IfPositive:
    case Atom::IfZero:
        return extremeOfChoice(N, A, Upper, Kept);
    default:
        std::vector<Poly> Ends;
        for (size_t Number = Upper ? 1 : 0; Number < A.Operands.size(); Number += 2)
            Ends.push_back(A.Operands[Number]);
        return extremeOfAll(N, Ends, Upper, Kept);
    }
}

std::optional<Poly> extreme(const Nest &N, Poly P, bool Upper, const Loop *Kept) {
    // Innermost atoms go first, since their bounds may name outer ones.
    for (;;) {
        const Atom *Next = nullptr;
        for (const auto &[Product, Factor] : P.Terms)
            for (const Atom *A : Product)
                if (A->varies() && !(Kept && Poly(A) == Kept->Index) && (!Next || depthOf(A) > depthOf(Next)))
                    Next = A;
        if (!Next)
            return P;
        std::optional<Poly> Factor = P.coefficient(Next);
        if (!Factor || !Factor->isInvariant())
            return std::nullopt;
        P = P - *Factor * Poly(Next);
        if (std::optional<int64_t> Known = Factor->constant()) {
            std::optional<Poly> End = extremeOfAtom(N, *Next, Upper == (*Known > 0), Kept);
            if (!End)
                return std::nullopt;
            P = P + *Factor * *End;
            continue;
        }
        std::optional<Poly> Low = extreme(N, Poly(Next), false), High = extreme(N, Poly(Next), true);
        if (!Low || !High)
            return std::nullopt;
        P = P + outerOf(N, *Factor * *Low, *Factor * *High, Upper);
    }
}

} // namespace hpf
