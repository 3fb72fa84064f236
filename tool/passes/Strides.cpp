// Finds the subscripts whose strides must be those that the program declares, since a callee moves along
// them; and those that may be, since only a small block that the view holds whole lies behind them. A
// compiler does far better with `m[5 * r + c]` than with a stride that it cannot know.
#include "passes/Passes.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {

/// Whether the view takes in all of a short dimension that is not distributed.
static bool holdsWhole(const Nest &N, const View &V, size_t Dim) {
    constexpr int64_t Short = 16;
    const SubscriptPlan &S = V.Subscripts[Dim];
    const ConstantArrayType *Row =
        N.U.Context.getAsConstantArrayType(subscripted(V.Base.Value->getType(), S.Stars - 1));
    return Row && Row->getSExtSize() <= Short && S.Level < 0 && !(S.Flags & ~(HPF_UNIT | HPF_AS_DECLARED)) &&
           S.Stars > V.Subscripts[Dim - 1].Stars && S.Low == 0 && S.High == Row->getSExtSize() - 1 &&
           llvm::none_of(V.References, [&](const Reference &Ref) {
               return Ref.Offsets[Dim] != 0 ||
                      (Ref.Of->Hint.Distributed >> (V.Subscripts.size() - 1 - Dim) & 1);
           });
}

/// The part of an argument that a sweep's callee stores is reached through the argument's own view.
static bool isPart(const Nest &N, const Access *Part) {
    return Part->Escapes && llvm::any_of(N.Accesses, [&](const Access &A) {
               return !A.Parts.empty() && A.Parts.data() == Part;
           });
}

void fixStrides(const Prover &Prove, Kernel &Plan) {
    const Nest &N = Prove.N;
    for (View &V : Plan.Views) {
        bool IsBlock = N.U.Opts.Transform && !(Plan.Flags & HPF_DEFERS);
        for (size_t Dim = V.isAccessed() ? V.Subscripts.size() - 1 : 0; Dim-- > 0;) {
            SubscriptPlan &S = V.Subscripts[Dim];
            IsBlock = IsBlock && holdsWhole(N, V, Dim + 1);
            if ((IsBlock && !(S.Flags & HPF_BY_TRIP)) ||
                llvm::any_of(V.References, [&](const Reference &Ref) {
                    return Ref.reachIn(Dim) != 0 && !isPart(N, Ref.Of);
                }))
                S.Flags |= HPF_AS_DECLARED;
        }
    }
}

} // namespace hpf
