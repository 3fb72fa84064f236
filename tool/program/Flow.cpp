// Follows pointers to mapped arrays through a file.
#include "program/Flow.h"
#include "program/Callees.h"
#include "program/LibraryTable.h"
#include "program/Members.h"

using namespace clang;

namespace hpf {

/// The cell of an array of pointers stands for its entries.
static unsigned tablesBelowCell(const Mapping &M) {
    return M.Tables - (M.Tables > 0 && M.Decl->getType()->isArrayType());
}

Flow::Flow(const Unit &U, const Mappings &Maps, const Allocations &Sites) : U(U), Maps(Maps), Sites(Sites) {
    fresh();
    // Assignments and arguments flow when their expressions get their nodes.
    for (const auto &[To, Value, At] : U.Bindings)
        if (!isa_and_nonnull<Expr>(At) ||
            (isa<InitListExpr>(At) && !isRoutineArguments(cast<Expr>(At)->getType())))
            initialize(cell(To), Value);
    U.forEachPartOfProgram([&](const Stmt *S) {
        if (const auto *E = dyn_cast<Expr>(S);
            E && (E->getType()->isPointerType() || E->getType()->isArrayType()))
            value(E);
        else if (const auto *Call = dyn_cast<CallExpr>(S))
            call(Call);
    });
    for (const Mapping &M : Maps.all())
        if (M.Decl && M.isMapped() && M.Form != Mapping::Array)
            seed(pointee(cell(M.Decl), tablesBelowCell(M)), M);
    followOrders();
    openPorts();
    propagate();
    findOpenNodes();
    computeHints();
}

Flow::Node Flow::fresh() {
    Node N = Nodes.size();
    Nodes.push_back({N, 0, {}});
    return N;
}

Flow::Node Flow::find(Node N) const {
    while (Nodes[N].Parent != N)
        N = Nodes[N].Parent;
    return N;
}

Flow::Node Flow::pointee(Node N) {
    N = find(N);
    if (!Nodes[N].Pointee) {
        Node Inner = fresh();
        Nodes[N].Pointee = Inner;
    }
    return find(Nodes[N].Pointee);
}

Flow::Node Flow::pointee(Node N, unsigned Tables) { return Tables > 0 ? pointee(pointee(N), Tables - 1) : N; }

Flow::Node Flow::behind(Node N, unsigned Tables) const {
    for (N = find(N); Tables > 0; --Tables)
        N = find(Nodes[N].Pointee);
    return N;
}

void Flow::unify(Node A, Node B) {
    // The older node stays the root, which keeps paths short.
    std::tie(A, B) = std::minmax({find(A), find(B)});
    if (A == B)
        return;
    Nodes[B].Parent = A;
    if (!Nodes[A].Pointee)
        Nodes[A].Pointee = Nodes[B].Pointee;
    else if (Nodes[B].Pointee)
        unify(Nodes[A].Pointee, Nodes[B].Pointee);
}

void Flow::flow(Node From, Node To) {
    Edges.emplace_back(From, To);
    Node Inner = pointee(From);
    unify(Inner, pointee(To));
}

Flow::Node Flow::cell(const Decl *D) {
    if (const auto *Field = dyn_cast<FieldDecl>(D); Field && Field->getParent()->isUnion() && !Maps.of(Field))
        D = Field->getParent();
    if (Node Known = Cells.lookup(D->getCanonicalDecl()))
        return Known;
    return Cells[D->getCanonicalDecl()] = fresh();
}

/// The node of `&Lvalue`. Its pointee is the node of the pointers that the lvalue holds.
Flow::Node Flow::address(const Expr *Lvalue) {
    Lvalue = Lvalue->IgnoreParens();
    const auto *Member = dyn_cast<MemberExpr>(Lvalue);
    const Expr *Pointer = pointerOf(Lvalue);
    if (Pointer && !Member)
        return value(Pointer);
    Node Result = fresh(), Inner = pointee(Result);
    if (Pointer)
        Edges.emplace_back(value(Pointer), Result);
    if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Lvalue))
        initialize(Inner, Literal->getInitializer());
    else if (Member)
        unify(Inner, cell(Member->getMemberDecl()));
    else if (const VarDecl *Variable = variableOf(Lvalue))
        unify(Inner, cell(Variable));
    if (const Mapping *M = Member ? mappedMember(Maps, Member) : Maps.arrayOf(variableOf(Lvalue)))
        Nodes[Result].Arrays.insert(M);
    return Result;
}

