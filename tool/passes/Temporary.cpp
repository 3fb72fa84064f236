// On one thread, a statement of a forall that reads what it stores is two plain loops. The first puts the new
// values into a temporary, and the second stores them.
//
// Where the loops can name the same elements again, the temporary has a place for each iteration. If the
// reads also stay within a few trips of the stores, the loops take turns over strips, and it stays in the
// cache. Otherwise it is a list of addresses and values.
#include "dependence/Overlaps.h"
#include "passes/Passes.h"

using namespace clang;

namespace hpf {

namespace {

class Saver {
public:
    explicit Saver(const Kernel &Plan) : Plan(Plan), N(*Plan.N), U(N.U) {
        for (const Access &A : N.Accesses)
            if (A.Store && Plan.includes(A.Source))
                Stores.push_back(&A);
        for (const Loop *L = Stores.empty() ? nullptr : Stores[0]->In; L; L = L->Parent)
            Loops.insert(Loops.begin(), L);
    }

    /// Whether a declaration in the statement passes the test.
    static bool declares(const Stmt *Within, llvm::function_ref<bool(const NamedDecl *)> Test) {
        return anyPart(Within, [&](const Stmt *S) {
            return isa<DeclStmt>(S) && llvm::any_of(cast<DeclStmt>(S)->decls(), [&](const Decl *D) {
                       return isa<NamedDecl>(D) && Test(cast<NamedDecl>(D));
                   });
        });
    }

    bool fits() const {
        const Access *Store = Stores.size() == 1 ? Stores[0] : nullptr;
        return Store && isa<BinaryOperator>(Store->Store) && !isa<Expr>(U.parentOf(Store->Store)) &&
               Store->Source->getObjectKind() == OK_Ordinary && !typeName().empty() &&
               llvm::all_of(Loops, [&](const Loop *L) { return spanOf(*L).has_value(); });
    }

    Node run(const Node &Whole) {
        for (const Loop *L : Loops)
            count(*L);
        llvm::append_range(Parts, isDense() ? dense(Whole) : listed(Whole));
        return block(std::move(Parts));
    }

private:
    const BinaryOperator &store() const { return *cast<BinaryOperator>(Stores[0]->Store); }

    /// The type of the elements, as it is spelt before the nest; empty if it cannot be.
    std::string typeName() const {
        const QualType Type = store().getLHS()->getType();
        const TagDecl *Tag = Type->getAsTagDecl();
        if (Type.isVolatileQualified() || Type->isAtomicType())
            return "";
        if (Type->isArithmeticType())
            return builtinName(Type);
        if (!Tag || !Tag->hasNameForLinkage() || Tag->getParentFunctionOrMethod() ||
            cast<RecordDecl>(Tag)->hasFlexibleArrayMember())
            return "";
        const NamedDecl *Named =
            Tag->getIdentifier() ? static_cast<const NamedDecl *>(Tag) : Tag->getTypedefNameForAnonDecl();
        auto hides = [&](const NamedDecl *D) { return D->getIdentifier() == Named->getIdentifier(); };
        return llvm::any_of(N.Mark.Function->parameters(), hides) ||
                       declares(N.Mark.Function->getBody(), hides)
                   ? ""
                   : Type.getCanonicalType().getUnqualifiedType().getAsString(U.Context.getPrintingPolicy());
    }

    static bool canTrap(const Atom *A) {
        return A->Source ? !variableOf(A->Source) : A->Operands.size() == 2 && A->Operands[1].constant() <= 0;
    }

    /// For a part of a subscript, which the nest may never evaluate. An unsigned offset may wrap around.
    bool isHarmless(const Poly &Value) const {
        return isEarly(Value) && !Value.any([](const Atom *A) {
            return canTrap(A) || (A->Source && A->Source->getType()->isUnsignedIntegerType() &&
                                  !isWide(A->Source->getType()));
        });
    }

