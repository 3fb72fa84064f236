// Interval arithmetic and division on polynomials.
#include "dependence/Ranges.h"
#include <numeric>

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
    if (A.Kind == Atom::IfPositive && (Gap == 0 || Gap == -1) && Kept) {
        std::optional<Poly> Then = extreme(N, A.Operands[1], Upper, Kept),
                            Else = extreme(N, A.Operands[2], Upper, Kept);
        if (Then && Else && !(*Then - *Else).isInvariant())
            return Then->isInvariant() ? Else : Then;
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
        return extremeOfAll(N, A.Operands, Upper, Kept);
    }
}

std::optional<Poly> extreme(const Nest &N, Poly P, bool Upper, const Loop *Kept) {
    // Innermost atoms go first, since their bounds may name outer ones.
    for (;;) {
        const Atom *Next = nullptr;
        for (const auto &[Product, Factor] : P.Terms)
            for (const Atom *A : Product)
                if (!Poly(A).isInvariant() && !(Kept && Poly(A) == Kept->Index) &&
                    (!Next || depthOf(A) > depthOf(Next)))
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

/// Without its numeric factor and its sign: `2 * i * m` still has rows of `m`.
static Poly primitive(const Poly &P) {
    int64_t Content = 0;
    for (const auto &[Product, Factor] : P.Terms)
        Content = std::gcd(Content, Factor);
    Content *= P.Terms.begin()->second < 0 ? -1 : 1;
    Poly Result;
    for (const auto &[Product, Factor] : P.Terms)
        Result = Result + Poly(Product, Factor / Content);
    return Result;
}

std::vector<Poly> flatStrides(const Nest &N, const Access &A) {
    constexpr int64_t ShortestRow = 16;
    std::vector<Poly> Strides(A.Hint.Strides.begin(), A.Hint.Strides.end());
    auto consider = [&](const Access &Other) {
        if (!(Other.Place.Base == A.Place.Base) || Other.Place.Subscripts.size() != 1)
            return;
        const Poly &Flat = Other.Place.Subscripts[0].Value;
        for (const auto &[Product, Ignored] : Flat.Terms) {
            for (const Atom *Varying : Product) {
                std::optional<Poly> Factor =
                    Poly(Varying).isInvariant() ? std::nullopt : Flat.coefficient(Varying);
                if (!Factor || !Factor->isInvariant())
                    continue;
                Poly Stride =
                    Factor->constant() ? Poly(std::abs(Factor->constantTerm())) : primitive(*Factor);
                if (!llvm::is_contained(Strides, Stride) &&
                    (!Stride.constant() || Stride.constant() >= ShortestRow))
                    Strides.push_back(Stride);
            }
        }
    };
    if (A.Hint.Strides.empty() && A.Hint.Rank != 1) {
        consider(A);
        llvm::for_each(N.Accesses, consider);
    }
    llvm::stable_sort(Strides, [](const Poly &X, const Poly &Y) {
        auto size = [](const Poly &P) {
            return std::pair(P.Terms.begin()->first.size(), P.Terms.begin()->second);
        };
        return size(X) > size(Y);
    });
    Strides.resize(std::min<size_t>(Strides.size(), (A.Hint.Rank ? A.Hint.Rank : MaxRank) - 1));
    return Strides;
}

/// Takes the multiples of `Stride` out of `Rest`, and returns how many.
static Poly takeMultiples(Poly &Rest, const Poly &Stride) {
    const auto &[Lead, LeadFactor] = *Stride.Terms.begin();
    auto quotientOf = [&, &Lead = Lead, LeadFactor = LeadFactor](Poly::Monomial Product, int64_t Factor) {
        for (const Atom *A : Lead) {
            auto Match = llvm::find(Product, A);
            if (Match == Product.end())
                return Poly();
            Product.erase(Match);
        }
        // A constant goes to the nearest row, so that `- 127` reads as a row up and a column right.
        if (Product.empty() && Lead.empty())
            return Poly((Factor + (Factor < 0 ? -1 : 1) * ((LeadFactor - 1) / 2)) / LeadFactor);
        return Factor % LeadFactor ? Poly() : Poly(Product, Factor / LeadFactor);
    };
    Poly Quotient;
    for (bool Changed = true; Changed;) {
        Changed = false;
        for (const auto &[Product, Factor] : Rest.Terms) {
            if (Poly Part = quotientOf(Product, Factor); Part != 0) {
                Quotient = Quotient + Part;
                Rest = Rest - Part * Stride;
                Changed = true;
                break;
            }
        }
    }
    // What is left cannot be negative throughout: `j * n + n - 1 - i` is in row j.
    if (Rest != 0 && llvm::all_of(Rest.Terms, [](const auto &Term) { return Term.second < 0; })) {
        Rest = Rest + Stride;
        return Quotient - 1;
    }
    return Quotient;
}

std::vector<Poly> splitFlat(Poly Flat, const std::vector<Poly> &Strides) {
    std::vector<Poly> Parts;
    Parts.reserve(Strides.size() + 1);
    for (const Poly &Stride : Strides)
        Parts.push_back(takeMultiples(Flat, Stride));
    Parts.push_back(Flat);
    return Parts;
}

} // namespace hpf
