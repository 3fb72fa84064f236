// Unrolls a loop around a vectorized one that only updates an element, and jams it into that:
//
//     for (k ...) {                       for (group ...; group += 4)
//         double r = a[i][k];                 for (j ...) {
//         for (j ...)                -->          held = c[i][j];
//             c[i][j] += r * b[k][j];             for (k in group) { double r = a[i][k]; held += r * b[k][j];
//             }
//     }                                           c[i][j] = held;
//                                             }
//
// Each element gets its updates in the same order, so no bit changes.
#include "passes/Innermost.h"

using namespace clang;

namespace hpf {

bool isIndexDead(const Nest &N, const Loop &L) {
    return L.Head.DeclaresIndex || !N.P.Live.isReadAfter(N.Mark.Function, L.For, L.Head.Index);
}

Node inGroups(Node Whole, const std::string &Lead, int Fewest, const Phrase &Step, Node Group) {
    Range Over = Whole.range();
    Node Start = let(Over.Type.empty() ? indexType(*Whole.Of) : Over.Type, Lead, Over.First);
    Node Groups =
        loop({"", Lead, {}, Over.Bound, Step, Over.Relation, Fewest - 1}, std::move(Group), Whole.Source);
    Over.First = Lead;
    Whole.Over = Over;
    return block({std::move(Start), copy(std::move(Groups)), std::move(Whole)});
}

namespace {

constexpr int Factor = 4;

class Jammer {
public:
    Jammer(const Prover &Prove, Kernel &Plan, Node &Around)
        : Prove(Prove), N(Prove.N), Plan(Plan), Around(Around), Vector(Around.body().Children.back()),
          Outer(*Around.Of), Inner(*Vector.Of) {}

    void run() {
        Steps = statementsOf(Plan, Outer.For->getBody());
        if (!hasJammableHeaders() || Steps.back() != Inner.For || !Vector.Simd->Reductions.empty() ||
            !loadsToHoist(Plan, Vector, *Vector.Simd)->empty())
            return;
        Steps.pop_back();
        if (llvm::any_of(Steps, [&](const Stmt *S) { return N.U.spells(S, Inner.Head.Index); }))
            return;
        llvm::append_range(Steps, statementsOf(Plan, Inner.For->getBody()));
        const auto Store = llvm::find_if(
            N.Accesses, [&](const Access &A) { return !Steps.empty() && A.Store == Steps.back(); });
        if (Store != N.Accesses.end() &&
            llvm::all_of(llvm::drop_end(Steps), [&](const Stmt *S) { return addLocals(S); }) &&
            isUpdate(*Store) && findUses(*Store))
            jam(Store->Source);
    }

private:
    static bool onlyComputes(const Stmt *S) {
        return !anyPart(S, [&](const Stmt *Part) {
            return (storedBy(Part) && Part != S) ||
                   isa<CallExpr, StmtExpr, CompoundLiteralExpr, VAArgExpr>(Part);
        });
    }

    bool hasJammableHeaders() const {
        return Outer.Head.Index && Outer.Head.FitsOpenMP && Plan.levelOf(&Outer) < 0 && Outer.Step == 1 &&
               Outer.direction() > 0 && !N.U.spells(Outer.Head.First, Outer.Head.Index) &&
               isIndexDead(N, Outer) && !N.U.spells(Inner.For->getInit(), Outer.Head.Index) &&
               !N.U.spells(Inner.For->getCond(), Outer.Head.Index) && !Inner.First.dependsOn(&Outer) &&
               !Inner.Bound.dependsOn(&Outer);
    }

    /// Whether each trip of the two loops may compute the variable anew, all in one block.
    bool addLocal(const Decl *D, bool IsDeclared) {
        const auto *Variable = dyn_cast_or_null<VarDecl>(D);
        if (!Variable || !Variable->hasLocalStorage() || !Variable->getType()->isScalarType() ||
            Variable->getType()->isVariablyModifiedType() || Variable->getType().isVolatileQualified() ||
            Variable->hasAttrs() || N.isReduced(Variable) || !N.U.addressesOf(Variable).empty())
            return false;
        if (!IsDeclared && llvm::is_contained(Locals, Variable))
            return true;
        auto isNamesake = [&](const VarDecl *Other) { return Other->getName() == Variable->getName(); };
        if (llvm::any_of(Locals, isNamesake) || isNamesake(Outer.Head.Index) || isNamesake(Inner.Head.Index))
            return false;
        Locals.push_back(Variable);
        return IsDeclared || (!N.P.Live.isReadAfter(N.Mark.Function, Outer.For, Variable) &&
                              !N.P.Live.readBeforeWritten(N.Mark.Function, Outer.For, Variable));
    }

