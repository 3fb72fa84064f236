// Takes several iterations of an independent loop side by side through the loops inside it. Each is a lane,
// which keeps the order of its own operations, so no bit changes.
//
// If an inner loop carries a dependence, the lanes are those of a vector. If it has been unrolled and jammed,
// they are unrolled too, and share its loads. Between such loops, the lanes run one by one, and keep their
// variables in arrays.
#include "passes/Order.h"
#include "passes/Passes.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {

namespace {

/// Lanes that read rows take long stretches of them, since otherwise a cache line would be all that is used
/// of each row. A group then has as many lanes as there are iterations left, from `VectorLanes` to
/// `WideLanes`.
constexpr int JammedLanes = 4, VectorLanes = 8, WideLanes = 256;

/// A loop that all lanes take together.
struct SharedLoop {
    const Node *Tree;
    std::vector<const Expr *> Hoisted; ///< Loads that do not change in it.
};

struct Lanes {
    int Count = 0;
    std::vector<const Stmt *> Statements;
    std::map<const Stmt *, SharedLoop> Loops;
    std::vector<const VarDecl *> Variables; ///< Each lane has its own.
};

const Node &statementIn(const Node &For) {
    return For.body().Kind == Node::Block ? For.body().Children.back() : For.body();
}

class OuterVectorizer {
public:
    OuterVectorizer(const Prover &Prove, Kernel &Plan, const Node &Around)
        : Prove(Prove), N(Prove.N), U(N.U), Plan(Plan), Body(statementIn(Around)), Outer(*Around.Of) {}

    std::optional<Lanes> run() {
        Result.Statements = statementsOf(Plan, Outer.For->getBody());
        // A compound literal would end with the block of one statement.
        if (definesMacros() ||
            anyPart(Outer.For, [](const Stmt *S) { return isa<CompoundLiteralExpr>(S); }) || !findVariables())
            return std::nullopt;
        for (const Stmt *S : Result.Statements) {
            const auto Inner =
                llvm::find_if(Body.Children, [&](const Node &Each) { return Each.Replaces == S; });
            const bool IsShared = Inner != Body.Children.end() && isAlikeInLanes(*N.loopAt(S)) &&
                                  (Inner->Kind == Node::For ? addVector(*Inner) : addJammed(*Inner));
            if (!IsShared && leavesIteration(S))
                return std::nullopt;
        }
        std::vector<Guard> Guards = Plan.Guards;
        if (Result.Loops.empty() ||
            (Plan.levelOf(&Outer) < 0 && !(hasPlainHeader() && Prove.isIndependent(Outer, Guards))))
            return std::nullopt;
        Plan.Guards = Guards;
        return Result;
    }

private:
    /// Statements are printed out of their order.
    bool definesMacros() const {
        return holdsLine(U.Log, U.Log.range(Outer.For->getSourceRange()), {"define", "undef", "include"});
    }

    bool hasPlainHeader() const {
        return Outer.Head.FitsOpenMP && !Outer.Head.DoesMore && Outer.Step == 1 && Outer.direction() > 0 &&
               !mentions(Outer.Head.First, Outer.Head.Index) && isIndexDead(N, Outer) &&
               llvm::all_of(Result.Variables, [&](const VarDecl *Variable) {
                   return U.isDeclaredWithin(Variable, Outer.For) ||
                          !N.P.Live.isReadAfter(N.Mark.Function, Outer.For, Variable);
               });
    }

    static bool leavesIteration(const Stmt *S) {
        return isa<ContinueStmt>(S) || (!isLoop(S) && llvm::any_of(evaluatedChildren(S), leavesIteration));
    }