Flow::Node Flow::value(const Expr *E) {
    E = E->IgnoreParens();
    if (Node Known = Values.lookup(E))
        return Known;
    Node Result = computeValue(E);
    return Values[E] = Result;
}

Flow::Node Flow::computeValue(const Expr *E) {
    if (E->getType()->isArrayType())
        return address(E);
    if (!E->getType()->isPointerType() || E->getType()->isFunctionPointerType())
        return fresh();
    if (E->isLValue() || isa<MemberExpr>(E))
        return pointee(address(E));
    if (const auto *Cast = dyn_cast<CastExpr>(E))
        return value(Cast->getSubExpr());
    if (const auto *Call = dyn_cast<CallExpr>(E))
        return call(Call);
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
        return Unary->getOpcode() == UO_AddrOf ? address(Unary->getSubExpr()) : value(Unary->getSubExpr());
    if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
        if (Binary->getOpcode() == BO_Assign) {
            Node From = value(Binary->getRHS());
            flow(From, value(Binary->getLHS()));
        }
        bool Left = !Binary->isCommaOp() && Binary->getLHS()->getType()->isPointerType();
        return value(Left ? Binary->getLHS() : Binary->getRHS());
    }
    if (const auto *Shared = dyn_cast<OpaqueValueExpr>(E); Shared && Shared->getSourceExpr())
        return value(Shared->getSourceExpr());
    if (const auto *Block = dyn_cast<StmtExpr>(E))
        if (const auto *Last = dyn_cast_or_null<Expr>(Block->getSubStmt()->body_back()))
            return value(Last);
    Node Result = fresh();
    if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
        for (const Expr *Arm : {Choice->getTrueExpr(), Choice->getFalseExpr()})
            flow(value(Arm), Result);
    return Result;
}

void Flow::pass(const CallExpr *Call, const FunctionDecl *Callee, Node Result) {
    for (auto [Argument, Parameter] : llvm::zip(Call->arguments(), Callee->parameters()))
        initialize(cell(Parameter), Argument);
    // Each caller of such a function gets what it has ordered, and nothing of the others'.
    if (!Sites.returnsFreshMemory(Callee))
        flow(cell(Callee), Result);
}

/// Whether a pointer to the one type may be made from a pointer to the other: to it, or to a part of it.
static bool mayPointInto(QualType Part, QualType Whole, const ASTContext &Context) {
    Part = Context.getBaseElementType(Part);
    Whole = Context.getBaseElementType(Whole);
    const RecordDecl *Record = Whole->getAsRecordDecl();
    return Part->isVoidType() || Whole->isVoidType() || Context.hasSameUnqualifiedType(Part, Whole) ||
           (Record && llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
                return mayPointInto(Part, Field->getType(), Context);
            }));
}

/// Code that we cannot see may hand back a pointer into what an argument leads to: as its result, as strchr
/// does; through `&end`, as strtod does; or in a member of a struct. It may do so in a later call, as strtok
/// does.
void Flow::keepArguments(const CallExpr *Call, Node Result) {
    using Pointer = std::pair<Node, QualType>; // with the type that it points to
    const FunctionDecl *Callee = Call->getDirectCallee();
    const bool IsSystems = Callee && (Callee->getBuiltinID() || isFromSystem(Callee));
    std::vector<Pointer> Given, Held, Returned;
    for (const Expr *Argument : Call->arguments()) {
        const QualType Pointee = Argument->getType()->getPointeeType();
        if (Pointee.isNull() || Pointee->isFunctionType())
            continue;
        const Node Passed = value(Argument);
        Given.emplace_back(Passed, Pointee);
        if (Pointee->isPointerType()) {
            const bool IsTable = !IsSystems && !isa<UnaryOperator>(Argument->IgnoreParenCasts());
            Held.emplace_back(pointee(Passed), Pointee->getPointeeType());
            if (!IsTable && !Pointee.isConstQualified())
                Returned.push_back(Held.back());
        }
        if (const RecordDecl *Record = Pointee->getAsRecordDecl())
            for (const FieldDecl *Field : Record->fields())
                if (Field->getType()->isObjectPointerType()) {
                    Held.emplace_back(cell(Field), Field->getType()->getPointeeType());
                    if (!Pointee.isConstQualified() && !IsSystems)
                        Returned.push_back(Held.back());
                }
    }
    auto connect = [&](ArrayRef<Pointer> Sources, const Pointer &To) {
        for (const auto &[From, Type] : Sources)
            if (U.Context.hasSameUnqualifiedType(To.second, Type))
                flow(From, To.first);
            else if (!holdsPointer(To.second) && mayPointInto(To.second, Type, U.Context))
                Edges.emplace_back(From, To.first);
    };
    for (const Pointer &To : Returned)
        connect(Given, To);
    if (!Call->getType()->isObjectPointerType())
        return;
    const Pointer To{libraryName(Callee) == "strtok" ? cell(Callee) : Result,
                     Call->getType()->getPointeeType()};
    connect(Given, To);
    connect(Held, To);
    Edges.emplace_back(To.first, Result);
}

