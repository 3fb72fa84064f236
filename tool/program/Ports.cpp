// Where the flow of pointers leaves the file: what other files say comes in, and a graph goes out.
#include "link/Summary.h"
#include "program/Callees.h"
#include "program/Flow.h"
#include "program/LibraryCalls.h"
#include "program/LibraryTable.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

static unsigned pointerLevels(QualType Type) {
    Type = QualType(Type->getBaseElementTypeUnsafe(), 0);
    return Type->isObjectPointerType() ? 1 + pointerLevels(Type->getPointeeType()) : 0;
}

static std::string linkNameOf(const NamedDecl *D) {
    if (const auto *Label = cast<NamedDecl>(D->getMostRecentDecl())->getAttr<AsmLabelAttr>())
        return Label->getLabel().str();
    return (D->hasExternalFormalLinkage() ? "" : "@") + D->getNameAsString();
}

/// A struct without any name goes by those of its members.
static std::string nameOf(const RecordDecl *Record) {
    if (const TypedefNameDecl *Alias = Record->getTypedefNameForAnonDecl())
        return Alias->getNameAsString();
    std::string Name = Record->getNameAsString();
    for (const FieldDecl *Field : Record->fields())
        Name += Record->getIdentifier() ? "" : Field->getNameAsString() + ",";
    return Name;
}

/// Stands for all functions that can take these arguments.
template <class Range> static std::string signatureOf(const Range &Values) {
    std::string Letters;
    for (const auto *Value : Values)
        Letters += Value->getType()->isPointerType() ? 'p' : 'x';
    return "(" + Letters + ")";
}

static bool isProgramsOwn(const FunctionDecl *Function) {
    return !isFromSystem(Function) && !Function->getName().starts_with("hpf_") &&
           !Function->getName().starts_with("__builtin_") && extrinsicKind(Function) == Extrinsic::No;
}

/// Whether a function without a body is known to be done with its pointers when it returns, and to get them
/// in a form that it can use.
static bool isHarmless(const FunctionDecl *Function, const Mappings &Maps) {
    const Builtin::Context &Builtins = Function->getASTContext().BuiltinInfo;
    const StringRef Name = libraryName(Function);
    if (const unsigned Id = Function->getBuiltinID(); Id && !Name.starts_with("pthread_"))
        return Builtins.isLibFunction(Id) || Builtins.isPredefinedLibFunction(Id) ||
               llvm::is_contained({"prefetch", "assume_aligned", "object_size"}, Name);
    return libraryFunction(Function) || worldCall(Function) || Name.starts_with("hpf_") ||
           Name == "posix_memalign" || Maps.isAllocator(Function) || Maps.isDeallocator(Function) ||
           Function->hasAttr<PureAttr>() || Function->hasAttr<ConstAttr>();
}

void Flow::attach(Terminal End, QualType Type) {
    End.Levels = std::min(pointerLevels(Type), MostLevels);
    if (End.Levels == 0)
        return;
    pointee(End.Node);
    Terminals.push_back(std::move(End));
}

/// Calls `Visit` with each member that holds pointers, in the structs that a value of this type leads to.
static void forEachHeldPointer(QualType Type, std::set<const RecordDecl *> &Seen,
                               llvm::function_ref<void(const FieldDecl *)> Visit) {
    while (Type->isPointerType() || Type->isArrayType())
        Type = QualType(Type->getPointeeOrArrayElementType(), 0);
    const RecordDecl *Record = Type->getAsRecordDecl();
    if (!Record || !Seen.insert(Record).second)
        return;
    for (const FieldDecl *Field : Record->fields()) {
        if (pointerLevels(Field->getType()) > 0)
            Visit(Field);
        forEachHeldPointer(Field->getType(), Seen, Visit);
    }
}

