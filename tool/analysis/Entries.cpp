// Whether a loop of a nest has any trips, as far as code before the nest can tell.
#include "analysis/Nest.h"
#include "dependence/Overlaps.h"
#include "ir/Magnitudes.h"

using namespace clang;

namespace hpf {

std::optional<Entry> entryOf(const Nest &N, const Loop &L) {
    const ASTContext &Context = N.U.Context;
    if (!L.Head.Index || Context.getIntWidth(L.Head.Index->getType()) < 32)
        return std::nullopt;
    Entry Result{L.First, L.Bound, L.Head.Relation, comparesWide(L), false};
    if (!L.First.isInvariant() || !L.Bound.isInvariant()) {
        const std::optional<Poly> Span = extreme(N, (L.limit() - L.First) * L.direction(), true);
        if (!Span || L.direction() == 0 || mayLeap(L) || (comparesWide(L) && L.IsLeftEarly))
            return std::nullopt;
        Result = {0, *Span, BO_LE, false, false};
    }
    const bool IsSurelyReached = !L.Parent || llvm::any_of(N.Accesses, [&](const Access &A) {
        return !A.IsConditional && A.In->isWithin(&L);
    });
    const Header &Outer = N.outermost().Head;
    auto isUnfit = [&](const Atom *A) {
        if (A->Source && A->Source == Outer.First)
            return A->Source->HasSideEffects(Context) || mentions(A->Source, Outer.Index);
        return A->Source && !IsSurelyReached && !N.isSafeEarly(A->Source);
    };
    if (Result.First.any(isUnfit) || Result.Bound.any(isUnfit))
        return std::nullopt;
    if (Result.First.constant() && Result.Bound.constant()) {
        const int64_t First = Result.First.constantTerm(), Bound = Result.Bound.constantTerm();
        Result.IsCertain =
            First == Bound ? Result.Relation == BO_LE || Result.Relation == BO_GE
                           : Result.Relation == BO_NE ||
                                 (First < Bound) == (Result.Relation == BO_LT || Result.Relation == BO_LE);
    }
    return Result;
}

} // namespace hpf