    bool addLocals(const Stmt *S) {
        const auto *Declaration = dyn_cast<DeclStmt>(S);
        return onlyComputes(S) &&
               (Declaration
                    ? llvm::all_of(Declaration->decls(), [&](const Decl *D) { return addLocal(D, true); })
                    : addLocal(variableOf(storedBy(S)), false));
    }

    bool isUpdate(const Access &Store) const {
        const QualType Type = Store.Source->getType();
        return Type->isArithmeticType() && !Type.isVolatileQualified() && !Store.Source->refersToBitField() &&
               onlyComputes(Store.Store) && !N.U.spells(Store.Source, Outer.Head.Index) &&
               llvm::none_of(Locals, [&](const VarDecl *Variable) {
                   return N.U.spells(Store.Source, Variable) || N.U.spells(Inner.For->getInit(), Variable) ||
                          N.U.spells(Inner.For->getCond(), Variable) ||
                          N.U.spells(Inner.For->getInc(), Variable);
               });
    }

    /// Whether all other accesses leave the stored elements alone.
    bool findUses(const Access &Store) {
        std::vector<Guard> Guards = Plan.Guards;
        for (const Access &A : N.Accesses) {
            if (!A.In->isWithin(&Outer))
                continue;
            if (aliasing(Store, A) == Aliasing::Same && isSamePlace(Store.Place, A.Place))
                Held[A.Source] = "hpf_held";
            else if (!Prove.areApart(Store, A, Guards,
                                     [&] { return Prove.Test.mayOverlap(Store, A, Outer.Parent); }))
                return false;
        }
        Plan.Guards = Guards;
        return true;
    }

    void jam(const Expr *Element) {
        Node Trip = block(
            {let("const " + indexType(Outer), Outer.Head.Index->getName().str(), "hpf_group + hpf_trip")});
        for (const Stmt *S : Steps) {
            Trip.Children.push_back({Node::Statement, S});
            Trip.Children.back().Replaced = Held;
        }
        Node Trips = loop({"int", "hpf_trip", 0, Factor}, std::move(Trip));
        Trips.Unrolled = Factor;
        Node Pass = Vector;
        Pass.Over = Pass.range();
        Pass.body() = block({let(builtinName(Element->getType()), "hpf_held", Element), std::move(Trips),
                             action(phrase("{0} = hpf_held", {Element}))});
        Pass.Simd->Privates.clear();
        llvm::copy_if(Locals, std::back_inserter(Pass.Simd->Privates),
                      [&](const VarDecl *Variable) { return !N.U.isDeclaredWithin(Variable, Outer.For); });
        Plan.Transformed.emplace_back(&Outer, "is unrolled " + std::to_string(Factor) +
                                                  " times and jammed into the one inside it");
        Around.become(inGroups(Around, "hpf_group", Factor, Factor, std::move(Pass)));
    }

    const Prover &Prove;
    const Nest &N;
    Kernel &Plan;
    Node &Around;
    const Node &Vector;
    const Loop &Outer, &Inner;
    std::vector<const Stmt *> Steps;     ///< Of one trip of both loops. The last is the update.
    std::vector<const VarDecl *> Locals; ///< What the others compute.
    std::map<const Expr *, Phrase> Held; ///< The uses of the element.
};

} // namespace

void unrollAndJam(const Prover &Prove, Kernel &Plan) {
    if (!Prove.N.U.Opts.Transform || Prove.N.isForall() || readsSlots(Plan))
        return;
    Plan.Body.rewrite([&](Node &N) {
        if (N.Kind == Node::For && !N.body().Children.empty() && N.body().Children.back().Simd)
            Jammer(Prove, Plan, N).run();
    });
}

} // namespace hpf
