// Sorts the pairs of a nest's accesses into those that are apart, those that only a formula decides, which
// the directive vouches for, and those that data decide.
#include "passes/Doubts.h"
#include "analysis/Rules.h"
#include "dependence/Overlaps.h"
#include "passes/Planner.h"
#include "passes/Slots.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

static const CallExpr *callTaking(const Nest &N, const Access &A) {
    return cast<CallExpr>(N.U.parentOf(A.Source));
}

/// Whether the function uses the parameter only as `*p`, `p[0]` or `p->member`, or hands it to one that does.
static bool staysInPointee(const Unit &U, const CallExpr *Call, unsigned Number, unsigned Depth = 0) {
    constexpr unsigned Deepest = 4;
    const FunctionDecl *Callee = definitionCalledBy(Call);
    // Such functions reach further only if they are told how far, or through a string.
    if (const QualType Pointee = Call->getArg(Number)->getType()->getPointeeType(); !Callee)
        return !Pointee->isCharType() && !Pointee->isVoidType() &&
               (Pointee->isRecordType() || llvm::none_of(Call->arguments(), [](const Expr *E) {
                    return E->getType()->isIntegerType();
                }));
    const VarDecl *Parameter = Number < Callee->getNumParams() ? Callee->getParamDecl(Number) : nullptr;
    if (Depth == Deepest || !Parameter || changes(Callee->getBody(), Parameter))
        return false;
    return !anyUse(U, Parameter, [&](const PointerUse &Use) {
        if (Use.Path.empty())
            return Use.Kind == PointerUse::Passes
                       ? !staysInPointee(U, cast<CallExpr>(Use.User), Use.Number, Depth + 1)
                       : Use.Kind != PointerUse::Tests;
        const auto *Element = dyn_cast<ArraySubscriptExpr>(Use.Path[0]);
        return Element ? constantOf(Element->getIdx(), U.Context) != 0 : !pointerOf(Use.Path[0]);
    });
}

Breadth breadthOf(const Nest &N, const Access &A) {
    if (!A.Escapes)
        return {};
    const CallExpr *Call = callTaking(N, A);
    const StringRef Name = calleeName(Call);
    if (Call->getNumArgs() == 3 && isMemoryFunction(Name))
        return {Breadth::Counted, {Call->getArg(2)}};
    if (Call->getNumArgs() == 4 && Name == "qsort")
        return {Breadth::Counted, {Call->getArg(1), Call->getArg(2)}};
    if (!A.Source->getType()->getPointeeType()->isIncompleteType() &&
        staysInPointee(N.U, Call, llvm::find(Call->arguments(), A.Source) - Call->arg_begin()))
        return {};
    const QualType Type = A.Source->IgnoreParenImpCasts()->getType();
    return {Type->isArrayType() && !Type->isIncompleteType() ? Breadth::Row : Breadth::Unknown};
}

/// The access that an argument stands for: to its element, or anywhere along its last subscript.
static Access asElement(const Nest &N, Access A) {
    if (!A.Escapes || A.Place.Subscripts.empty())
        return A;
    const bool IsOne = breadthOf(N, A).Kind == Breadth::Pointee;
    if (!IsOne && A.Place.Path.empty())
        A.Place.Subscripts.back().Value = N.Pool.opaque(A.In);
    else if (!IsOne)
        A.Place.Path.clear();
    A.Escapes = false;
    return A;
}

static std::pair<Access, Access> comparable(const Nest &N, const Access &A, const Access &B) {
    std::pair Pair(asElement(N, A), asElement(N, B));
    const size_t Rank = std::min(A.Place.Subscripts.size(), B.Place.Subscripts.size());
    for (Access *Side : {&Pair.first, &Pair.second}) {
        if (Side->Place.Subscripts.size() > Rank)
            Side->Place.Path.clear();
        Side->Place.Subscripts.resize(Rank);
    }
    return Pair;
}

bool Doubts::mayConflict(const Access &A, const Access &B, const Loop &Carrier) const {
    const auto [One, Other] = comparable(N, A, B);
    return Test.mayConflict(One, Other, Carrier);
}

bool Doubts::mayFeed(const Access &Writer, const Access &Read) const {
    const auto [One, Other] = comparable(N, Writer, Read);
    const Loop *Common = Writer.In->commonWith(Read.In);
    if (&Writer < &Read && Test.mayOverlap(One, Other, Common))
        return true;
    for (; Common->Parent; Common = Common->Parent)
        if (Common->Head.Index ? Test.mayConflict(One, Other, *Common, true)
                               : Test.mayOverlap(One, Other, Common->Parent))
            return true;
    return false;
}

