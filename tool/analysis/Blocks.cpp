// Groups the accesses that differ only by constants in the dimensions behind the distributed ones.
#include "analysis/Rules.h"

using namespace clang;

namespace hpf {

using Constants = std::map<size_t, int64_t>; // By dimension.

/// Without those that might run past the end of a row, which the runtime notices only in an exact subscript.
static Constants trailingConstants(const Access &A) {
    const Address &Place = A.Place;
    Constants Found;
    if (!Place.Base || Place.Base.TakesAddress || (A.Escapes && !A.Reach) ||
        Place.Subscripts.size() > MaxRank)
        return Found;
    QualType Type = Place.Base.Value->getType();
    for (size_t Dim = 0, Rank = Place.Subscripts.size(); Dim < Rank && !Type.isNull(); ++Dim) {
        const ArrayType *Array = Type->getAsArrayTypeUnsafe();
        const auto *Sized = dyn_cast_or_null<ConstantArrayType>(Array);
        const std::optional<int64_t> Value = Place.Subscripts[Dim].Value.constant();
        if (A.Hint.Distributed >> (Rank - 1 - Dim) & 1)
            Found.clear();
        else if (Value >= 0 && Dim >= Place.Tables &&
                 Value < (Sized       ? Sized->getSExtSize()
                          : Rank == 1 ? INT32_MAX
                                      : 0))
            Found[Dim] = *Value;
        Type = Array ? Array->getElementType() : Type->getPointeeType();
    }
    return Found;
}

using Group = std::vector<std::pair<Access *, Constants>>;

/// Each argument has opaque values of its own for what its function adds.
static bool haveOneRange(const Poly &X, const Poly &Y) {
    const Atom *One = X.loneAtom(), *Other = Y.loneAtom();
    return X == Y || (One && Other && One->Kind == Atom::Opaque && Other->Kind == Atom::Opaque &&
                      !One->Operands.empty() && One->Operands == Other->Operands &&
                      X.constantTerm() == Y.constantTerm());
}

static bool belongsTo(const Group &Others, const Access &A, const Constants &Own) {
    const auto &[First, Its] = Others.front();
    if (!(First->Place.Base == A.Place.Base) || First->Escapes != A.Escapes ||
        First->Place.Subscripts.size() != A.Place.Subscripts.size())
        return false;
    for (auto [Dim, X, Y] : llvm::enumerate(First->Place.Subscripts, A.Place.Subscripts))
        if (Own.count(Dim) ? !Its.count(Dim)
            : A.Escapes    ? !haveOneRange(X.Value, Y.Value)
                           : X.Value != Y.Value)
            return false;
    return Own.size() == Its.size();
}

/// The holes in a block travel with it, so it may have some only if it would otherwise take many views.
static void markBlock(const Group &Members) {
    constexpr size_t Many = 8;
    const Access &First = *Members.front().first;
    std::set<Constants> Named;
    std::map<size_t, std::pair<int64_t, int64_t>> Ranges;
    for (const auto &[A, Own] : Members) {
        // A view is guarded as a whole, and then promises less about subscripts that leave their rows.
        if (A->IsConditional != First.IsConditional || A->In->takesAllValues() != First.In->takesAllValues())
            return;
        Named.insert(Own);
        for (auto [Dim, Value] : Own) {
            auto &[Low, High] = Ranges.try_emplace(Dim, Value, Value).first->second;
            std::tie(Low, High) = std::minmax({Low, High, Value});
        }
    }
    uint64_t Volume = 1;
    for (const auto &[Dim, Range] : Ranges)
        Volume = llvm::SaturatingMultiply<uint64_t>(Volume, Range.second - Range.first + 1);
    if (Volume <= Named.size() * (Named.size() < Many ? 1 : 2))
        for (const auto &[Dim, Range] : Ranges)
            for (Access *A : llvm::make_first_range(Members))
                A->Place.Subscripts[Dim].Block = Range;
}

void findBlocks(Nest &N) {
    std::vector<Group> Groups;
    for (Access &A : N.Accesses) {
        const Constants Own = trailingConstants(A);
        if (Own.empty())
            continue;
        auto Known = llvm::find_if(Groups, [&](const Group &Each) { return belongsTo(Each, A, Own); });
        (Known == Groups.end() ? Groups.emplace_back() : *Known).emplace_back(&A, Own);
    }
    // The elements that are only read make a block of their own, which need not be sent back. Arguments stay
    // together, so that a compiler sees as well as in the plain program that they do not overlap.
    for (const Group &All : Groups) {
        std::set<Constants> Stored;
        for (const auto &[A, Own] : All)
            if (A->Store)
                Stored.insert(Own);
        std::map<size_t, Group> Parts;
        for (const auto &Member : All)
            Parts[Member.first->Escapes || Stored.count(Member.second)].push_back(Member);
        llvm::for_each(llvm::make_second_range(Parts), markBlock);
    }
}

} // namespace hpf