    bool addVariable(const Decl *D) {
        const auto *Variable = dyn_cast<VarDecl>(D);
        if (!Variable || !Variable->hasLocalStorage() || !Variable->getType()->isScalarType() ||
            Variable->getType()->isVariablyModifiedType() || Variable->getType().isVolatileQualified() ||
            Variable->getType()->isEnumeralType() || Variable->hasAttrs() ||
            StringRef(Variable->getType().getAsString()).contains('(') ||
            N.P.Live.addressTaken(N.Mark.Function, nullptr, Variable, true))
            return false;
        auto Same = llvm::find_if(Result.Variables,
                                  [&](const VarDecl *V) { return V->getName() == Variable->getName(); });
        if (Same != Result.Variables.end())
            return *Same == Variable;
        Result.Variables.push_back(Variable);
        // Lanes declare their variables inside the loops that they share, where they would hide an index.
        return Variable != Outer.Head.Index && llvm::none_of(N.Loops, [&](const Loop &L) {
                   return L.Head.Index && L.Head.Index != Variable && L.isWithin(&Outer) &&
                          L.Head.Index->getName() == Variable->getName();
               });
    }

    bool setsIndex(const ScalarStore &S) const {
        return llvm::any_of(N.Loops, [&](const Loop &L) {
            return L.Head.Index == S.Variable &&
                   (U.isWithin(S.Store, L.For->getInit()) || U.isWithin(S.Store, L.For->getInc()));
        });
    }

    bool findVariables() {
        for (const Stmt *S : Result.Statements)
            if (isa<DeclStmt>(S) &&
                !llvm::all_of(cast<DeclStmt>(S)->decls(), [&](const Decl *D) { return addVariable(D); }))
                return false;
        for (const ScalarStore &S : N.ScalarStores)
            if (S.In->isWithin(&Outer) && !U.isDeclaredWithin(S.Variable, Outer.For) &&
                !N.isReduced(S.Variable) && !setsIndex(S) && !addVariable(S.Variable))
                return false;
        // The index of an inner loop may carry a value to a later statement, and a private array anything.
        return llvm::all_of(N.Loops,
                            [&](const Loop &L) {
                                return &L == &Outer || !L.isWithin(&Outer) ||
                                       (L.Head.Index && !L.Head.DoesMore && isIndexDead(N, L));
                            }) &&
               llvm::none_of(N.Accesses, [&](const Access &A) {
                   return A.Place.IsPrivate && (A.Store || A.Escapes) && A.In->isWithin(&Outer);
               });
    }

    bool namesLane(const Stmt *S) const {
        return mentions(S, Outer.Head.Index) ||
               llvm::any_of(Result.Variables, [&](const VarDecl *V) { return mentions(S, V); });
    }

    bool isAlikeInLanes(const Loop &L) const {
        return L.Head.Index && L.Head.FitsOpenMP && !L.IsLeftEarly && !L.First.dependsOn(&Outer) &&
               !L.Bound.dependsOn(&Outer) && L.Step.constant() && !mentions(L.Head.First, L.Head.Index) &&
               !namesLane(L.For->getInit()) && !namesLane(L.For->getCond()) && !namesLane(L.For->getInc());
    }

    static bool moves(const Access &A, const Loop &L) {
        auto depends = [&](const auto &Item) { return Item.dependsOn(&L); };
        return !A.Place.Base || A.Place.Subscripts.empty() ||
               llvm::any_of(A.Place.Subscripts, [&](const Subscript &S) { return depends(S.Value); }) ||
               llvm::any_of(A.Place.Path, [&](const Selector &S) { return depends(S.Index); });
    }

    bool isConsecutive(const Access &A) const {
        if (!A.Place.Base || A.Place.Subscripts.empty() || !A.Place.Path.empty())
            return false;
        ArrayRef<Subscript> Values = A.Place.Subscripts;
        return !(Values.back().Value - Outer.Index).dependsOn(&Outer) &&
               llvm::none_of(Values.drop_back(),
                             [&](const Subscript &S) { return S.Value.dependsOn(&Outer); });
    }

    bool addJammed(const Node &Tree) {
        const Loop &Inner = *Tree.find([](const Node &Each) { return Each.Simd.has_value(); })->Of;
        if (!isAlikeInLanes(Inner) || llvm::none_of(N.Accesses, [&](const Access &A) {
                return A.In == &Inner && moves(A, Inner) && !moves(A, Outer);
            }))
            return false;
        Result.Count = JammedLanes;
        Result.Loops[Tree.Replaces] = {&Tree, {}};
        return true;
    }

