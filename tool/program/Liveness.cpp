// Searches Clang's control-flow graph for reads that no assignment precedes.
#include "program/Liveness.h"
#include "program/LibraryCalls.h"
#include <clang/Basic/Builtins.h>

using namespace clang;

namespace hpf {

const CFG *Liveness::graphOf(const FunctionDecl *Function) const {
    std::unique_ptr<CFG> &Graph = Graphs[Function];
    if (!Graph) {
        CFG::BuildOptions Options;
        Options.setAllAlwaysAdd();
        Graph = CFG::buildCFG(Function, Function->getBody(), &U.Context, Options);
    }
    return Graph.get();
}

const CFGBlock *Liveness::testOf(const FunctionDecl *Function, const ForStmt *Loop) const {
    if (const CFG *Graph = graphOf(Function))
        for (const CFGBlock *Block : *Graph)
            if (Block->getTerminatorStmt() == Loop)
                return Block;
    return nullptr;
}

const Stmt *Liveness::firstRead(const CFGBlock *From, const CFGBlock *Until, const VarDecl *Variable,
                                Filter Counts) const {
    std::vector<const CFGBlock *> Work{From};
    std::set<const CFGBlock *> Seen{From, Until, nullptr};
    while (From && !Work.empty()) {
        const CFGBlock *Block = Work.back();
        Work.pop_back();
        bool Assigned = false;
        for (auto Element = Block->begin(); Element != Block->end() && !Assigned; ++Element) {
            std::optional<CFGStmt> Step = Element->getAs<CFGStmt>();
            const Stmt *S = Step ? Step->getStmt() : nullptr;
            auto assigns = [&](const Stmt *Store) {
                return asBinary(Store, BO_Assign) && variableOf(storedBy(Store)) == Variable;
            };
            Assigned = assigns(S) || llvm::is_contained(variablesDeclaredBy(S), Variable);
            if (variableAt(S) == Variable && (!Counts || Counts(S)) && !assigns(U.userOf(S)))
                return S;
        }
        for (const CFGBlock *Next : Block->succs())
            if (!Assigned && Seen.insert(Next).second)
                Work.push_back(Next);
    }
    return nullptr;
}

const Stmt *Liveness::readBeforeWritten(const FunctionDecl *Function, const ForStmt *Loop,
                                        const VarDecl *Variable) const {
    const CFGBlock *Test = testOf(Function, Loop);
    if (!Test)
        return Loop;
    // A `break` leads out of the loop, where reads belong to no iteration.
    const Stmt *Read = firstRead(*Test->succ_begin(), Test, Variable);
    return U.isWithin(Read, Loop) ? Read : nullptr;
}

const Stmt *Liveness::useAfter(const FunctionDecl *Function, const ForStmt *Loop, const VarDecl *Variable,
                               Filter Counts) const {
    const CFGBlock *Test = testOf(Function, Loop);
    return Test ? firstRead(*std::next(Test->succ_begin()), nullptr, Variable, Counts) : Loop;
}

const Stmt *Liveness::addressTaken(const FunctionDecl *Function, const Stmt *Within, const VarDecl *Variable,
                                   bool InCalls) const {
    for (const Stmt *S : U.addressesOf(Variable)) {
        // Input and output functions, scanf above all, keep no pointer.
        const auto *Call = dyn_cast_or_null<CallExpr>(U.userOf<CastExpr>(S));
        if (U.isWithin(S, Function->getBody()) && !U.isWithin(S, Within) &&
            !(Call && (!InCalls || worldCall(Call->getDirectCallee()))))
            return S;
    }
    return nullptr;
}

static bool mayRunProgram(const ASTContext &Context, const Stmt *S) {
    const auto *Call = dyn_cast_or_null<CallExpr>(S);
    const unsigned Builtin = Call ? Call->getBuiltinCallee() : 0;
    return Call && !(Builtin && (Context.BuiltinInfo.isConst(Builtin) ||
                                 Context.BuiltinInfo.isConstWithoutErrnoAndExceptions(Builtin)));
}

/// Whether a function may read what its caller or one of its callees has left in the variable.
static bool readsForeignValue(const Unit &U, const CFG &Graph, const VarDecl *Variable) {
    auto assigns = [&](const Stmt *S) {
        return asBinary(S, BO_Assign) && variableOf(storedBy(S)) == Variable;
    };
    std::vector<const CFGBlock *> Work(Graph.begin(), Graph.end());
    std::set<const CFGBlock *> BeginsForeign{&Graph.getEntry()};
    while (!Work.empty()) {
        const CFGBlock *Block = Work.back();
        Work.pop_back();
        bool IsForeign = BeginsForeign.count(Block);
        for (const CFGElement &Element : *Block) {
            const std::optional<CFGStmt> Step = Element.getAs<CFGStmt>();
            const Stmt *S = Step ? Step->getStmt() : nullptr;
            if (IsForeign && variableAt(S) == Variable && !assigns(U.userOf(S)))
                return true;
            IsForeign = mayRunProgram(U.Context, S) || (IsForeign && !assigns(S));
        }
        for (const CFGBlock *Next : Block->succs())
            if (IsForeign && Next && BeginsForeign.insert(Next).second)
                Work.push_back(Next);
    }
    return false;
}

/// Whether a static variable carries no value from one function to another, or to the next call.
static bool isUsedAsLocal(const Unit &U, const Liveness &Live, const VarDecl *Variable) {
    const QualType Type = Variable->getType();
    if (Variable->isExternallyVisible() || Variable->hasAttrs() || !Type->isArithmeticType() ||
        Type.isVolatileQualified() || !U.addressesOf(Variable).empty())
        return false;
    // The lengths in the types of parameters are read before a function's graph begins.
    auto hasLength = [](const ParmVarDecl *Parameter) {
        return Parameter->getType()->isVariablyModifiedType();
    };
    if (Type->isIntegerType() && Variable->isFileVarDecl() &&
        llvm::any_of(U.Functions,
                     [&](const FunctionDecl *F) { return llvm::any_of(F->parameters(), hasLength); }))
        return false;
    std::set<const FunctionDecl *> Users;
    for (const Stmt *Name : U.namesOf(Variable))
        Users.insert(U.functionAround(Name));
    return llvm::all_of(Users, [&](const FunctionDecl *User) {
        const CFG *Graph = User ? Live.graphOf(User) : nullptr;
        return Graph && !readsForeignValue(U, *Graph, Variable);
    });
}

bool Liveness::isReadAfter(const FunctionDecl *Function, const ForStmt *Loop, const VarDecl *Variable) const {
    return addressTaken(Function, nullptr, Variable, true) || useAfter(Function, Loop, Variable, nullptr) ||
           (Variable->hasGlobalStorage() && !isUsedAsLocal(U, *this, Variable));
}

} // namespace hpf