/// The member of a struct that an lvalue is, if that is a number.
static const FieldDecl *scalarMemberOf(const Access &A) {
    const auto *Member = A.Escapes ? nullptr : dyn_cast<MemberExpr>(A.Source->IgnoreParens());
    const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    return Field && Field->getType()->isScalarType() && !Field->getParent()->isUnion() ? Field : nullptr;
}

/// Whether C's rules for types keep two accesses through different pointers apart.
static bool typesKeepApart(const ASTContext &Context, const Access &A, const Access &B) {
    auto isNumber = [](QualType Type) { return Type->isRealType() && !Type->isCharType(); };
    auto walksNumbers = [&](const Access &Side) {
        return isNumber(itemTypeOf(Side)) && Side.Place.Base && Side.Place.Path.empty() &&
               !Side.Place.Subscripts.empty() && !hasFixedPlace(Side);
    };
    const QualType One = itemTypeOf(A), Other = itemTypeOf(B);
    if (isNumber(One) && isNumber(Other) &&
        (One->isIntegerType() != Other->isIntegerType() ||
         Context.getTypeSize(One) != Context.getTypeSize(Other)))
        return true;
    const FieldDecl *First = scalarMemberOf(A), *Second = scalarMemberOf(B);
    return First && Second ? First != Second : (First && walksNumbers(B)) || (Second && walksNumbers(A));
}

Aliasing Doubts::relation(const Access &A, const Access &B) const {
    const Aliasing Relation = aliasing(A, B);
    if (Relation == Aliasing::None || Relation == Aliasing::Same)
        return Relation;
    auto isConstant = [&](const Access &Side) {
        return Side.Place.Object && Side.Place.Object->getType().isConstant(N.U.Context);
    };
    return isConstant(A) || isConstant(B) || typesKeepApart(N.U.Context, A, B) ||
                   traitsOf(A).Around.areApartFrom(traitsOf(B).Around)
               ? Aliasing::None
               : Relation;
}

/// With `Strictly`, also `i * i` and `7 * i % n`, which few can tell to be one to one.
static bool isIrregular(const Poly &Value, bool Strictly) {
    auto scales = [&](const Poly &Sum) {
        return llvm::any_of(Sum.Terms, [&](const auto &Term) {
            return llvm::any_of(Term.first, std::mem_fn(&Atom::varies)) &&
                   (Term.first.size() > 1 || std::abs(Term.second) > 1);
        });
    };
    return (Strictly && Value.multipliesVariables()) || Value.any([&](const Atom *A) {
        if (A->Kind == Atom::Index)
            return isIrregular(A->Of->First, false) || isIrregular(A->Of->Bound, false) ||
                   isIrregular(A->Of->Step, false);
        return A->Kind == Atom::Opaque ||
               (Strictly && (llvm::any_of(A->Operands, std::mem_fn(&Poly::multipliesVariables)) ||
                             (A->wraps() && scales(A->Operands[0]))));
    });
}

static bool isIrregular(const Access &A) {
    return A.Place.Subscripts.empty() ||
           withoutReach(A).anyIndex([&](const Poly &Value) { return isIrregular(Value, A.Store); });
}

/// Whether more than indices, variables and constant tables go into it.
static bool comesFromMemory(const Nest &N, const Stmt *S) {
    const Access *A = loadedBy(S) ? accessAt(N, loadedBy(S)) : nullptr;
    if (A && !A->Place.IsPrivate)
        return !hasFixedPlace(*A) && !(A->Place.Object && A->Place.Object->getType().isConstant(N.U.Context));
    const auto *Call = dyn_cast<CallExpr>(S);
    if (!Call)
        return false;
    const Effects Does = N.P.Calls.of(Call);
    return Does.ReadsMemory || Does.ReadsMapped || Does.UnknownCall;
}

