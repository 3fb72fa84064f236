// Moves the level that runs along the rows inside the other levels.
#include "passes/Order.h"
#include "passes/Passes.h"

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
static bool takesAnyOrder(const Kernel &Plan) {
    const Nest &N = *Plan.N;
    return !(Plan.Flags & ~rt::HPF_USES_VIEWS) && Plan.Omitted.empty() && Plan.LastValues.empty() &&
           N.Carried.empty() && llvm::none_of(N.Reductions, [&](const Reduction &R) {
               return tracksOrder(N, R) || isReproducibleSum(N.U, R);
           });
}

bool isShort(const Loop &L) {
    constexpr int64_t FewTrips = 8;
    return std::abs((L.Bound - L.First).constant().value_or(FewTrips)) < FewTrips;
}

void interchange(const Prover &, Kernel &Plan) {
    if (!Plan.N->U.Opts.Transform || Plan.Levels.size() < 2 || Plan.Sweep || !takesAnyOrder(Plan))
        return;
    const Loop &Last = *Plan.Levels.back().L;
    // A loop further in that runs along the rows leaves nothing to gain.
    auto leavesRow = [&](const Access &A) {
        return A.In->isWithin(&Last) && !A.In->HasInnerLoop && jumps(A, *A.In);
    };
    if (Last.HasInnerLoop && llvm::none_of(Plan.N->Accesses, leavesRow))
        return;
    auto jumpsIn = [&](const Loop &L) {
        return llvm::count_if(Plan.N->Accesses, [&](const Access &A) {
            return A.In->isWithin(&Last) && !A.In->HasInnerLoop && jumps(A, L);
        });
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
    if (Best->L == &Last)
        return;
    Best->MovesInnermost = true;
    // The nest is perfect from there on, so only the headers move.
    Plan.Body.rewrite([&](Node &N) {
        if (N.Kind == Node::For && Plan.levelOf(N.Of) >= static_cast<int>(Best->L->Depth))
            N.Of = N.Of == &Last ? Best->L : Plan.Levels[N.Of->Depth + 1].L;
    });
    Plan.Transformed.emplace_back(Best->L, "is moved innermost, where it runs along the rows");
}

} // namespace hpf
