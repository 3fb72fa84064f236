// Bounds the subscripts of scatters.
#include "passes/DenseCopies.h"
#include "analysis/Reproducible.h"
#include "dependence/Ranges.h"
#include "passes/Views.h"

using namespace clang;

namespace hpf {

/// Empty if they are not known before the nest.
static std::vector<std::pair<Poly, Poly>> boundsOf(const Nest &N, const Reduction &R, const Access &Update) {
    const Address &Place = Update.Place;
    if (!(Place.Base == Root{R.Item}) || Place.IsTable || !Place.Path.empty() ||
        Place.Subscripts.size() != rankOf(Place.Base, false))
        return {};
    std::vector<std::pair<Poly, Poly>> Bounds;
    for (const Subscript &S : Place.Subscripts) {
        const std::optional<Poly> Low = extreme(N, S.Value, false), High = extreme(N, S.Value, true);
        if (!Low || !High || !isAvailableEarly(N, Update, *Low) || !isAvailableEarly(N, Update, *High))
            return {};
        Bounds.emplace_back(*Low, *High);
    }
    return Bounds;
}

bool isVectorizableScatter(const Prover &Prove, const Reduction &R, const Loop &L) {
    const Nest &N = Prove.N;
    if (R.Storage != Reduction::Scatter || isReproducibleSum(N.U, R))
        return false;
    std::vector<const Access *> Updates;
    for (const Access &A : N.Updates)
        if (llvm::is_contained(R.Uses, A.Source) && N.U.isWithin(A.Source, L.For))
            Updates.push_back(&A);
    return !Updates.empty() && llvm::all_of(Updates, [&](const Access *A) {
        if (A->In != &L || boundsOf(N, R, *A).empty())
            return false;
        const ArrayRef<Subscript> Subscripts = A->Place.Subscripts;
        return L.Step == 1 && !(Subscripts.back().Value - L.Index).dependsOn(&L) &&
               llvm::none_of(Subscripts.drop_back(),
                             [&](const Subscript &S) { return S.Value.dependsOn(&L); }) &&
               llvm::none_of(Updates, [&](const Access *B) { return Prove.Test.mayConflict(*A, *B, L); });
    });
}

bool isInVectorLoop(const LoopPlan &Plan, const Expr *Use) {
    return llvm::any_of(Plan.Simd, [&](const auto &Each) { return Plan.N->U.isWithin(Use, Each.first); });
}

void planDenseCopies(LoopPlan &Plan, bool IsPossible) {
    for (auto Each = Plan.Simd.begin(); !IsPossible && Each != Plan.Simd.end();)
        Each = Each->second.UpdatesScatter ? Plan.Simd.erase(Each) : std::next(Each);
    for (RootPlan &Root : Plan.Roots)
        for (const Access &A : Plan.N->Updates)
            if (Root.Scatter && A.Store && llvm::is_contained(Root.Scatter->Uses, A.Source) &&
                isInVectorLoop(Plan, A.Source))
                Root.Bounds.push_back(boundsOf(*Plan.N, *Root.Scatter, A));
}

} // namespace hpf
