// Loads the pointers and extents that a vectorized loop finds its elements by before that loop.
//
// Compilers fill lanes one by one for an address whose loads they cannot move out of the loop: GCC beside a
// reduction, and Clang under a condition.
#include "passes/Innermost.h"

using namespace clang;

namespace hpf {

using Groups = std::vector<std::vector<const Expr *>>;

/// Whether the counted body spells a view in the place of the access, or of a reference around it.
static bool isViewed(const Kernel &Plan, const Access &A) {
    return llvm::any_of(Plan.Views, [&](const View &V) {
        return V.isAccessed() && llvm::any_of(V.References, [&](const Reference &R) {
                   return Plan.N->U.isWithin(A.Source, R.Of->Source);
               });
    });
}

/// Whether each trip of the loop makes a load like this one, and always finds the same value.
static bool isSteady(const Nest &N, const Loop &L, const Expr *Lvalue) {
    auto isLeftAlone = [&](Access Load) {
        Load.IsConditional = false; // It stands for all that are spelt alike.
        return llvm::none_of(N.Accesses, [&](const Access &A) {
            const Aliasing Relation = A.Store && A.In == &L ? aliasing(A, Load) : Aliasing::None;
            return Relation == Aliasing::Unknown ||
                   (Relation == Aliasing::Same && dependencesOf(N).mayOverlap(A, Load, L.Parent));
        });
    };
    bool IsMade = false;
    for (const Access &A : N.Accesses) {
        if (N.U.isWithin(A.Source, Lvalue) &&
            (A.Source->getType().isVolatileQualified() || (A.Hint.Mapped && N.U.Opts.Model.Processes) ||
             !isLeftAlone(A)))
            return false;
        IsMade |= A.In == &L && !A.IsConditional && sameExpression(A.Source, Lvalue);
    }
    return IsMade && !Lvalue->refersToBitField() && isFixedIn(N.U, Lvalue, L.For);
}

std::optional<Groups> loadsToHoist(const Kernel &Plan, const Node &Innermost, const Clauses &Simd) {
    const Nest &N = *Plan.N;
    const Loop &L = *N.loopAt(Innermost.Source);
    const bool Reduces =
        llvm::any_of(Simd.Reductions, [](const Reduction &R) { return R.Storage == Reduction::Scalar; });
    std::vector<const Expr *> Loads;
    for (const Access &A : N.Accesses) {
        if (!N.U.isWithin(A.Source, L.For->getBody()) || !Plan.includes(A.Source) ||
            !(Reduces || A.IsConditional) || (Innermost.Of == &L && isFixedIn(N.U, A.Source, L.For)) ||
            isViewed(Plan, A))
            continue;
        forEachPart(A.Source, [&](const Stmt *S) {
            const Expr *Lvalue = loadedBy(S);
            if (Lvalue && pointerOf(Lvalue) && !mentions(S, L.Head.Index) &&
                llvm::none_of(Loads, [&](const Expr *Known) { return N.U.isWithin(Lvalue, Known); }))
                Loads.push_back(Lvalue);
        });
    }
    Groups Result;
    for (const Expr *Load : Loads) {
        const auto Same =
            llvm::find_if(Result, [&](const auto &Group) { return sameExpression(Group[0], Load); });
        if (Same != Result.end())
            Same->push_back(Load);
        else if (N.U.Opts.Transform && !Plan.Sweep && !N.isForall() && !Plan.Inspected &&
                 Innermost.Of == &L && !L.Head.First->HasSideEffects(N.U.Context) && isSteady(N, L, Load))
            Result.push_back({Load});
        else
            return std::nullopt;
    }
    return Result;
}

void hoist(const Prover &, Kernel &Plan) {
    Plan.Body.rewrite([&](Node &N) {
        if (!N.Simd || !N.Source || Plan.Sweep)
            return;
        const Groups All = loadsToHoist(Plan, N, *N.Simd).value_or(Groups());
        if (All.empty())
            return;
        Node Inner = N;
        std::vector<Node> Parts;
        for (const std::vector<const Expr *> &Group : All) {
            Parts.push_back(let(phrase("const __typeof__({0})", {Group[0]}),
                                "hpf_fixed" + std::to_string(Parts.size()), Group[0]));
            for (const Expr *Load : Group)
                Inner.Replaced[Load] = Parts.back().Name;
        }
        if (const auto Note =
                std::pair<const Loop *, std::string>(N.Of, "gets its pointers and extents loaded before it");
            !llvm::is_contained(Plan.Transformed, Note))
            Plan.Transformed.push_back(Note);
        Parts.push_back(std::move(Inner));
        N.become(when(hasTrips(N), block(std::move(Parts))));
    });
}

} // namespace hpf
