// Splits flat subscripts into one for each dimension, by dividing them by the coefficients of their indices.
#include "dependence/Dependences.h"
#include "dependence/Overlaps.h"
#include "dependence/Rows.h"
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

/// The length of a row, for an access that stays in one row of each plane, and so shows only the planes'
/// stride. It is a factor of that, and about what the access spans.
static std::optional<Poly> guessRow(const Nest &N, const Access &A, const Poly &Plane) {
    constexpr int64_t MostGhosts = 8;
    Poly Rest = A.Place.Subscripts[0].Value;
    takeMultiples(Rest, Plane);
    const std::optional<Poly> Low = extreme(N, Rest, false), High = extreme(N, Rest, true);
    for (int64_t Ghosts = 0; Low && High && !(*High - *Low).constant() && Ghosts <= MostGhosts; ++Ghosts) {
        Poly Row = *High - *Low + 1 + Ghosts;
        Poly Left = Plane;
        if (Row.Terms.begin()->second > 0 && !takeMultiples(Left, Row).constant() && Left == 0)
            return Row;
    }
    return std::nullopt;
}

/// Whether the subscript walks along a diagonal of rows with one of these strides, as `a[i * n + i]` does.
static bool isDiagonal(const Access &A, const std::vector<Poly> &Strides) {
    std::set<const Atom *> Moving;
    for (const auto &[Product, Ignored] : A.Place.Subscripts[0].Value.Terms)
        llvm::copy_if(Product, std::inserter(Moving, Moving.end()), std::mem_fn(&Atom::varies));
    const std::optional<Poly> Step =
        Moving.size() == 1 ? A.Place.Subscripts[0].Value.coefficient(*Moving.begin()) : std::nullopt;
    return Step && llvm::any_of(Strides, [&](const Poly &Stride) {
               return llvm::is_contained({Stride + 1, Stride - 1, Stride * -1 + 1, Stride * -1 - 1}, *Step);
           });
}

std::vector<Poly> Dependences::guessStrides(const Access &A) const {
    auto Known = llvm::find_if(StridesByRoot, [&](const auto &Entry) { return Entry.first == A.Place.Base; });
    if (Known == StridesByRoot.end()) {
        Known = StridesByRoot.insert(Known, {A.Place.Base, {}});
        auto Alike = llvm::make_filter_range(N.Accesses, [&](const Access &Other) {
            return Other.Place.Base == A.Place.Base && Other.Place.Subscripts.size() == 1;
        });
        std::vector<Poly> All;
        for (const Access &Other : Alike)
            addStrides(Other, All);
        for (const Access &Other : Alike)
            if (!isDiagonal(Other, All))
                addStrides(Other, Known->second);
    }
    std::vector<Poly> Strides;
    if (!isDiagonal(A, Known->second))
        addStrides(A, Strides);
    for (const Poly &Stride : Known->second)
        if (!llvm::is_contained(Strides, Stride))
            Strides.push_back(Stride);
    if (Strides.size() == 1 && A.Hint.Rank > 2)
        if (const std::optional<Poly> Row = guessRow(N, A, Strides[0]))
            Strides.push_back(*Row);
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
    // The row before the first is the last of the plane before.
    for (size_t Dim = 1; Dim < Strides.size(); ++Dim) {
        Poly Rest = Strides[Dim - 1];
        const Poly Extent = takeMultiples(Rest, Strides[Dim]);
        if (Rest == 0 && Subscripts[Dim].Value.constant().value_or(0) < 0) {
            Subscripts[Dim].Value = Subscripts[Dim].Value + Extent;
            Subscripts[Dim - 1].Value = Subscripts[Dim - 1].Value - 1;
        }
    }
    return Result;
}