void Flow::attachCall(const CallExpr *Call, Node Result) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const bool IsOwn = !Callee || isProgramsOwn(Callee), IsSafe = Callee && isHarmless(Callee, Maps);
    if (!IsOwn && IsSafe)
        return;
    // No file defines the function without a name, and so nothing is known of it.
    const std::string Symbol = !IsOwn ? "" : Callee ? linkNameOf(Callee) : signatureOf(Call->arguments());
    for (const auto &[Number, Argument] : llvm::enumerate(Call->arguments())) {
        const Port At{Port::Parameter, Symbol, static_cast<unsigned>(Number)};
        const QualType Type = Argument->IgnoreParenImpCasts()->getType();
        if (Argument->getType()->isObjectPointerType())
            attach({At, IsOwn ? Terminal::Sends : Terminal::Lends, value(Argument), 0, false, IsSafe},
                   Type->isPointerType() ? Type : Argument->getType());
        std::set<const RecordDecl *> Seen;
        for (const QualType Each : {Type, Argument->IgnoreParenCasts()->getType()})
            forEachHeldPointer(Each, Seen, [&](const FieldDecl *Field) {
                if (Lent.emplace(At, Field).second)
                    attach({At, Terminal::Lends, cell(Field), 0, false, IsSafe}, Field->getType());
            });
    }
    if (IsOwn)
        attach({{Port::Result, Symbol}, Terminal::Receives, Result}, Call->getType());
}

void Flow::attachFunction(const FunctionDecl *Function) {
    const std::string Symbol = linkNameOf(Function);
    for (const auto &[Number, Parameter] : llvm::enumerate(Function->parameters()))
        attach({{Port::Parameter, Symbol, static_cast<unsigned>(Number)},
                Terminal::Receives,
                cell(Parameter),
                0,
                true},
               Parameter->getType());
    for (const auto &[Number, Parameter] : llvm::enumerate(Function->parameters())) {
        const Port At{Port::Parameter, Symbol, static_cast<unsigned>(Number)};
        std::set<const RecordDecl *> Seen;
        if (Parameter->getType()->isRecordType())
            forEachHeldPointer(Parameter->getType(), Seen, [&](const FieldDecl *Field) {
                attach({At, Terminal::Lends, cell(Field), 0, true}, Field->getType());
            });
    }
    const Node Returned = Sites.returnsFreshMemory(Function) ? fresh() : cell(Function);
    attach({{Port::Result, Symbol}, Terminal::Sends, Returned, 0, true}, Function->getReturnType());
}

/// A call through a pointer, in any file, may be one of this function.
void Flow::attachAddress(const FunctionDecl *Function) {
    const std::string Symbol = linkNameOf(Function), Signature = signatureOf(Function->parameters());
    auto relay = [&](Port::KindType Kind, unsigned Slot, QualType Type) {
        if (pointerLevels(Type) == 0)
            return;
        const bool IsResult = Kind == Port::Result;
        const Node Between = fresh();
        pointee(Between);
        Terminals.push_back(
            {{Kind, Signature, Slot}, IsResult ? Terminal::Sends : Terminal::Receives, Between, 0, true});
        Terminals.push_back({{Kind, Symbol, Slot}, IsResult ? Terminal::Receives : Terminal::Sends, Between});
    };
    for (const auto &[Number, Parameter] : llvm::enumerate(Function->parameters()))
        relay(Port::Parameter, Number, Parameter->getType());
    relay(Port::Result, 0, Function->getReturnType());
}

void Flow::attachCells() {
    std::set<const VarDecl *> Named;
    U.forEachPartOfProgram([&](const Stmt *S) {
        const VarDecl *Variable = variableAt(S);
        if (!Variable || !Variable->hasExternalFormalLinkage() || !U.Log.find(Variable->getLocation()) ||
            !Named.insert(Variable).second)
            return;
        std::set<const RecordDecl *> Seen;
        forEachHeldPointer(Variable->getType(), Seen, [&](const FieldDecl *Field) {
            attach({{Port::Variable, linkNameOf(Variable)}, Terminal::Lends, cell(Field)}, Field->getType());
        });
    });
    std::vector<std::pair<Node, const Decl *>> InOrder;
    for (const auto &[D, N] : Cells)
        InOrder.emplace_back(N, D);
    llvm::sort(InOrder);
    for (const auto &[N, D] : InOrder) {
        auto share = [&, At = N](Port::KindType Kind, const std::string &Symbol, QualType Type) {
            attach({{Kind, Symbol}, Terminal::Shares, At}, Type);
        };
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->hasExternalFormalLinkage() && U.Log.find(Variable->getLocation()))
            share(Port::Variable, linkNameOf(Variable), Variable->getType());
        else if (const auto *Field = dyn_cast<FieldDecl>(D))
            share(Port::Member, nameOf(Field->getParent()) + "." + Field->getNameAsString(),
                  Field->getType());
        else if (const auto *Union = dyn_cast<RecordDecl>(D))
            for (const FieldDecl *Each : Union->fields())
                share(Port::Member, nameOf(Union) + ".", Each->getType());
    }
}