/// Whether the code that decides if the access is made, and perhaps where, has a part that passes the test.
static bool restsOn(const Nest &N, const Access &A, bool WithAddress,
                    llvm::function_ref<bool(const Stmt *)> Test) {
    Kernel Whole;
    Whole.N = &N;
    Whole.Levels.push_back({&N.outermost(), true, std::nullopt, false});
    Slice Code(Whole);
    Code.reach(A.Source);
    if (WithAddress)
        for (const Stmt *Part : evaluatedChildren(A.Source))
            Code.evaluate(Part);
    return llvm::any_of(Code.Parts.Evaluated, [&](const Stmt *S) { return anyPart(S, Test); });
}

static bool dependsOnMemory(const Nest &N, const Access &A, bool WithAddress) {
    return restsOn(N, A, WithAddress, [&](const Stmt *S) { return comesFromMemory(N, S); });
}

/// As the color of a red-black sweep, whose time tiles a test would cost.
static bool hasPeriodicMask(const Nest &N, const Access &A) {
    return restsOn(N, A, false, [](const Stmt *S) {
        return isa<CallExpr>(S) || asBinary(S, BO_Rem, BO_And, BO_Or, BO_Xor);
    });
}

/// As `if (...) *found = 1`: all that get there store one value to plain memory, which is right in any order.
static bool raisesFlag(const Nest &N, const Access &A) {
    const BinaryOperator *Assignment = asBinary(A.Store, BO_Assign);
    return Assignment && !A.Hint.Mapped && hasFixedPlace(A) && constantOf(Assignment->getRHS(), N.U.Context);
}

/// Whether the access stands under `if (i == k)`, for the marked loop's index.
static bool picksOneIteration(const Nest &N, const Access &A) {
    const VarDecl *Index = N.outermost().Head.Index;
    std::vector<const Expr *> Tests;
    for (const Stmt *S = A.Source; S && S != N.Mark.Loop; S = N.U.parentOf(S))
        if (const auto *If = dyn_cast_or_null<IfStmt>(N.U.parentOf(S)); If && If->getThen() == S)
            llvm::append_range(Tests, conjunctsOf(If->getCond()));
    return llvm::any_of(Tests, [&](const Expr *Each) {
        const BinaryOperator *Test = asBinary(Each, BO_EQ);
        return Test && (variableOf(Test->getLHS()) == Index || variableOf(Test->getRHS()) == Index) &&
               mentions(Test->getLHS(), Index) != mentions(Test->getRHS(), Index);
    });
}

bool Doubts::restsOnMask(const Access &Writer, const Access &Other, const Loop &Carrier) const {
    if (!(Writer.IsConditional || Other.IsConditional) || aliasing(Writer, Other) != Aliasing::Same)
        return false;
    auto [One, Two] = comparable(N, Writer, Other);
    One.IsConditional = Two.IsConditional = false;
    const bool Shifts = moveTogether(One, Two, Carrier) && !namesTwoPlanes(One, Two);
    // Colors keep apart only neighbors, and the rows of a flat array.
    const bool IsFar =
        llvm::any_of(llvm::zip(One.Place.Subscripts, Two.Place.Subscripts), [&](const auto &Both) {
            const auto &[X, Y] = Both;
            return std::abs((X.Value - Y.Value).constant().value_or(0)) > 1 && X.Value.dependsOn(&Carrier) &&
                   !X.Value.any([&](const Atom *A) { return A->Of && A->Of != &Carrier; });
        });
    if (Shifts && !Writer.Escapes && (IsFar || (!hasPeriodicMask(N, Writer) && !hasPeriodicMask(N, Other))) &&
        whenDependent(N, One, Two, Carrier))
        return true;
    // Any other mask that is a formula is trusted, unless all iterations that pass it use one cell.
    const bool SharesCell = !Writer.Escapes && !moveTogether(Writer, Writer, Carrier) &&
                            isSamePlace(Writer.Place, Other.Place) &&
                            !(picksOneIteration(N, Writer) && picksOneIteration(N, Other));
    return !(&Writer == &Other && raisesFlag(N, Writer)) && Test.mustConflict(One, Two, Carrier) &&
           (SharesCell || dependsOnMemory(N, Writer, false) || dependsOnMemory(N, Other, false));
}

/// As the read of `a[k[i]] = a[k[i]] / 2`, which collides only where the store does.
static bool isCoveredByStore(const Nest &N, const Access &Read) {
    for (const Stmt *S = Read.Source; !Read.Store && !Read.Escapes && S; S = N.U.parentOf(S))
        if (storedBy(S) && sameExpression(storedBy(S), Read.Source))
            return !anyPart(S, [&](const Stmt *Part) { return Part != S && storedBy(Part); });
    return false;
}

