// Divides flat subscripts by the coefficients of their indices.
#include "advice/Flat.h"

namespace hpf {

/// The coefficients of the indices around an access, innermost first, without those of the last dimension.
static std::vector<Poly> stridesIn(const Poly &Value, const Loop *In) {
    constexpr int64_t ShortestRow = 8; // Anything shorter is rather a step, or a record.
    std::vector<Poly> Result;
    for (const Loop *L = In; L; L = L->Parent) {
        std::optional<Poly> Stride = L->Head.Index ? Value.coefficient(L->Index.loneAtom()) : std::nullopt;
        if (Stride && Stride->isInvariant() && Stride->constant().value_or(ShortestRow) >= ShortestRow)
            Result.push_back(*Stride);
    }
    return Result;
}

/// The least or the greatest value over the iterations, with the inner indices replaced first.
static std::optional<Poly> extreme(Poly Value, const Loop *In, bool Greatest) {
    for (const Loop *L = In; L; L = L->Parent) {
        if (!Value.dependsOn(L))
            continue;
        std::optional<Poly> Factor = L->Head.Index ? Value.coefficient(L->Index.loneAtom()) : std::nullopt;
        if (!Factor || !Factor->constant() || L->direction() == 0)
            return std::nullopt;
        bool AtLimit = (*Factor->constant() * L->direction() > 0) == Greatest;
        Value = Value + *Factor * ((AtLimit ? L->limit() : L->First) - L->Index);
    }
    return Value.isInvariant() ? std::optional(Value) : std::nullopt;
}

/// Long division by the divisor's term of the highest degree. The remainder is what that cannot divide.
static Poly quotient(Poly Value, const Poly &Divisor) {
    constexpr int MostSteps = 64;
    const auto &[Lead, LeadFactor] = *llvm::max_element(
        Divisor.Terms, [](const auto &A, const auto &B) { return A.first.size() < B.first.size(); });
    Poly Result;
    for (int Step = 0; Step < MostSteps; ++Step) {
        Poly Part;
        for (const auto &[Product, Factor] : Value.Terms) {
            Poly::Monomial Rest = Product;
            for (const Atom *A : Lead)
                if (auto Found = llvm::find(Rest, A); Found != Rest.end())
                    Rest.erase(Found);
            if (Rest.size() + Lead.size() == Product.size() && Factor / LeadFactor != 0)
                Part = Poly(Rest, Factor / LeadFactor);
        }
        if (Part == 0)
            break;
        Result = Result + Part;
        Value = Value - Part * Divisor;
    }
    return Result;
}

/// The row in `Value = row * Extent + column`, such that 0 <= column < Extent.
static std::optional<Poly> rowOf(const Poly &Value, const Poly &Extent, const Loop *In) {
    auto isNotNegative = [](const Poly &P) { return P.constant().value_or(-1) >= 0; };
    Poly Near = quotient(Value, Extent);
    for (const Poly &Row : {Near, Near - 1, Near + 1}) {
        Poly Column = Value - Row * Extent;
        std::optional<Poly> Low = extreme(Column, In, false), High = extreme(Column, In, true);
        if (Low && High && !Column.isInvariant() && isNotNegative(*Low) && isNotNegative(Extent - 1 - *High))
            return Row;
    }
    return std::nullopt;
}

Unflattened unflatten(const Access &A) {
    Unflattened Result{A, {}};
    std::vector<Subscript> &Subscripts = Result.Split.Place.Subscripts;
    for (bool IsSplit = Subscripts.size() == 1 && !A.Escapes; std::exchange(IsSplit, false);) {
        const Poly Value = Subscripts.front().Value;
        for (const Poly &Extent : stridesIn(Value, A.In)) {
            std::optional<Poly> Row = rowOf(Value, Extent, A.In);
            // The last dimension comes off first, and has no stride in it.
            if (!Row || !stridesIn(Value - *Row * Extent, A.In).empty() || Subscripts.size() == MaxRank)
                continue;
            Subscripts.front() = {Value - *Row * Extent};
            Subscripts.insert(Subscripts.begin(), {*Row});
            Result.Extents.insert(Result.Extents.begin(), Extent);
            IsSplit = true;
            break;
        }
    }
    return Result;
}

} // namespace hpf