void Flow::followOrders() {
    auto port = [](const FunctionDecl *Function, unsigned Outlet, unsigned Tables) {
        return Port{Port::Order, linkNameOf(Function), Outlet * MostLevels + Tables};
    };
    for (const Demand &Each : Sites.demands()) {
        const Node Origin = fresh();
        if (Each.Map) {
            seed(Origin, *Each.Map);
        } else {
            // A function that only passes the order on has no use for facts.
            Terminals.push_back({port(Each.Taker->Function, Each.Taker->End.outlet(), Each.Tables),
                                 Terminal::Receives, Origin, Each.Pointers.empty() ? 0U : 1U, true});
        }
        for (const auto &[Pointer, Tables] : Each.Pointers) {
            const Node Rows = pointee(value(Pointer), Tables);
            Edges.emplace_back(Origin, Rows);
        }
        for (const auto &[From, Tables] : Each.Relays)
            Terminals.push_back(
                {port(From->Call->getDirectCallee(), From->Outlet, Tables), Terminal::Sends, Origin});
    }
}

void Flow::openPorts() {
    for (const FunctionDecl *Function : U.Functions)
        if (isProgramsOwn(Function) && !Function->isMain() &&
            (Function->hasExternalFormalLinkage() || U.isAddressTaken(Function)))
            attachFunction(Function);
    std::map<std::string, const FunctionDecl *> Addressed;
    for (const FunctionDecl *Function : U.AddressTaken)
        if (isProgramsOwn(Function))
            Addressed[linkNameOf(Function)] =
                Function->isDefined() ? Function->getDefinition() : Function->getMostRecentDecl();
    for (const auto &[Name, Function] : Addressed)
        attachAddress(Function);
    attachCells();
    if (!U.Opts.Linked)
        return;
    for (const Terminal &End : Terminals) {
        for (unsigned Depth = End.Role == Terminal::Sends ? 1 : 0; Depth < MostLevels; ++Depth) {
            const auto Fact = U.Opts.Linked->Pointers.find({End.At, Depth});
            if (Fact == U.Opts.Linked->Pointers.end() || End.Role == Terminal::Lends || End.Levels == 0)
                continue;
            Mapping &Elsewhere = Foreign.emplace_back();
            Elsewhere.Form = Mapping::Pointer;
            Elsewhere.Inherits = true;
            Hints[&Elsewhere] = Fact->second;
            Node N = End.Node;
            for (unsigned Level = 0; Level < Depth; ++Level)
                N = pointee(N);
            Nodes[N].Arrays.insert(&Elsewhere);
        }
    }
}

/// The root of the node, that of its pointee, and so on.
std::vector<Flow::Node> Flow::levelsOf(Node First) const {
    std::vector<Node> Levels;
    for (Node N = find(First); N && Levels.size() < MostLevels; N = find(Nodes[N].Pointee))
        Levels.push_back(N);
    return Levels;
}

std::vector<std::vector<Flow::Node>> Flow::successors() const {
    std::vector<std::vector<Node>> Next(Nodes.size());
    for (auto [From, To] : Edges)
        Next[find(From)].push_back(find(To));
    return Next;
}

void Flow::findOpenNodes() {
    const std::vector<std::vector<Node>> Next = successors();
    std::vector<Node> Work;
    for (const Terminal &End : Terminals)
        if (End.Role != Terminal::Lends)
            llvm::append_range(Work,
                               llvm::drop_begin(levelsOf(End.Node), End.Role == Terminal::Sends ? 1 : 0));
    while (!Work.empty()) {
        const Node N = Work.back();
        Work.pop_back();
        if (!std::exchange(Nodes[N].IsOpen, true))
            llvm::append_range(Work, Next[N]);
    }
}

bool Flow::isOpen(const Expr *Pointer) const {
    return Nodes[find(Values.lookup(Pointer->IgnoreParens()))].IsOpen;
}

