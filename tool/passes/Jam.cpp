// Chooses the loops to unroll and jam. Each element gets its updates in the same order, so no bit changes.
#include "passes/Planner.h"

using namespace clang;

namespace hpf {

static bool hasJammableHeader(const LoopPlan &Plan, const Loop &Outer, const Loop &Inner) {
    const Nest &N = *Plan.N;
    return Outer.Head.Index && Outer.Head.FitsOpenMP && Plan.levelOf(&Outer) < 0 && Outer.Step == 1 &&
           Outer.direction() > 0 && !mentions(Inner.For->getInit(), Outer.Head.Index) &&
           !mentions(Outer.Head.First, Outer.Head.Index) && !Inner.First.dependsOn(&Outer) &&
           !Inner.Bound.dependsOn(&Outer) && statementsOf(Plan, Outer.For->getBody()).size() == 1 &&
           (Outer.Head.DeclaresIndex || !N.P.Live.isReadAfter(N.Mark.Function, Outer.For, Outer.Head.Index));
}

static void planJam(const Prover &Prove, LoopPlan &Plan, const Loop &Inner) {
    const Nest &N = Prove.N;
    const Loop &Outer = *Inner.Parent;
    std::vector<const Stmt *> Body = statementsOf(Plan, Inner.For->getBody());
    auto Store =
        llvm::find_if(N.Accesses, [&](const Access &A) { return Body.size() == 1 && A.Store == Body[0]; });
    if (Store == N.Accesses.end() || Store->Source->getType().isVolatileQualified() ||
        !hasJammableHeader(Plan, Outer, Inner) || statementsOf(Plan, Outer.For->getBody())[0] != Inner.For ||
        !Store->Source->getType()->isArithmeticType() || Store->Source->refersToBitField() ||
        mentions(Store->Source, Outer.Head.Index) || anyPart(Body[0], [&](const Stmt *S) {
            return (storedBy(S) && S != Body[0]) || isa<CallExpr, StmtExpr>(S);
        }))
        return;

    JamPlan Jam{&Inner, Store->Store, {}};
    std::vector<Guard> Guards = Plan.Guards;
    for (const Access &A : N.Accesses) {
        if (!A.In->isWithin(&Outer))
            continue;
        if (aliasing(*Store, A) == Aliasing::Same && isSamePlace(Store->Place, A.Place))
            Jam.Uses.push_back(A.Source);
        else if (!Prove.areApart(*Store, A, Guards,
                                 [&] { return Prove.Test.mayOverlap(*Store, A, Outer.Parent); }))
            return;
    }
    Plan.Guards = Guards;
    Plan.Jams[Outer.For] = Jam;
}

void planJams(const Prover &Prove, LoopPlan &Plan) {
    for (const Loop &L : Prove.N.Loops)
        if (Plan.Simd.count(L.For) && L.Parent && !Prove.N.isForall())
            planJam(Prove, Plan, L);
}

} // namespace hpf