/// A comparison gets the entries of the table that is sorted or searched.
void Flow::compareEntries(const CallExpr *Call) {
    for (const FunctionDecl *Candidate : U.AddressTaken) {
        const FunctionDecl *Body = Candidate->getDefinition();
        if (!Body || Body->getNumParams() < 2 || !Body->getParamDecl(0)->getType()->isVoidPointerType())
            continue;
        for (const Expr *Table : Call->arguments()) {
            for (unsigned Number = 0; Number < 2 && tableDepth(Table->IgnoreParenCasts()->getType()) > 0;
                 ++Number) {
                const Node Entries = pointee(value(Table));
                unify(Entries, pointee(cell(Body->getParamDecl(Number))));
            }
        }
    }
}

Flow::Node Flow::call(const CallExpr *Call) {
    Node Result = fresh();
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (extrinsicKind(Callee) != Extrinsic::No) // It gets plain memory.
        return Result;
    if (const FunctionDecl *Definition = definitionCalledBy(Call)) {
        pass(Call, Definition, Result);
        return Result;
    }
    for (const FunctionDecl *Candidate : U.AddressTaken)
        if (const FunctionDecl *Body = Callee ? nullptr : Candidate->getDefinition();
            Body && Body->getNumParams() == Call->getNumArgs())
            pass(Call, Body, Result);
    keepArguments(Call, Result);
    attachCall(Call, Result);
    if (llvm::is_contained({"qsort", "qsort_r", "bsearch"}, libraryName(Callee)))
        compareEntries(Call);
    // Copying memory copies the pointers in it.
    if (llvm::is_contained({"memcpy", "memmove"}, libraryName(Callee)) && Call->getNumArgs() == 3) {
        Node From = pointee(value(Call->getArg(1)));
        unify(From, pointee(value(Call->getArg(0))));
    }
    return Result;
}

void Flow::initialize(Node Cell, const Expr *Value) {
    if (const auto *List = dyn_cast_or_null<InitListExpr>(Value)) {
        if (!List->getType()->isRecordType())
            for (const Expr *Item : List->inits())
                initialize(Cell, Item);
    } else if (Value && Value->getType()->isPointerType()) {
        flow(value(Value), Cell);
    }
}

void Flow::propagate() {
    const std::vector<std::vector<Node>> Next = successors();
    std::vector<std::pair<Node, const Mapping *>> Work;
    for (Node N = 0; N < Nodes.size(); ++N)
        for (const Mapping *M : std::exchange(Nodes[N].Arrays, {}))
            Work.emplace_back(find(N), M);
    while (!Work.empty()) {
        auto [N, M] = Work.back();
        Work.pop_back();
        if (Nodes[N].Arrays.insert(M).second)
            for (Node To : Next[N])
                Work.emplace_back(To, M);
    }
}

bool Flow::mayBeMapped(const Expr *Lvalue) const {
    const Expr *Pointer = pointerOf(Lvalue);
    return Pointer && !holdsPointer(Lvalue->getType()) && pointsToMapped(Pointer);
}

bool Flow::accepts(const ParmVarDecl *Parameter) const {
    Node N = find(Cells.lookup(Parameter));
    return hintOf(N).Mapped || hintOf(behind(N, std::max(tableDepth(Parameter->getType()), 1U))).Mapped;
}

const std::set<const Mapping *> &Flow::arraysAt(const Mapping &M) const {
    return Nodes[behind(Cells.lookup(M.Decl->getCanonicalDecl()), tablesBelowCell(M))].Arrays;
}

} // namespace hpf