    bool canHoist(const Access &A, const Loop &L) const {
        return A.Source->getType()->isArithmeticType() && !A.Source->refersToBitField() &&
               llvm::none_of(N.Accesses,
                             [&](const Access &Other) { return Other.Store && Other.In == &L; }) &&
               !anyPart(A.Source, [&](const Stmt *S) {
                   const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
                   return Variable && (U.isDeclaredWithin(Variable, L.For) || changes(L.For, Variable));
               });
    }

    bool addVector(const Node &Tree) {
        const Loop &L = *Tree.Of;
        auto hinders = [&](const Stmt *S) {
            const auto *Call = dyn_cast<CallExpr>(S);
            if (Call)
                return !isSquareRoot(Call) && !calleeName(Call).starts_with("hpf_random_") &&
                       !llvm::is_contained({"fabs", "fabsf"}, libraryName(Call->getDirectCallee()));
            return !isa<Expr, DeclStmt, CompoundStmt, NullStmt>(S) || isa<StmtExpr, AtomicExpr>(S) ||
                   llvm::any_of(N.Reductions,
                                [&](const Reduction &R) { return llvm::is_contained(R.Uses, S); });
        };
        if (Tree.Simd || isShort(L) || anyPart(L.For->getBody(), hinders))
            return false;
        SharedLoop Together{&Tree, {}};
        int Count = VectorLanes;
        for (const Access &A : N.Accesses) {
            if (!U.isWithin(A.Source, L.For->getBody()))
                continue;
            bool IsDirect = !U.Opts.Model.Processes ||
                            (A.Hint.Mapped ? !llvm::is_contained(Plan.Irregular, &A) : !A.Store || Plan.BulkStores.count(A.Store));
            if (!IsDirect || A.IsConditional || A.Source->getType().isVolatileQualified())
                return false;
            if (moves(A, Outer) && !moves(A, L) && canHoist(A, L))
                Together.Hoisted.push_back(A.Source);
            else if (moves(A, Outer) ? !isConsecutive(A) : A.Store != nullptr)
                return false;
            else if (moves(A, Outer))
                Count = WideLanes;
        }
        if (Result.Count != JammedLanes)
            Result.Count = std::max(Result.Count, Count);
        Result.Loops[L.For] = Together;
        return true;
    }

    const Prover &Prove;
    const Nest &N;
    const Unit &U;
    Kernel &Plan;
    const Node &Body;
    const Loop &Outer;
    Lanes Result;
};

/// Makes the tree of one group.
class Spreader {
public:
    Spreader(const Unit &U, const Node &Around, const Lanes &Group) : U(U), Around(Around), Group(Group) {}

    Node run() {
        std::vector<Node> Parts;
        const Range Over = Around.range();
        // With the narrowing inside the choice, GCC sees that there is a lane, and jams the loop around the
        // lanes.
        const Phrase Left = phrase("(hpf_index){0} - (hpf_index)hpf_lead{1}",
                                   {Over.Bound, Over.Relation == BO_LE ? " + 1" : ""});
        if (isWide())
            Parts.push_back(action(phrase("hpf_width = {1} < {0} ? (int)({1}) : {0}", {WideLanes, Left})));
        for (const VarDecl *Variable : Group.Variables) {
            Parts.push_back(
                let(typeOf(Variable), arrayOf(Variable) + "[" + std::to_string(Group.Count) + "]", "{0}"));
            if (!U.isDeclaredWithin(Variable, Around.Source))
                Visible.push_back(Variable);
        }
        for (ArrayRef<const Stmt *> Rest = Group.Statements; !Rest.empty();) {
            const ArrayRef<const Stmt *> Alone =
                Rest.take_until([&](const Stmt *S) { return Group.Loops.count(S); });
            if (!Alone.empty())
                Parts.push_back(eachLane(inLane(Alone)));
            else if (const SharedLoop &Shared = Group.Loops.at(Rest[0]); Shared.Tree->Kind == Node::For)
                Parts.push_back(inVector(Shared));
            else
                Parts.push_back(jammed(*Shared.Tree, false));
            Rest = Rest.drop_front(std::max<size_t>(Alone.size(), 1));
        }
        Node Result = inGroups(Around, "hpf_lead", isWide() ? VectorLanes : Group.Count, width(),
                               block(std::move(Parts)));
        if (isWide())
            Result.Children.insert(Result.Children.begin(), let("int", "hpf_width"));
        return Result;
    }

private:
    bool isWide() const { return Group.Count == WideLanes; }
    Phrase width() const { return isWide() ? Phrase("hpf_width") : Group.Count; }
    static std::string arrayOf(const VarDecl *Variable) { return "hpf_lanes_" + Variable->getName().str(); }

