// Changes the sets of indices that innermost loops run over, in their order.
//
// Under `if ((i + j) % 2 == color)`, a loop skips the iterations that cannot pass. A loop that stores the one
// element of a row that all its iterations read, as `a[i][j] -= a[i][k] * a[k][j]` does, runs in three parts,
// each of which is independent: before the pivot, at it, and after it.
#include "analysis/Conditions.h"
#include "passes/Innermost.h"

using namespace clang;

namespace hpf {

/// Whether the value can be printed just inside the loop's header, even if there is no trip.
static bool isPrintableAt(const Nest &N, const Poly &Value, const Loop &L) {
    auto isHidden = [&](const VarDecl *Variable) {
        return anyPart(N.Mark.Loop, [&](const Stmt *S) {
            return llvm::any_of(variablesDeclaredBy(S), [&](const VarDecl *V) {
                return V != Variable && V->getName() == Variable->getName() &&
                       N.U.isWithin(L.For, N.U.parentOf(S));
            });
        });
    };
    auto mayFail = [&](const Stmt *S) {
        const BinaryOperator *Division = asBinary(S, BO_Div, BO_Rem);
        return isa<CallExpr, StmtExpr>(S) || (loadedBy(S) && !variableOf(loadedBy(S))) ||
               (Division && !(constantOf(Division->getRHS(), N.U.Context) > 0));
    };
    return !Value.any([&](const Atom *A) {
        if (A->Kind == Atom::Index)
            return isHidden(A->Of->Head.Index);
        return A->Kind != Atom::Invariant || A->Source == N.outermost().Head.First ||
               !N.U.isWithin(A->Source, N.Mark.Loop) || anyPart(A->Source, mayFail) ||
               anyVariable(A->Source, isHidden);
    });
}

/// Whether the body cannot change the bound, under another name or by a call.
static bool keepsBound(const Nest &N, const Loop &L) {
    auto isReachable = [&](const Stmt *S) {
        const VarDecl *Variable = variableOf(loadedBy(S));
        return isa<CallExpr>(S) || (loadedBy(S) && (!Variable || !N.U.addressesOf(Variable).empty()));
    };
    const bool LoadsReals = anyPart(L.Head.Bound, [](const Stmt *S) {
        return isa<CallExpr>(S) ||
               (loadedBy(S) && (loadedBy(S)->getType()->isFloatingType() || isInUnion(loadedBy(S))));
    });
    auto mayStore = [&](const Access &A) {
        return A.Store && A.In->isWithin(&L) && (LoadsReals || !A.Source->getType()->isFloatingType());
    };
    auto mayCall = [&](const CallUse &Use) { return Use.In->isWithin(&L) && !Use.Does.isPure(); };
    return L.Bound.isInvariant() || !anyPart(L.Head.Bound, isReachable) ||
           (llvm::none_of(N.Accesses, mayStore) && llvm::none_of(N.Calls, mayCall));
}

static bool mayChangeRange(const Kernel &Plan, const Node &For) {
    const Nest &N = *Plan.N;
    if (For.Kind != Node::For || !For.Of || !N.U.Opts.Transform || Plan.RunsAsWritten || Plan.Sweep ||
        N.isForall() || Plan.Inspected || N.HasLabels || !Plan.hasCountedBody())
        return false;
    const Loop &L = *For.Of;
    if (!L.Head.Index || N.loopAt(For.Source)->HasInnerLoop || L.IsLeftEarly || L.Step != L.direction() ||
        L.Head.Relation == BO_NE)
        return false;
    if (const int Number = Plan.levelOf(&L); Number >= 0)
        return Plan.Levels[Number].IsDense && (Number > 0 || Plan.Schedule == Kernel::Tiles);
    return L.Head.FitsOpenMP && isIndexDead(N, L) && !mentions(L.Head.First, L.Head.Index) &&
           !L.Head.First->HasSideEffects(N.U.Context) && keepsBound(N, L);
}

/// How far the last value of the counter lies from its first.
static Phrase spanOf(const Node &For) {
    const Range Over = For.range();
    const bool Rises = Over.Relation == BO_LT || Over.Relation == BO_LE;
    const Phrase First = phrase("(hpf_index)({0}){1}",
                                {Over.Type.empty() ? indexType(*For.Of) : Over.Type, Over.First}),
                 Bound = phrase("(hpf_index){0}", {Over.Bound});
    return phrase("{0} - {1}{2}", {Rises ? Bound : First, Rises ? First : Bound,
                                   Over.Relation == BO_LT || Over.Relation == BO_GT ? " - 1" : ""});
}

/// What holds in all iterations that do more than compute their own variables.
static std::vector<Condition> conditionsOfBody(const Kernel &Plan, const Loop &L) {
    const Nest &N = *Plan.N;
    auto matters = [&](const Stmt *S) {
        const VarDecl *Variable = variableOf(storedBy(S));
        if (storedBy(S))
            return !Variable || N.isReduced(Variable) || !Variable->hasLocalStorage() ||
                   (!N.U.isDeclaredWithin(Variable, L.For) &&
                    (N.P.Live.isReadAfter(N.Mark.Function, L.For, Variable) ||
                     N.P.Live.readBeforeWritten(N.Mark.Function, L.For, Variable)));
        return !isa<Expr, DeclStmt>(S) || isa<CallExpr, StmtExpr, AtomicExpr, VAArgExpr>(S) ||
               (loadedBy(S) && loadedBy(S)->getType().isVolatileQualified());
    };
    const std::vector<const Stmt *> All = statementsOf(Plan, L.For->getBody());
    std::vector<Condition> Result;
    for (const Stmt *S : All) {
        const auto *If = dyn_cast<IfStmt>(S);
        if (!If && !anyPart(S, matters))
            continue;
        const std::vector<const Stmt *> Then =
            If ? statementsOf(Plan, If->getThen()) : std::vector<const Stmt *>();
        const bool Skips = Then.size() == 1 && isa<ContinueStmt>(Then[0]);
        const auto Known = N.Branches.find({S, !Skips});
        if (Known == N.Branches.end() || !(Skips || (S == All.back() && !If->getElse())))
            break;
        llvm::append_range(Result, Known->second);
        if (If->getElse())
            break;
    }
    return Result;
}

/// A congruence of which the index passes every so many values. Its factor there is 1.
static std::optional<Condition> periodOf(const Kernel &Plan, const Node &For) {
    if (!mayChangeRange(Plan, For))
        return std::nullopt;
    const Nest &N = *Plan.N;
    const Loop &L = *N.loopAt(For.Source);
    // Compilers vectorize integer operations under a mask, which is as fast.
    const bool HasReals = anyPart(L.For->getBody(), [](const Stmt *S) {
        return isa<Expr>(S) && cast<Expr>(S)->getType()->isFloatingType();
    });
    for (Condition Each : conditionsOfBody(Plan, L)) {
        const Poly Factor = Each.Value.coefficient(For.Of->Index.loneAtom()).value_or(0);
        Each.Value = Each.Value * Factor;
        if (Each.Modulus && Each.Modulus < INT16_MAX && (Factor == 1 || Factor == -1) &&
            isPrintableAt(N, Each.Value, L) && (HasReals || Each.Modulus > 2))
            return Each;
    }
    return std::nullopt;
}

bool hasPeriod(const Kernel &Plan, const Node &Innermost) { return periodOf(Plan, Innermost).has_value(); }

/// The test stays, since it may ask for more. A count of trips cannot overflow, as the index might.
static Node inStrides(const Node &For, const Condition &Period) {
    const Range Over = For.range();
    const std::string Type = Over.Type.empty() ? indexType(*For.Of) : Over.Type;
    const char *Onwards = Over.Step.is("1") ? "+" : "-";
    const Phrase First = phrase("({0}){1}", {Type, Over.First});
    std::vector<Node> Start{let("const " + Type, Over.Counter, "hpf_from")};
    if (For.body().Kind == Node::Block)
        llvm::append_range(Start, llvm::drop_end(For.body().Children));
    Start.push_back(action(
        phrase("hpf_idle = ({0} % {1} + {1}) % {1}", {Period.Value * -For.Of->direction(), Period.Modulus})));
    const Phrase Counter =
        phrase("({0})(hpf_from {1} (({0})hpf_idle + ({0}){2} * hpf_turn))", {Type, Onwards, Period.Modulus});
    Node Body = block({let("const " + Type, Over.Counter, Counter)});
    llvm::append_range(Body.Children,
                       For.body().Kind == Node::Block ? ArrayRef(For.body().Children) : ArrayRef(For.body()));
    Node Turns = loop({Type, "hpf_turn", 0, "hpf_turns"}, std::move(Body), For.Source);
    return when(
        hasTrips(For),
        block({let("const " + Type, "hpf_from", First), let("hpf_index", "hpf_idle"), let(Type, "hpf_turns"),
               block(std::move(Start)),
               action(phrase("hpf_turns = ({0})hpf_count_trips({1} - hpf_idle, {2})",
                             {Type, spanOf(For), Period.Modulus})),
               std::move(Turns), Over.Type.empty() ? action("(void)sizeof " + Over.Counter) : block({})}));
}

/// Whether the loop's body is still its own statement, after any declaration of its index.
static bool hasOwnBody(const Node &For) {
    const Node &Last = For.body().Kind == Node::Block ? For.body().Children.back() : For.body();
    return For.Source && Last.Kind == Node::Statement && Last.Source == bodyOf(For.Source) &&
           For.Replaced.empty();
}

void stride(const Prover &, Kernel &Plan) {
    std::set<const Loop *> Done;
    Plan.Body.rewrite([&](Node &N) {
        const std::optional<Condition> Period = periodOf(Plan, N);
        if (!Period || !hasOwnBody(N) || !(N.range().Step.is("1") || N.range().Step.is("-1")))
            return;
        if (Done.insert(N.Of).second)
            Plan.Transformed.emplace_back(N.Of, "steps by " + std::to_string(Period->Modulus) +
                                                    ", over the iterations that its test leaves idle");
        N.become(inStrides(N, *Period));
    });
}

/// The value of the index at which the store may meet an access that stays in its place.
static std::optional<Poly> pivotOf(const Access &Writer, const Access &Other, const Loop &L) {
    if (Other.Store || Other.Escapes || Writer.Escapes ||
        Writer.Place.Subscripts.size() != Other.Place.Subscripts.size())
        return std::nullopt;
    for (auto [Stored, Read] : llvm::zip(Writer.Place.Subscripts, Other.Place.Subscripts))
        if (Poly Pivot = Read.Value - (Stored.Value - L.Index);
            !Read.Value.dependsOn(&L) && !Pivot.dependsOn(&L))
            return Pivot;
    return std::nullopt;
}

static Node inThreeParts(Node For, const Poly &Pivot) {
    const Range Over = For.range();
    const std::string Type = indexType(*For.Of);
    const Phrase Test = hasTrips(For), First = phrase("(hpf_index)({0}){1}", {Type, Over.First}),
                 Span = spanOf(For);
    auto cut = [](const char *Part) {
        return phrase("hpf_from + ({0} == 0 ? 0 : {0} == 3 ? hpf_all : HPF_AT_MOST(hpf_all, hpf_pivot + {0} "
                      "- 1 < 0 ? 0 : hpf_pivot + {0} - 1))",
                      {Part});
    };
    For.Over = {Over.Type, Over.Counter, "hpf_begin", "hpf_stop"};
    Node Parts =
        loop({"int", "hpf_part", 0, 3},
             block({let("const " + Type, "hpf_begin", phrase("({0})({1})", {Type, cut("hpf_part")})),
                    let("const " + Type, "hpf_stop", phrase("({0})({1})", {Type, cut("(hpf_part + 1)")})),
                    std::move(For)}));
    return when(Test, block({let("const hpf_index", "hpf_from", First),
                             let("const hpf_index", "hpf_all", phrase("{0} + 1", {Span})),
                             let("const hpf_index", "hpf_pivot", phrase("{0} - hpf_from", {Pivot})),
                             std::move(Parts)}));
}

void splitAtPivots(const Prover &Prove, Kernel &Plan) {
    Plan.Body.rewrite([&](Node &N) {
        if (N.Over || N.Simd || !mayChangeRange(Plan, N) || N.Of->Step != 1)
            return;
        const Loop &L = *N.Of;
        std::optional<Poly> Pivot;
        vectorizeLoop(Prove, Plan, N, [&](const Access &Writer, const Access &Other) {
            const std::optional<Poly> Own = pivotOf(Writer, Other, L);
            if (!Own || *Own != Pivot.value_or(*Own) || !isPrintableAt(Prove.N, *Own, L))
                return false;
            Pivot = Own;
            return true;
        });
        if (!N.Simd || !Pivot)
            return;
        Plan.Transformed.emplace_back(
            &L, "is split before and after the iteration that stores what all of them read");
        N.become(inThreeParts(N, *Pivot));
    });
}

} // namespace hpf