/// `w[3 * (i * m + j) + c]` has rows of `3 * m`, as the range of `j` shows, or the cells of its mapping.
static Poly withComponents(const Nest &N, const Access &A, const Poly &Stride, int64_t Cell) {
    Poly Rest = A.Place.Subscripts[0].Value;
    int64_t Content = 0;
    const Poly Rows = takeMultiples(Rest, Stride);
    for (const auto &[Product, Factor] : Rows.Terms)
        Content = std::gcd(Content, Factor);
    if (Stride.constant() || Content == 1)
        return Stride;
    if (std::optional<Poly> High = Cell > 1 ? std::nullopt : extreme(N, Rest, true)) {
        const auto &[Lead, Factor] = *Stride.Terms.begin();
        Cell = High->Terms.count(Lead) ? High->Terms.at(Lead) / Factor : 1;
    }
    return Cell > 1 && Content % Cell == 0 ? Stride * Cell : Stride;
}

Delinearized Dependences::delinearize(const Access &A) const {
    if (A.Place.Subscripts.size() != 1 || A.Hint.Rank == 1)
        return {A};
    std::vector<Poly> Strides(A.Hint.Strides.begin(), A.Hint.Strides.end());
    // A shape tells only the strides that are constants.
    const int64_t Cell = Strides.empty() ? 1 : *A.Hint.Strides.rbegin();
    const bool HasConstants = !Strides.empty();
    if (!HasConstants || Strides.size() + 1 < A.Hint.Rank)
        for (const Poly &Guess : guessStrides(A))
            if (const Poly Stride = withComponents(N, A, Guess, Cell); !HasConstants || Stride != Guess)
                Strides.push_back(Stride);
    return split(A, Strides, A.Hint.Rank ? A.Hint.Rank : MaxRank);
}

/// The extents of the dimensions after the first whose subscripts provably stay within them.
static std::vector<Poly> sureExtents(const Nest &N, const Delinearized &Flat) {
    const std::vector<Poly> &Strides = Flat.Strides;
    std::vector<Poly> Extents;
    for (auto [Dim, S] :
         llvm::enumerate(llvm::ArrayRef(Flat.Split.Place.Subscripts).take_back(Strides.size()))) {
        Poly Rest = Strides[Dim];
        const Poly Extent = takeMultiples(Rest, Dim + 1 < Strides.size() ? Strides[Dim + 1] : 1);
        const std::optional<Poly> Low = extreme(N, S.Value, false), High = extreme(N, S.Value, true);
        if (Rest == 0 && Low && High && !S.Value.isInvariant() && Low->constant() >= 0 &&
            (Extent - *High).constant() > 0)
            Extents.push_back(Extent);
    }
    return Extents;
}

bool staysInRows(const Nest &N, const Delinearized &Flat) {
    return sureExtents(N, Flat).size() == Flat.Strides.size();
}

Delinearized Dependences::delinearizeSurely(const Access &A) const {
    std::vector<Poly> Strides;
    if (A.Place.Subscripts.size() == 1 && !A.Escapes)
        addStrides(A, Strides, true);
    for (;; Strides.erase(Strides.begin())) {
        Delinearized Result = split(A, Strides, MaxRank);
        Strides = Result.Strides;
        Result.Extents = sureExtents(N, Result);
        if (Result.Extents.size() == Strides.size())
            return Result;
    }
}

std::optional<std::pair<Access, Access>> splitAlike(const Nest &N, const Access &A, const Access &B) {
    if (A.Place.Subscripts.size() != 1 || B.Place.Subscripts.size() != 1 || A.Escapes || B.Escapes)
        return std::nullopt;
    std::vector<Poly> Strides;
    addStrides(A, Strides, true);
    addStrides(B, Strides, true);
    if (const std::optional<Poly> Row =
            Strides.size() == 1 && A.Hint.Rank > 2 ? guessRow(N, A, Strides[0]) : std::nullopt)
        Strides.push_back(*Row);
    while (llvm::any_of(Strides, [](const Poly &Stride) { return !Stride.constant(); })) {
        const Delinearized One = split(A, Strides, MaxRank), Other = split(B, Strides, MaxRank);
        if (staysInRows(N, One) && staysInRows(N, Other))
            return std::pair(One.Split, Other.Split);
        Strides.assign(One.Strides.begin() + 1, One.Strides.end());
    }
    return std::nullopt;
}

} // namespace hpf
