// Completes what the run must check before it takes a version that no directive vouches for.
#include "dependence/Overlaps.h"
#include "ir/Magnitudes.h"
#include "passes/Sweeps.h"
#include "passes/Views.h"

namespace hpf {

/// How often the loops around an access, the outermost aside, repeat it.
static Poly repeatsOf(const Nest &N, const Access &A) {
    constexpr int64_t UsualTrips = 8;
    Poly Product = 1;
    for (const Loop *L = A.In; L->Parent; L = L->Parent) {
        std::optional<Poly> Trips = L->Head.Index && L->direction() != 0
                                        ? extreme(N, (L->limit() - L->First) * L->direction() + 1, true)
                                        : std::nullopt;
        Product = Product * (Trips && isAvailableEarly(N, A, *Trips) ? *Trips : UsualTrips);
    }
    return Product;
}

std::optional<Version> provisional(std::vector<Kernel> Steps, Assumptions Assumed) {
    constexpr int64_t AccessesPerCall = 16;
    Proviso &Provided = Assumed.Provided;
    if (auto Homed = llvm::find_if(Steps, homeOf); Homed != Steps.end())
        Provided.Home = homeOf(*Homed)->Of;
    if (!Provided.Home)
        return std::nullopt;
    llvm::erase_if(Provided.Mapped,
                   [&](const Access *A) { return A->Place.Base == Provided.Home->Place.Base; });
    const Nest &N = *Steps.front().N;
    WideValues Wide;
    for (const Access &A : N.Accesses) {
        if (!A.Place.IsPrivate)
            addWideValues(N, A, Wide);
        auto isBeside = [&](const CallUse &Use) { return A.Store && Use.In == A.In; };
        Provided.Accesses =
            Provided.Accesses + repeatsOf(N, A) * (1 + AccessesPerCall * llvm::count_if(N.Calls, isBeside));
    }
    for (const Atom *Each : Wide)
        Provided.NotNegative.push_back(
            N.Pool.select(Atom::IfPositive, Poly(Each), Poly((int64_t{1} << HugeBit) - 1) - Poly(Each), -1));
    return Version{std::move(Assumed.Guards), std::move(Steps), 0,
                   std::make_shared<Proviso>(std::move(Provided))};
}

} // namespace hpf