/// A table that its function declares or allocates, and fills without a directive.
static bool isOwnTable(const Nest &N, const Access &A) {
    const VarDecl *Table = variableOf(A.Place.Base.Value);
    if (!Table || !Table->isLocalVarDecl() || N.P.Maps.of(Table))
        return false;
    const Expr *First = Table->getInit() ? Table->getInit()->IgnoreParenCasts() : nullptr;
    return A.Place.Subscripts.back().Value.isInvariant() &&
           (Table->getType()->isArrayType() || !calleeName(First).empty());
}

/// As `p[i]->x` and `row[i][j]`, where only the table's contents keep iterations apart. The rows of a mapped
/// array are its own.
static bool restsOnTable(const Nest &N, const Access &Writer, const Access &Other, const Loop &Carrier) {
    auto isOne = [&](const Access &A) { return breadthOf(N, A).Kind == Breadth::Pointee; };
    auto varies = [&](const Access &A) {
        return llvm::any_of(ArrayRef(A.Place.Subscripts).take_front(A.Place.Tables),
                            [&](const Subscript &S) { return S.Value.dependsOn(&Carrier); });
    };
    return Writer.Place.Tables && (!Writer.Hint.Mapped || Writer.Hint.Rank == 1 || isOwnTable(N, Writer)) &&
           isOne(Writer) && isOne(Other) && aliasing(Writer, Other) == Aliasing::Same &&
           (varies(Writer) || varies(Other));
}

bool Doubts::isInDoubt(const Access &Writer, const Access &Other, const Loop &Carrier) const {
    auto comesFromData = [&](const Access &A) {
        std::optional<bool> &Answer = traitsOf(A).ComesFromData;
        return Answer ? *Answer : Answer.emplace(isIrregular(A) && dependsOnMemory(N, A, true));
    };
    if (!isIrregular(Writer) && !isIrregular(Other))
        return restsOnTable(N, Writer, Other, Carrier) ||
               (aliasing(Writer, Other) == Aliasing::Same && foldsIterations(N, Writer) &&
                mayConflict(Writer, Other, Carrier));
    const Aliasing Relation = relation(Writer, Other);
    if (Relation == Aliasing::Same)
        return mayConflict(Writer, Other, Carrier);
    return Relation != Aliasing::None && (comesFromData(Writer) || comesFromData(Other));
}

Doubts::Doubts(const Nest &N) : N(N), Test(dependencesOf(N)) {
    auto isOwn = [&](const Objects &Around) {
        return Around.AreAll &&
               llvm::all_of(Around.Variables, [&](const VarDecl *V) { return isPrivate(N, V); }) &&
               llvm::all_of(Around.Calls, [&](const Expr *E) { return N.U.isWithin(E, N.Mark.Loop); });
    };
    auto isHarmless = [&](const CallExpr *Call) {
        const Effects Does = N.P.Calls.of(Call);
        return (Does.isPure() && !Does.ReadsMemory && !Does.ReadsMapped) || N.P.Calls.precedesStop(Call) ||
               (Call->getDirectCallee() && Call->getDirectCallee()->isNoReturn());
    };
    for (const Access &A : N.Accesses) {
        const FunctionDecl *Callee = A.Escapes ? callTaking(N, A)->getDirectCallee() : nullptr;
        Traits &Its = Known.emplace_back();
        Its.Around = objectsOf(N, A);
        Its.IsShared = !A.Place.IsPrivate && (A.Place.Base || !isOwn(Its.Around)) &&
                       !(A.Escapes && isHarmless(callTaking(N, A)));
        Its.Stores =
            A.Store && !(Callee && !Callee->getDefinition() && !libraryFunction(Callee) && hasFixedPlace(A));
        Its.IsIrregular = hpf::isIrregular(A);
        Its.IsCoveredByStore = isCoveredByStore(N, A);
        if (Its.IsShared)
            Shared.push_back(&A);
    }
}

std::vector<Doubts::Pair> Doubts::within(const Loop &Carrier) const {
    std::vector<Pair> Found;
    for (const Access *Writer : Shared) {
        if (!stores(*Writer) || !Writer->In->isWithin(&Carrier))
            continue;
        // A forall claims no more than that a statement stores to each element once.
        for (const Access *Other : Test.partnersOf(*Writer))
            if (const Traits &Its = traitsOf(*Other);
                N.isForall() ? Other == Writer
                             : Its.IsShared && Other->In->isWithin(&Carrier) &&
                                   !(Its.Stores && Other < Writer) && !Its.IsCoveredByStore)
                Found.emplace_back(Writer, Other);
    }
    return Found;
}

