// Splits flat subscripts into one for each dimension, by dividing them by the coefficients of their indices.
#include "dependence/Dependences.h"
#include "dependence/Overlaps.h"
#include <numeric>

namespace hpf {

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

/// Without its sign, and unless it `IsExact` without its numeric factor: `2 * i * m` still has rows of `m`.
static Poly primitive(const Poly &P, bool IsExact) {
    int64_t Content = 0;
    for (const auto &[Product, Factor] : P.Terms)
        Content = IsExact ? 1 : std::gcd(Content, Factor);
    Content *= P.Terms.begin()->second < 0 ? -1 : 1;
    Poly Result;
    for (const auto &[Product, Factor] : P.Terms)
        Result = Result + Poly(Product, Factor / Content);
    return Result;
}

/// Adds the strides that an access suggests: `m` for `u[i * m + j]`.
static void addStrides(const Access &A, std::vector<Poly> &Strides, bool IsExact = false) {
    const int64_t ShortestRow = IsExact ? 8 : 16; // Anything shorter is rather a step, or a record.
    const Poly &Flat = A.Place.Subscripts[0].Value;
    for (const auto &[Product, Ignored] : Flat.Terms) {
        for (const Atom *Part : Product) {
            const std::optional<Poly> Factor = Part->varies() ? Flat.coefficient(Part) : std::nullopt;
            if (!Factor || !Factor->isInvariant())
                continue;
            const Poly Stride = primitive(*Factor, IsExact || Factor->constant());
            if (!llvm::is_contained(Strides, Stride) &&
                Stride.constant().value_or(ShortestRow) >= ShortestRow)
                Strides.push_back(Stride);
        }
    }
}

std::vector<Poly> Dependences::guessStrides(const Access &A) const {
    auto Known = llvm::find_if(StridesByRoot, [&](const auto &Entry) { return Entry.first == A.Place.Base; });
    if (Known == StridesByRoot.end()) {
        Known = StridesByRoot.insert(Known, {A.Place.Base, {}});
        for (const Access &Other : N.Accesses)
            if (Other.Place.Base == A.Place.Base && Other.Place.Subscripts.size() == 1)
                addStrides(Other, Known->second);
    }
    std::vector<Poly> Strides;
    addStrides(A, Strides);
    for (const Poly &Stride : Known->second)
        if (!llvm::is_contained(Strides, Stride))
            Strides.push_back(Stride);
    return Strides;
}

/// By the largest strides, as far as they give no more than `Rank` dimensions.
static Delinearized split(const Access &A, std::vector<Poly> Strides, unsigned Rank) {
    auto size = [](const Poly &P) {
        return std::pair(P.Terms.begin()->first.size(), P.Terms.begin()->second);
    };
    llvm::stable_sort(Strides, [&](const Poly &X, const Poly &Y) { return size(X) > size(Y); });
    Strides.resize(std::min<size_t>(Strides.size(), Rank - 1));
    Delinearized Result{A, Strides};
    std::vector<Subscript> &Subscripts = Result.Split.Place.Subscripts;
    for (const Poly &Stride : Strides) {
        Poly Rest = Subscripts.back().Value;
        Subscripts.back() = {takeMultiples(Rest, Stride)};
        Subscripts.push_back({Rest});
    }
    return Result;
}

Delinearized Dependences::delinearize(const Access &A) const {
    if (A.Place.Subscripts.size() != 1 || A.Hint.Rank == 1)
        return {A};
    const std::vector<Poly> Mapped(A.Hint.Strides.begin(), A.Hint.Strides.end());
    return split(A, Mapped.empty() ? guessStrides(A) : Mapped, A.Hint.Rank ? A.Hint.Rank : MaxRank);
}

Delinearized Dependences::delinearizeSurely(const Access &A) const {
    std::vector<Poly> Strides;
    if (A.Place.Subscripts.size() == 1 && !A.Escapes)
        addStrides(A, Strides, true);
    for (;; Strides.erase(Strides.begin())) {
        Delinearized Result = split(A, Strides, MaxRank);
        Strides = Result.Strides;
        for (auto [Dim, S] :
             llvm::enumerate(llvm::ArrayRef(Result.Split.Place.Subscripts).take_back(Strides.size()))) {
            Poly Rest = Strides[Dim];
            const Poly Extent = takeMultiples(Rest, Dim + 1 < Strides.size() ? Strides[Dim + 1] : 1);
            const std::optional<Poly> Low = extreme(N, S.Value, false), High = extreme(N, S.Value, true);
            if (Rest == 0 && Low && High && !S.Value.isInvariant() && Low->constant() >= 0 &&
                (Extent - *High).constant() > 0)
                Result.Extents.push_back(Extent);
        }
        if (Result.Extents.size() == Strides.size())
            return Result;
    }
}

} // namespace hpf