    /// Whether a loop's start, if it is printed once more in the body or after it, has the same value.
    bool keepsStart(const Loop &L) const {
        auto isUnsteady = [&](const Expr *E) {
            return llvm::any_of(N.ScalarStores,
                                [&](const ScalarStore &S) { return U.spells(E, S.Variable); }) ||
                   llvm::any_of(Loops, [&](const Loop *Each) { return U.spells(E, Each->Head.Index); }) ||
                   declares(N.Mark.Loop, [&](const NamedDecl *D) { return U.spells(E, D); });
        };
        return isEarly(L.First) && staysPut(L.Head.First) && !isUnsteady(L.Head.First) &&
               !L.First.any([&](const Atom *A) { return isUnsteady(A->Source); });
    }

    bool isEarly(const Poly &Value) const {
        const Header &Head = N.outermost().Head;
        return Value.isInvariant() && !Value.any([&](const Atom *A) {
            if (A->Source == Head.First)
                return !Head.startsFromVariable();
            // A mask may be all that keeps a bound from trapping.
            return Stores[0]->IsConditional ? canTrap(A) : A->Source && !N.isSafeEarly(A->Source);
        });
    }

    /// Whether a part of a header may lose or wrap its value, which the header's polynomials do not show.
    bool mayWrap(const Stmt *S) const {
        const auto *Cast = dyn_cast<CastExpr>(S);
        const bool Converts = Cast && Cast->getCastKind() == CK_IntegralCast;
        if (!(Converts || isa<BinaryOperator>(S)) || constantOf(cast<Expr>(S), U.Context) >= 0)
            return false;
        const QualType To = cast<Expr>(S)->getType(), From = Converts ? Cast->getSubExpr()->getType() : To;
        if (!Converts)
            return To->isUnsignedIntegerType() && !isWide(To);
        return (From->isSignedIntegerType() && !To->isSignedIntegerType()) ||
               U.Context.getIntWidth(To) - To->isSignedIntegerType() <
                   U.Context.getIntWidth(From) - From->isSignedIntegerType();
    }

    /// The greatest distance from the loop's first index to its last.
    std::optional<Poly> spanOf(const Loop &L) const {
        auto wraps = [&](const Stmt *S) { return mayWrap(S); };
        if (!L.Head.Index || L.Step.constant().value_or(0) * L.direction() <= 0 || mayLeap(L) ||
            anyPart(L.Head.First, wraps) || anyPart(L.For->getCond(), wraps) ||
            U.Context.getIntWidth(L.Head.Index->getType()) < 32 ||
            (L.Head.Relation == BO_NE && L.Step != L.direction()))
            return std::nullopt;
        const std::optional<Poly> Span = extreme(N, (L.limit() - L.First) * L.direction(), true);
        return Span && isEarly(*Span) && Span->constant().value_or(0) >= 0 ? Span : std::nullopt;
    }

    void count(const Loop &L) {
        const Poly Span = *spanOf(L);
        const int64_t Step = std::abs(L.Step.constantTerm());
        if (const std::optional<int64_t> Known = Span.constant()) {
            const int64_t Own = *Known / Step + 1;
            Trips.emplace_back(Own);
            Total *= static_cast<double>(Own);
            return;
        }
        // As in C, an inner loop's header is evaluated only if the loop around it has an iteration.
        const Phrase Own = phrase("hpf_count_trips({0}, {1})", {Span, Step});
        Parts.push_back(let("const hpf_index", "hpf_trips" + std::to_string(L.Depth),
                            Parts.empty() ? Own : phrase("{0} ? {1} : 0", {Parts.back().Name, Own})));
        Trips.emplace_back(Parts.back().Name);
        Total = std::numeric_limits<double>::infinity();
    }

    /// The iterations of the loops from this depth on.
    Phrase product(size_t From) const {
        Phrase Result = 1;
        for (const Phrase &Each : ArrayRef(Trips).drop_front(From))
            Result = Result.is("1") ? Each : phrase("{0} * (hpf_index){1}", {Result, Each});
        return Result;
    }