    std::string typeOf(const VarDecl *Variable) const {
        const QualType Type = Variable->getType().getUnqualifiedType();
        return Type->isArithmeticType()
                   ? builtinName(Type)
                   : "__typeof__(" + Type.getAsString(U.Context.getPrintingPolicy()) + ")";
    }

    Node eachLane(Node Body) const { return loop({"int", "hpf_lane", 0, width()}, std::move(Body)); }

    /// A block that declares the lane's index and those of its variables that are in scope.
    Node entered(ArrayRef<Node> Inside, const Phrase &Lane = "hpf_lane") const {
        const Range Over = Around.range();
        const std::string Type = Over.Type.empty() ? indexType(*Around.Of) : Over.Type;
        Node Result =
            block({let("const " + Type, Over.Counter, phrase("({0})(hpf_lead + {1})", {Type, Lane}))});
        if (Around.body().Kind == Node::Block)
            llvm::append_range(Result.Children, llvm::drop_end(Around.body().Children));
        for (const VarDecl *Variable : Visible)
            Result.Children.push_back(let(typeOf(Variable), Variable->getName().str(),
                                          phrase("{0}[{1}]", {arrayOf(Variable), Lane})));
        // Their declarations may hide the lane's.
        if (llvm::any_of(Inside, [](const Node &Each) { return isa_and_nonnull<DeclStmt>(Each.Source); }))
            Result.Children.push_back(block(Inside.vec()));
        else
            llvm::append_range(Result.Children, Inside);
        return Result;
    }

    Node inLane(ArrayRef<const Stmt *> Statements, const Node *Whole = nullptr) {
        Node Result = entered({});
        for (const Stmt *S : Statements) {
            Result.Children.push_back((Whole ? *Whole : statementIn(Around)).part(U, S));
            llvm::copy_if(Group.Variables, std::back_inserter(Visible),
                          [&](const VarDecl *V) { return U.declarationOf(V) == S; });
        }
        for (const VarDecl *Variable : Visible)
            if (llvm::any_of(Statements, [&](const Stmt *S) {
                    return changes(S, Variable) || U.declarationOf(Variable) == S;
                }))
                Result.Children.push_back(
                    action(phrase("{0}[hpf_lane] = {1}", {arrayOf(Variable), Variable->getName()})));
        return Result;
    }

    Node inVector(const SharedLoop &Shared) {
        std::vector<Node> Parts;
        Node Inner = *Shared.Tree;
        const Range Over = *(Inner.Over = Inner.range());
        for (const auto &[Number, Load] : llvm::enumerate(Shared.Hoisted)) {
            const std::string Name = "hpf_loaded" + std::to_string(Number);
            Parts.push_back(
                let(builtinName(Load->getType()), Name + "[" + std::to_string(Group.Count) + "]"));
            Parts.push_back(eachLane(entered(action(phrase("{0}[hpf_lane] = {1}", {Name, Load})))));
            Inner.Replaced[Load] = Name + "[hpf_lane]";
        }
        Inner.body() = eachLane(inLane(Inner.Of->For->getBody(), &Shared.Tree->body()));
        Inner.body().Simd.emplace();
        if (Parts.empty())
            return Inner;
        Parts.push_back(Inner);
        return when(phrase("({0}){1} {2} {3}", {indexType(*Inner.Of), Over.First,
                                                BinaryOperator::getOpcodeStr(Over.Relation), Over.Bound}),
                    block(std::move(Parts)));
    }

