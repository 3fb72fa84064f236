// What the run must know about a triangular nest's arrays: which row an iteration uses, and which part of it.
#include "dependence/Overlaps.h"
#include "passes/Triangles.h"
#include "passes/Views.h"

using namespace clang;

namespace hpf {

std::vector<std::vector<const Access *>> accessesByRoot(const Nest &N,
                                                        llvm::function_ref<bool(const Access &)> Test) {
    std::vector<std::vector<const Access *>> Groups;
    for (const Access &A : N.Accesses) {
        if (A.Place.IsPrivate || !Test(A))
            continue;
        auto Own = llvm::find_if(Groups, [&](const auto &Group) {
            return Group[0]->Place.Base == A.Place.Base && Group[0]->Place.Tables == A.Place.Tables;
        });
        (Own == Groups.end() ? Groups.emplace_back() : *Own).push_back(&A);
    }
    return Groups;
}

/// Widens the hull by all values of a subscript. Returns false if the run cannot know them beforehand.
static bool widen(const Nest &N, const Access &A, const Poly &Value,
                  std::optional<std::pair<Poly, Poly>> &Hull) {
    const std::optional<Poly> Low = extreme(N, Value, false), High = extreme(N, Value, true);
    if (!Low || !High || !isAvailableEarly(N, A, *Low) || !isAvailableEarly(N, A, *High))
        return false;
    Hull = Hull ? std::pair(N.Pool.minimum(Hull->first, *Low), N.Pool.maximum(Hull->second, *High))
                : std::pair(*Low, *High);
    return true;
}

/// The access with a subscript for the row, and without the fixed ones before that.
struct RowAccess : Delinearized {
    std::vector<Poly> Fixed = {};
};

static RowAccess rowsOf(const Nest &N, const Access &A) {
    const bool MayBeFlat = A.Place.Base && !A.Place.Base.TakesAddress && !A.Place.Tables &&
                           !subscripted(A.Place.Base.Value->getType(), 1)->isArrayType();
    RowAccess Result{MayBeFlat ? dependencesOf(N).delinearize(A) : Delinearized{A}};
    Address &Place = Result.Split.Place;
    if (!Result.Strides.empty() && Place.Subscripts[0].Value.isInvariant())
        return {{A}};
    while (Place.Subscripts.size() > 1 && Place.Subscripts[0].Value.isInvariant()) {
        Result.Fixed.push_back(Place.Subscripts[0].Value);
        Place.Subscripts.erase(Place.Subscripts.begin());
        Place.Tables -= Place.Tables > 0;
    }
    return Result;
}

std::optional<RowUse> rowUseOf(const Nest &N, std::vector<const Access *> Accesses) {
    const RowAccess First = rowsOf(N, *Accesses[0]);
    const size_t Rank = First.Split.Place.Subscripts.size();
    if (Rank == 0 || First.Strides.size() > 1 || (First.Split.Place.Tables && Rank < 2))
        return std::nullopt;
    RowUse Use{std::move(Accesses), First.Fixed, First.Split.Place.Subscripts[0].Value, std::nullopt,
               Rank > 1};
    if (!First.Strides.empty())
        Use.FlatStride = First.Strides[0];
    const int64_t Slope = slopeOf(Use.Row, N.outermost()).value_or(0);
    const Poly Offset = Use.Row - N.outermost().Index * Slope;
    if (std::abs(Slope) != 1 || !Offset.isInvariant())
        return std::nullopt;
    std::optional<std::pair<Poly, Poly>> Hull;
    for (const Access *A : Use.Of) {
        const RowAccess Own = rowsOf(N, *A);
        auto isEarly = [&](const Poly &Value) { return isAvailableEarly(N, *A, Value); };
        const Address &Place = Own.Split.Place;
        if ((A->Escapes && !(A->Reach && A->Hint.Mapped)) || Place.Base.TakesAddress || Place.Tables > 1 ||
            Own.Strides != First.Strides || Place.Subscripts.size() != Rank ||
            Place.Subscripts[0].Value != Use.Row || (Rank > 2 && Place.IsFlat) ||
            !isAvailableEarly(N, *A, Place.Base) || Own.Fixed != Use.Fixed ||
            !llvm::all_of(Use.Fixed, isEarly) || !isEarly(Offset) || !isEarly(Use.FlatStride.value_or(0)) ||
            !widen(N, *A, Rank > 1 ? Place.Subscripts[1].Value : 0, Hull))
            return std::nullopt;
    }
    Use.Items = Hull.value_or(Use.Items);
    return Use;
}

void followPositions(const TrianglePlan &Plan, const Nest &N, RowUse &Use) {
    for (int Scale : {1, -1}) {
        std::optional<std::pair<Poly, Poly>> Near;
        auto follows = [&](const Access *A) {
            const Poly Gap = rowsOf(N, *A).Split.Place.Subscripts[1].Value - positionOf(Plan, N, *A) * Scale;
            return Gap.isInvariant() && widen(N, *A, Gap, Near);
        };
        if (Use.HasItems && llvm::all_of(Use.Of, follows) && Near) {
            Use.Scale = Scale;
            Use.Near = *Near;
            return;
        }
    }
    Use.Scale = 0;
}

/// Whether a kept variable may point to plain memory, whose addresses differ between processes.
static bool keepsPlainAddress(const TrianglePlan &Plan, const Nest &N) {
    auto isResident = [&](const Binding &Each) {
        return !N.U.isWithin(Each.At, N.Mark.Loop) || llvm::any_of(Plan.Residents, [&](const RowUse &Use) {
            const VarDecl *Variable = Use.Of[0]->Place.Base.Variable;
            return Variable && Each.Value && leftmostVariable(Each.Value) == Variable;
        });
    };
    return llvm::any_of(Plan.Kept, [&](const VarDecl *V) {
        return V->getType()->isPointerType() && !llvm::all_of(N.U.bindingsOf(V), isResident);
    });
}

/// No other root may lead into a resident array, since it has no copy.
static void keepApart(const RowUse &Use, const Nest &N, ArrayRef<std::vector<const Access *>> Mapped,
                      Assumptions &Assumed) {
    const Access &Own = *Use.Of[0];
    for (const std::vector<const Access *> &Others : Mapped) {
        auto Known = llvm::find_if(Assumed.Guards, [&](const Guard &G) {
            return (haveOneRoot(*G.One, Own) && haveOneRoot(*G.Other, *Others[0])) ||
                   (haveOneRoot(*G.Other, Own) && haveOneRoot(*G.One, *Others[0]));
        });
        if (Known != Assumed.Guards.end())
            Known->MayBeEqual = false;
        else if (Others[0] != &Own && !(Own.Place.Object && Others[0]->Place.Object))
            Assumed.Guards.push_back({&Own, Others[0], false});
    }
    if (std::optional<std::pair<Poly, Poly>> Rows; Own.Place.Tables && widen(N, Own, Use.Row, Rows) && Rows)
        Assumed.Provided.Tables.push_back({&Own, {*Rows}, Use.Items.second - Use.Items.first});
}

void findResidents(TrianglePlan &Plan, const Nest &N, Assumptions &Assumed) {
    const auto Mapped = accessesByRoot(N, [](const Access &A) { return A.Hint.Mapped; });
    if (llvm::any_of(N.Calls, [](const CallUse &Use) { return Use.Does.ReadsMapped; }) ||
        llvm::any_of(
            Mapped, [&](const auto &Group) { return !isAvailableEarly(N, *Group[0], Group[0]->Place.Base); }))
        return;
    for (const std::vector<const Access *> &Group : Mapped) {
        std::optional<RowUse> Use = rowUseOf(N, Group);
        std::optional<std::pair<Poly, Poly>> Rows;
        if (Use && Use->HasItems && Use->Fixed.empty() && Plan.Residents.size() < rt::HPF_MOST_RESIDENTS &&
            llvm::none_of(Group, [](const Access *A) { return A->Store || A->Escapes; }) &&
            widen(N, *Group[0], Use->Row, Rows)) {
            keepApart(*Use, N, Mapped, Assumed);
            Plan.Residents.push_back(std::move(*Use));
        }
    }
    if (!Plan.isInTurn() && !keepsPlainAddress(Plan, N))
        for (RowUse &Use : Plan.Residents)
            followPositions(Plan, N, Use);
}

static std::optional<PlainUse> plainUseOf(const Nest &N, const Access &Like) {
    std::optional<std::pair<Poly, Poly>> Hull;
    bool Writes = false;
    for (const Access &A : N.Accesses) {
        const Address &Place = A.Place;
        if (!(Place.Base == Like.Place.Base))
            continue;
        if (A.Hint.Mapped || A.Escapes || Place.Tables || Place.Base.TakesAddress ||
            Place.Subscripts.empty() || (Place.IsFlat && Place.Subscripts.size() > 1) ||
            !widen(N, A, Place.Subscripts[0].Value, Hull))
            return std::nullopt;
        Writes |= A.Store != nullptr;
    }
    return Hull ? std::optional(PlainUse{Like.Place.Base, Writes, *Hull}) : std::nullopt;
}

void findPlainUses(TrianglePlan &Plan, const Nest &N, std::vector<Guard> &Guards) {
    llvm::erase_if(Guards, [&](const Guard &G) {
        const std::optional<PlainUse> One = plainUseOf(N, *G.One), Other = plainUseOf(N, *G.Other);
        if (!One || !Other)
            return false;
        for (const PlainUse &Use : {*One, *Other})
            if (llvm::none_of(Plan.Plains, [&](const PlainUse &Known) { return Known.Base == Use.Base; }))
                Plan.Plains.push_back(Use);
        return true;
    });
}

} // namespace hpf