    /// Whether an expression has the same value while the second loop stores.
    bool staysPut(const Stmt *Whole) const {
        const bool StoresReal =
            store().getLHS()->getType()->isRealFloatingType() && !isInUnion(store().getLHS());
        auto isLocalInIt = [&](const NamedDecl *D) {
            return U.spells(Whole, D) &&
                   llvm::none_of(Loops, [&](const Loop *L) { return L->Head.Index == D; });
        };
        return !declares(N.Mark.Loop, isLocalInIt) && !anyPart(Whole, [&](const Stmt *S) {
            const Expr *Loaded = loadedBy(S);
            if (Loaded && !variableOf(Loaded))
                return !StoresReal || isInUnion(Loaded) || Loaded->getType()->isCharType() ||
                       Loaded->getType()->isFloatingType() || !Loaded->getType()->isScalarType();
            return isa<CallExpr, StmtExpr>(S);
        });
    }

    bool isDense() const {
        return Plan.Kept.empty() && !Stores[0]->IsConditional && staysPut(store().getLHS()) &&
               llvm::all_of(Loops, [&](const Loop *L) {
                   return L->Head.FitsOpenMP && L->isRectangular() && L->Step == L->direction() &&
                          keepsStart(*L) && staysPut(L->Head.Bound);
               });
    }

    /// For how many trips of the outermost loop an element may still be read after it is assigned; empty if
    /// that is not known.
    Phrase lag() const {
        const Loop &L = N.outermost();
        const Access &Writer = *Stores[0];
        if (!Plan.hasCountedBody() || L.direction() < 0 || Plan.Levels[0].IsIndexLive || !N.Calls.empty())
            return {};
        auto end = [&](const Access &A, bool Upper) {
            const std::vector<Subscript> &Values = A.Place.Subscripts;
            const bool StaysInRows = Values.size() == 1 || (Values.size() > 1 && !A.Place.IsFlat);
            return StaysInRows ? extreme(N, Values[0].Value, Upper, &L) : std::nullopt;
        };
        const std::optional<Poly> High = end(Writer, true),
                                  Scale = High ? High->coefficient(L.Index.loneAtom()) : std::nullopt;
        std::optional<Poly> Reach;
        std::vector<const VarDecl *> Others;
        Phrase Test;
        for (const Access &A : N.Accesses) {
            const Aliasing Relation =
                A.Reads && Plan.includes(A.Source) ? aliasing(Writer, A) : Aliasing::None;
            const std::optional<Poly> Low = Relation == Aliasing::Same ? end(A, false) : std::nullopt;
            const VarDecl *Other = Relation == Aliasing::IfNotApart && !A.Place.Tables && !Writer.Place.Tables
                                       ? variableOf(A.Place.Base.Value)
                                       : nullptr;
            if (High && Low && isHarmless(*High - *Low)) {
                Reach = Reach ? N.Pool.maximum(*Reach, *High - *Low) : *High - *Low;
            } else if (Other && variableOf(Writer.Place.Base.Value) && !A.Place.Base.TakesAddress) {
                if (!llvm::is_contained(Others, Other))
                    Test = phrase("{0}hpf_distinct({1}, {2}) && ",
                                  {Test, Writer.Place.Base.Value, A.Place.Base.Value});
                Others.push_back(Other);
            } else if (Relation != Aliasing::None) {
                return {};
            }
        }
        if (!Reach || !Scale || !isHarmless(*Scale) || *Scale == 0)
            return {};
        return Test.empty() && *Scale == 1
                   ? Phrase(*Reach)
                   : phrase("{0}{1} > 0 ? {2} / {1} : {3}", {Test, *Scale, *Reach, Trips[0]});
    }