std::vector<Doubt> Doubts::about(const Loop &Carrier) const {
    std::vector<Doubt> Found;
    for (const auto &[Writer, Other] : within(Carrier)) {
        if (isInDoubt(*Writer, *Other, Carrier))
            Found.push_back({Writer, Other, false});
        else if (restsOnMask(*Writer, *Other, Carrier))
            Found.push_back({Writer, Other, true});
    }
    return Found;
}

/// For an argument, the element that it points to. The members of a struct count separately, so not for
/// those.
static Access atPointer(Access A) {
    if (!A.Escapes || A.Place.Subscripts.empty() || elementTypeOf(A.Source)->isRecordType())
        return A;
    A.Place = withoutReach(A);
    A.Escapes = false;
    return A;
}

/// Not so the minimum in Floyd and Warshall's loop, which stores to its pivot row what that holds already.
static bool calculates(const Access &Writer) {
    const auto *Store = dyn_cast<BinaryOperator>(Writer.Store);
    if (Store && Store->isCompoundAssignmentOp())
        return !asBinary(Store, BO_OrAssign, BO_AndAssign);
    const Expr *Value = Store ? Store->getRHS()->IgnoreParenCasts() : nullptr;
    if (isa_and_nonnull<BinaryOperator>(Value))
        return !asBinary(Value, BO_LAnd, BO_LOr, BO_Or, BO_And);
    return isa_and_nonnull<CallExpr, ConditionalOperator>(Value) &&
           llvm::none_of(Value->children(), [&](const Stmt *Choice) {
               const Expr *Bare = cast<Expr>(Choice)->IgnoreParenCasts();
               return variableOf(Bare) || sameExpression(Bare, Writer.Source);
           });
}

std::vector<OpenDistance> Doubts::distancesIn(const Loop &Carrier) const {
    const Unit &U = N.U;
    std::vector<OpenDistance> Found;
    if (N.isForall() || N.HasLabels)
        return Found;
    for (const auto &[Writer, Other] : within(Carrier)) {
        // That a function may store through its argument does not show that it does.
        if ((Writer->Escapes && (Other->Escapes || !Other->Store)) ||
            aliasing(*Writer, *Other) != Aliasing::Same)
            continue;
        const Access One = atPointer(*Writer), Two = atPointer(*Other);
        if (namesTwoPlanes(One, Two) ||
            !(moveTogether(One, Two, Carrier) || (!Carrier.Parent && Other != Writer && calculates(*Writer))))
            continue;
        const std::optional<Poly> When = whenDependent(N, One, Two, Carrier);
        if (When && llvm::none_of(Found, [&](const OpenDistance &D) { return D.Closes == *When; }))
            Found.push_back(
                {*When,
                 {Writer->Source->getSourceRange(),
                  "iterations meet at " + U.quote(Writer->Source) + " and " + U.quote(Other->Source),
                  "store to a second array, or remove 'independent'"}});
    }
    return Found;
}

namespace {

using ExprTest = llvm::function_ref<bool(const Expr *)>;

/// What a function's parameters hold in one call.
struct Invocation {
    std::set<const VarDecl *> Common; ///< Pointers that are the same in all iterations.
    std::set<const VarDecl *> Data;   ///< Integers from memory.
};

} // namespace

static bool isData(const Unit &U, const Invocation &In, const Stmt *Value, std::set<const VarDecl *> &Seen) {
    return anyPart(Value, [&](const Stmt *S) {
        if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(loadedBy(S)))
            return Element->getType()->isIntegerType() &&
                   !(objectOf(Element) && Element->getType().isConstQualified());
        const VarDecl *Variable = variableAt(S);
        if (!Variable || !Variable->hasLocalStorage() || !Seen.insert(Variable).second)
            return false;
        return In.Data.count(Variable) || llvm::any_of(U.bindingsOf(Variable), [&](const Binding &Each) {
                   return !calleeOf(Each.At) && isData(U, In, Each.Value ? Each.Value : Each.At, Seen);
               });
    });
}

