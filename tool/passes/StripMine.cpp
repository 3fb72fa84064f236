// Runs an innermost level in strips that make room for all their terms of reproducible sums at once. Without
// a test for each term, the compiler can vectorize it.
#include "passes/Passes.h"

using namespace clang;

namespace hpf {

void stripMineSums(const Prover &Prove, Kernel &Plan) {
    constexpr size_t FewStores = 16;
    const Nest &N = Prove.N;
    const Loop *L = Plan.Levels.empty() ? nullptr : Plan.Levels.back().L;
    size_t Most = 0;
    bool AddsHere = false;
    for (const Reduction &R : N.Reductions) {
        if (!L || !isReproducibleSum(N.U, R) || R.Storage != Reduction::Scalar)
            continue;
        Most = std::max(Most, R.Stores.size());
        AddsHere |= llvm::any_of(R.Stores, [&](const Expr *Store) { return N.U.isWithin(Store, L->For); });
    }
    if (!AddsHere || Most > FewStores || L->HasInnerLoop || N.HasLabels || L->Step != 1)
        return;
    auto inStrips = [&](Node &Whole) {
        if (Whole.Of != L || Whole.Over->Counter != L->Head.Index->getName())
            return;
        const Range Over = *Whole.Over;
        Node Room = action(phrase("(hpf_index)(hpf_stop - {0})", {Over.Counter})), Strip = Whole;
        Room.Kind = Node::Reserve;
        Strip.Over = {"", Over.Counter, {}, "hpf_stop"};
        const Phrase Stop = phrase("{0} + HPF_AT_MOST(HPF_TERMS / {1}, (hpf_index)({2} - {0}))",
                                   {Over.Counter, Most, Over.Bound});
        Whole.become(
            loop({Over.Type, Over.Counter, Over.First, Over.Bound, {}},
                 block({let("const " + indexType(*L), "hpf_stop", Stop), std::move(Room), std::move(Strip)}),
                 Whole.Source));
    };
    Plan.Body.rewrite(inStrips);
    Plan.Fallback.rewrite(inStrips);
}

} // namespace hpf
