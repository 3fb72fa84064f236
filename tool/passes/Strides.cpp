#include "passes/Strides.h"
#include "analysis/Reproducible.h"
#include "passes/Order.h"
#include "passes/Planner.h"

using namespace clang;

namespace hpf {

bool jumps(const Access &A, const Loop &L) {
    constexpr int64_t Near = 16;
    ArrayRef<Subscript> Values = A.Place.Subscripts;
    if (Values.empty() || A.Place.IsPrivate)
        return false;
    auto isLongStep = [&](const auto &Term) {
        return Poly(Term.first, 1).dependsOn(&L) && (Term.first.size() > 1 || std::abs(Term.second) > Near);
    };
    return llvm::any_of(Values.drop_back(), [&](const Subscript &S) { return S.Value.dependsOn(&L); }) ||
           llvm::any_of(Values.back().Value.Terms, isLongStep);
}

/// Whether nothing relies on the order of a tile's iterations.
static bool takesAnyOrder(const LoopPlan &Plan) {
    const Nest &N = *Plan.N;
    return !(Plan.Flags & ~rt::HPF_USES_VIEWS) && Plan.Omitted.empty() && Plan.LastValues.empty() &&
           N.Carried.empty() && llvm::none_of(N.Reductions, [&](const Reduction &R) {
               return tracksOrder(N, R) || isReproducibleSum(N.U, R);
           });
}

static bool isShort(const Loop &L) {
    constexpr int64_t FewTrips = 8;
    return std::abs((L.Bound - L.First).constant().value_or(FewTrips)) < FewTrips;
}

void planInterchange(LoopPlan &Plan) {
    const Loop &Last = *Plan.Levels.back().L;
    if (Last.HasInnerLoop || !takesAnyOrder(Plan))
        return;
    auto jumpsIn = [&](const Loop &L) {
        return llvm::count_if(Plan.N->Accesses,
                              [&](const Access &A) { return A.In == &Last && jumps(A, L); });
    };
    Level *Best = &Plan.Levels.back();
    std::set<StringRef> Names;
    for (Level &Each : llvm::reverse(Plan.Levels)) {
        const Loop &L = *Each.L;
        if (Each.Hull || !Names.insert(L.Head.Index->getName()).second ||
            (&L != &Last && statementsOf(Plan, L.For->getBody()).size() > 1))
            break;
        if (!isShort(L) && jumpsIn(L) < jumpsIn(*Best->L))
            Best = &Each;
    }
    Best->MovesInnermost = Best->L != &Last;
}

const Loop &runningInnermost(const LoopPlan &Plan, const Loop &Innermost) {
    auto Moved = llvm::find_if(Plan.Levels, [](const Level &Each) { return Each.MovesInnermost; });
    return Moved != Plan.Levels.end() && Plan.Levels.back().L == &Innermost ? *Moved->L : Innermost;
}

} // namespace hpf