/// In the function that is called, given which of its arguments are common and which are data.
static const Expr *findIndirectStore(const Program &P, const CallExpr *Call, ExprTest IsCommon,
                                     ExprTest IsData, unsigned Depth = 0) {
    constexpr unsigned Deepest = 4;
    const FunctionDecl *Callee = calleeOf(Call) ? calleeOf(Call)->getDefinition() : nullptr;
    if (!Callee || Depth > Deepest)
        return nullptr;
    Invocation In;
    for (auto [Parameter, Argument] : llvm::zip(Callee->parameters(), Call->arguments())) {
        if (Argument->getType()->isPointerType() && IsCommon(Argument))
            In.Common.insert(Parameter);
        if (IsData(Argument))
            In.Data.insert(Parameter);
    }
    auto comesFromData = [&](const Expr *E) {
        std::set<const VarDecl *> Seen;
        return isData(P.U, In, E, Seen);
    };
    auto areCommon = [&](const Objects &Around) {
        if (llvm::any_of(Callee->parameters(), [&](const VarDecl *V) { return Around.Holders.count(V); }))
            return llvm::any_of(In.Common, [&](const VarDecl *V) { return Around.Holders.count(V); });
        return !Around.AreAll ||
               llvm::any_of(Around.Variables, [](const VarDecl *V) { return V->hasGlobalStorage(); }) ||
               llvm::any_of(Around.Calls, [&](const Expr *E) { return !P.U.isWithin(E, Callee->getBody()); });
    };
    auto leadsToCommon = [&](const Expr *Pointer) { return areCommon(P.Calls.objectsBehind(Pointer)); };
    const Expr *Found = nullptr;
    anyPart(Callee->getBody(), [&](const Stmt *S) {
        const Expr *Target = storedBy(S);
        if (Target && !variableOf(Target) && comesFromData(Target) &&
            areCommon(P.Calls.objectsAround(Target)))
            Found = Target;
        else if (const auto *Inner = dyn_cast<CallExpr>(S))
            Found = findIndirectStore(P, Inner, leadsToCommon, comesFromData, Depth + 1);
        return Found != nullptr;
    });
    return Found;
}

const Expr *findIndirectStoreInCallee(const Nest &N) {
    auto isCommon = [&](const Expr *Argument) {
        const Access *A = accessFor(N, Argument);
        return A && !A->Place.IsPrivate && A->Place.Base &&
               !withoutReach(*A).anySubscript(
                   [&](const Poly &Value) { return Value.dependsOn(&N.outermost()); });
    };
    auto isData = [&](const Expr *E) { return E->getType()->isIntegerType() && isIndirect(N, E); };
    for (const CallUse &Use : N.Calls)
        if (const Expr *Store =
                Use.Does.changesNothing() ? nullptr : findIndirectStore(N.P, Use.Call, isCommon, isData))
            return Store;
    return nullptr;
}

bool testsClaims(const Nest &N) {
    const Options &Opts = N.U.Opts;
    return !Opts.Trust && !Opts.Check && !Opts.Model.isSerial();
}

bool isVouchedFor(const Prover &Prove, const Loop &Inner) {
    if (!Inner.Mark && !Prove.N.isForall())
        return false;
    // Memory that each outer iteration chooses has no copies.
    if (Inner.Mark && anyVariable(Inner.For, [&](const VarDecl *V) {
            return namesScratch(*Inner.Mark, V) && !Prove.N.Scratches.count(V);
        }))
        return false;
    if (!testsClaims(Prove.N))
        return true;
    const Doubts &Pairs = Prove.doubts();
    // As `f(&a[i][j])`, whose function stores, and names more than that element.
    auto reachesNeighbors = [&](const Access *Passed) {
        const FunctionDecl *Callee =
            Passed->Escapes ? callTaking(Prove.N, *Passed)->getDirectCallee() : nullptr;
        if (!Callee || !Callee->hasBody() || !Passed->Store || Passed->Place.Subscripts.empty() ||
            !Inner.Head.Index)
            return false;
        const Poly Last = withoutReach(*Passed).Subscripts.back().Value;
        return Last.coefficient(Inner.Index.loneAtom()) == Inner.Step && Inner.Step * Inner.Step == 1 &&
               breadthOf(Prove.N, *Passed).Kind == Breadth::Unknown;
    };
    return Pairs.about(Inner).empty() && Pairs.distancesIn(Inner).empty() &&
           llvm::none_of(Pairs.Shared, reachesNeighbors);
}

} // namespace hpf