    Phrase position() const {
        Phrase Result;
        for (const Loop *L : Loops) {
            const Phrase Own = L->First == 0
                                   ? phrase(L->direction() > 0 ? "{0}" : "-{0}", {L->Head.Index->getName()})
                                   : phrase(L->direction() > 0 ? "{0} - {1}" : "{1} - {0}",
                                            {L->Head.Index->getName(), L->First});
            Result = Result.empty() ? Own
                                    : phrase(Total < INT32_MAX ? "({0}) * {1} + ({2})"
                                                               : "(hpf_index)({0}) * {1} + ({2})",
                                             {Result, Trips[L->Depth], Own});
        }
        return Result;
    }

    Node saving(Node Whole, const Phrase &Start, const Phrase &Saved, const Phrase &End) const {
        const Phrase Old =
            store().isCompoundAssignmentOp() ? phrase("{0} = {1}, ", {Saved, store().getLHS()}) : "";
        Whole.Replaced[&store()] = phrase("{0}{1}{2} {3} {4}{5}",
                                          {Start, Old, Saved, store().getOpcodeStr(), store().getRHS(), End});
        return Whole;
    }

    std::vector<Node> dense(const Node &Whole) const {
        constexpr double FewElements = 1 << 14;
        const Phrase Lag = Total > FewElements ? lag() : Phrase(),
                     Saved = phrase("hpf_new[{0}]", {position()});
        Node First = saving(Whole, "", Saved, "");
        if (!store().isCompoundAssignmentOp())
            First.Replaced = {{store().getLHS(), Saved}};
        Node Second = action(
            phrase("{0} = {1}[{2}]", {store().getLHS(), Lag.empty() ? "hpf_new" : "hpf_done", position()}));
        for (const Loop *L : llvm::reverse(Loops)) {
            Node Own{Node::For};
            Own.Of = L;
            Second = loop(Own.range(), std::move(Second));
        }
        if (Lag.empty())
            return {action(phrase("HPF_TEMPORARY({0}, {1})", {typeName(), product(0)})), First, copy(Second)};
        const std::string Type = indexType(N.outermost());
        for (const auto &[Part, Span] : {std::pair(&First, "hpf_ahead"), std::pair(&Second, "hpf_behind")}) {
            Part->Over = Part->range();
            Part->Over->First = phrase("({0}){1}.hpf_begin", {Type, Span});
            Part->Over->Bound = phrase("({0}){1}.hpf_end", {Type, Span});
            Part->Over->Relation = BO_LT;
        }
        return {action(phrase("HPF_STRIPS({0}, {1}, {2}, {3}, {4})",
                              {typeName(), N.outermost().First, Trips[0], product(1), Lag})),
                loop({"", "", {}, "HPF_NEXT_STRIP"}, block({First, copy(Second)}))};
    }

    std::vector<Node> listed(Node Whole) const {
        Whole.rewrite([](Node &Each) { Each.Simd.reset(); });
        const Phrase Address = phrase("hpf_new[hpf_count].hpf_to = &{0}, ", {store().getLHS()});
        return {action(phrase("HPF_TEMPORARY(struct { {0} *hpf_to; {0} hpf_value; }, {1})",
                              {typeName(), product(0)})),
                let("hpf_index", "hpf_count", 0),
                saving(Whole, Address, "hpf_new[hpf_count].hpf_value", ", hpf_count++"),
                copy(loop({"hpf_index", "hpf_k", 0, "hpf_count"},
                          action("*hpf_new[hpf_k].hpf_to = hpf_new[hpf_k].hpf_value")))};
    }

    const Kernel &Plan;
    const Nest &N;
    const Unit &U;
    std::vector<const Access *> Stores;
    std::vector<const Loop *> Loops; ///< Around the store, outermost first.
    std::vector<Phrase> Trips;       ///< Of each of them, at most.
    double Total = 1;                ///< Their product; infinite unless they are constants.
    std::vector<Node> Parts;
};

} // namespace

bool fitsTemporary(const Kernel &Plan) { return Saver(Plan).fits(); }

void saveInTemporary(const Prover &, Kernel &Plan) {
    if (Plan.Schedule == Kernel::InOrder && !Plan.RunsAsWritten)
        Plan.Body = Saver(Plan).run(Plan.Body.body());
}

} // namespace hpf