bool Flow::isOpen(const Mapping &M) const {
    return M.Decl && llvm::any_of(levelsOf(Cells.lookup(M.Decl->getCanonicalDecl())),
                                  [&](Node N) { return Nodes[N].IsOpen; });
}

/// The pointers that are used where no accessor can stand.
std::set<Flow::Node> Flow::escapingNodes(ArrayRef<const FunctionDecl *> Unaware) const {
    std::vector<Node> Roots, Numbers;
    bool MakesPointers = false;
    U.forEachPartOfProgram([&](const Stmt *S) {
        const auto *Cast = dyn_cast<CastExpr>(S);
        if (Cast && Cast->getCastKind() == CK_PointerToIntegral)
            Numbers.push_back(Values.lookup(Cast->getSubExpr()->IgnoreParens()));
        MakesPointers |=
            Cast && Cast->getCastKind() == CK_IntegralToPointer && !constantOf(Cast->getSubExpr(), U.Context);
        if (isa<AsmStmt, AtomicExpr>(S))
            forEachPart(S, [&](const Stmt *Part) { Roots.push_back(Values.lookup(dyn_cast<Expr>(Part))); });
    });
    if (MakesPointers)
        llvm::append_range(Roots, Numbers);
    for (const FunctionDecl *Function : Unaware) {
        for (const ParmVarDecl *Parameter : Function->parameters())
            Roots.push_back(Cells.lookup(Parameter));
        forEachPart(Function->getBody(),
                    [&](const Stmt *S) { Roots.push_back(Values.lookup(dyn_cast<Expr>(S))); });
    }
    std::set<Node> Found;
    for (Node Root : Roots)
        for (Node N : levelsOf(Root))
            Found.insert(N);
    return Found;
}

/// The memory in which the file loads or stores pointers, or that it may hand from one call to another.
std::set<Flow::Node> Flow::usedNodes() const {
    std::set<Node> Used, Owned;
    for (const auto &[E, N] : Values)
        Used.insert(find(N));
    for (const auto &[D, N] : Cells)
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable ? Variable->hasGlobalStorage() : !isa<FunctionDecl>(D))
            for (Node Level : levelsOf(N))
                Used.insert(Level);
    for (const Terminal &End : Terminals)
        if (const Node Inner = find(Nodes[find(End.Node)].Pointee);
            End.IsOwner && !Owned.insert(Inner).second)
            Used.insert(Inner);
    return Used;
}

PointerGraph Flow::graph(ArrayRef<const FunctionDecl *> Unaware) const {
    PointerGraph Graph;
    llvm::DenseMap<Node, unsigned> Numbers;
    std::vector<Node> Kept{0};
    for (Terminal End : Terminals) {
        const std::vector<Node> Levels = levelsOf(End.Node);
        for (Node N : Levels)
            if (Numbers.try_emplace(N, Kept.size()).second)
                Kept.push_back(N);
        End.Node = Numbers[Levels.front()];
        Graph.Terminals.push_back(std::move(End));
    }
    const std::vector<std::vector<Node>> Next = successors();
    const std::set<Node> Used = usedNodes(), Escaping = escapingNodes(Unaware);
    std::vector<Node> ReachedFrom(Nodes.size());
    for (Node N : llvm::drop_begin(Kept)) {
        PointerGraph::Node New{
            hintOf(N), Numbers.lookup(find(Nodes[N].Pointee)), {}, false, Escaping.count(N) > 0};
        New.IsUsed = Used.count(N) || New.Hint.Mapped;
        for (std::vector<Node> Work = Next[N]; !Work.empty();) {
            const Node To = Work.back();
            Work.pop_back();
            if (std::exchange(ReachedFrom[To], N) == N)
                continue;
            New.Escapes |= Escaping.count(To) > 0;
            if (const unsigned Number = Numbers.lookup(To))
                New.Next.push_back(Number);
            else
                llvm::append_range(Work, Next[To]);
        }
        Graph.Nodes.push_back(std::move(New));
    }
    // Behind a `void *`, the file may know of more levels than the type does.
    for (Terminal &End : Graph.Terminals)
        for (const auto &[Depth, N] : llvm::enumerate(Graph.levelsOf(End.Node)))
            if (End.Levels > 0 && Graph.Nodes[N].IsUsed)
                End.Levels = std::max<unsigned>(End.Levels, Depth + 1);
    return Graph;
}

} // namespace hpf