    /// All lanes share the loops of a jammed tree, and the variables that step them. In its vector loop they
    /// are unrolled, each with its own `hpf_held`. Their stores then follow all loads, which the independence
    /// of the lanes allows.
    Node jammed(Node Tree, bool IsInVector) const {
        if (Tree.Kind == Node::For) {
            if (Tree.Simd)
                Tree.Simd->Privates.clear();
            Tree.body() = jammed(block({Tree.body()}), IsInVector || Tree.Simd);
            return Tree;
        }
        if (Tree.Children.size() == 1 && Tree.body().Kind == Node::Block)
            return jammed(Tree.body(), IsInVector);
        std::vector<Node> Parts;
        for (ArrayRef<Node> Rest = Tree.Children; !Rest.empty();) {
            const ArrayRef<Node> Own = Rest.take_while(
                [](const Node &N) { return N.Kind == Node::Statement || N.Kind == Node::Action; });
            if (!Own.empty() && !IsInVector) {
                Parts.push_back(eachLane(entered(Own)));
            } else if (!Own.empty()) {
                unrolled(Own, Parts);
            } else if (Rest[0].Name == "hpf_held") {
                for (int Lane = 0; Lane < Group.Count; ++Lane)
                    Parts.push_back(let(Rest[0].Type, Rest[0].Name + std::to_string(Lane)));
                unrolled(action(phrase("hpf_held = {0}", {Rest[0].Value})), Parts);
            } else {
                Parts.push_back(Rest[0].Kind == Node::For ? jammed(Rest[0], IsInVector) : Rest[0]);
            }
            Rest = Rest.drop_front(std::max<size_t>(Own.size(), 1));
        }
        return block(std::move(Parts));
    }

    void unrolled(ArrayRef<Node> Own, std::vector<Node> &To) const {
        for (int Lane = 0; Lane < Group.Count; ++Lane) {
            To.push_back(entered(Own, Lane));
            To.back().rename("hpf_held", "hpf_held" + std::to_string(Lane));
        }
    }

    const Unit &U;
    const Node &Around;
    const Lanes &Group;
    std::vector<const VarDecl *> Visible;
};

} // namespace

void vectorizeOuter(const Prover &Prove, Kernel &Plan) {
    const Nest &N = Prove.N;
    auto isOrdered = [&](const Reduction &R) {
        return R.Storage != Reduction::Scalar || tracksOrder(N, R) || isReproducibleSum(N.U, R);
    };
    if (!N.U.Opts.Transform || Plan.RunsAsWritten || Plan.Sweep || (Plan.Flags & ~(rt::HPF_USES_VIEWS | rt::HPF_INSPECTED)) || readsSlots(Plan) ||
        N.isForall() || N.HasLabels || !N.Carried.empty() || !Plan.LastValues.empty() ||
        llvm::any_of(N.Reductions, isOrdered) ||
        llvm::any_of(N.Calls, [](const CallUse &Use) { return !Use.Does.isPure() || Use.Does.MayStop; }))
        return;
    std::vector<const Loop *> Done;
    Plan.Body.rewrite([&](Node &Around) {
        const Loop *L = Around.Of;
        const int Number = Plan.levelOf(L);
        // A loop that is no level, but has a header of our making, is the rest of a jammed one.
        const bool IsFree =
            Number < 0 ? !Around.Over
                       : static_cast<size_t>(Number) + 1 == Plan.Levels.size() && !Plan.Levels[Number].Hull;
        if (!L || !IsFree || !L->Head.Index || !L->HasInnerLoop || L->IsLeftEarly ||
            llvm::any_of(Done, [&](const Loop *Inner) { return Inner->isWithin(L); }))
            return;
        const std::optional<Lanes> Group = OuterVectorizer(Prove, Plan, Around).run();
        if (!Group)
            return;
        Done.push_back(L);
        noteVectorRoots(Plan, L->For);
        Plan.Transformed.emplace_back(L, std::string("takes ") + (Group->Count == WideLanes ? "up to " : "") +
                                             std::to_string(Group->Count) +
                                             " iterations side by side through the loop inside it");
        Around.become(Spreader(N.U, Around, *Group).run());
    });
}

} // namespace hpf
