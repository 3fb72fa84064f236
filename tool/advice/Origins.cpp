// Follows pointers back to their allocations.
#include "advice/Origins.h"
#include <llvm/ADT/Sequence.h>

using namespace clang;

namespace hpf {

Origins::Origins(const Program &P) : P(P) {
    IsWholeProgram = llvm::any_of(P.U.Functions, [](const FunctionDecl *F) { return F->isMain(); });
    for (const VarDecl *Global : P.U.Globals)
        if (Global->getInit())
            Variables[Global->getCanonicalDecl()].Values.push_back(Global->getInit());
    P.U.forEachPartOfProgram([&](const Stmt *S) { visit(S); });
}

void Origins::visit(const Stmt *S) {
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
        findExchanges(Block);
    if (const auto *Call = dyn_cast<CallExpr>(S); Call && Call->getDirectCallee()) {
        const FunctionDecl *Callee = Call->getDirectCallee();
        Calls[Callee->getCanonicalDecl()].push_back(Call);
        IsWholeProgram &=
            Callee->isDefined() || Callee->getBuiltinID() || !P.U.Log.find(Callee->getLocation());
    }
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        for (const Decl *Member : Declaration->decls())
            if (const auto *Variable = dyn_cast<VarDecl>(Member); Variable && Variable->getInit())
                Variables[Variable].Values.push_back(Variable->getInit());
    if (const auto *Unary = dyn_cast<UnaryOperator>(S); Unary && Unary->getOpcode() == UO_AddrOf)
        if (const VarDecl *Variable = variableOf(Unary->getSubExpr()))
            Variables[Variable].IsUntracked = true;

    const Expr *Target = Exchanges.count(S) ? nullptr : storedBy(S);
    if (!Target)
        return;
    const auto *Assignment = dyn_cast<BinaryOperator>(S);
    if (!variableOf(Target) && Target->getType()->isPointerType())
        PointerStores.push_back(cast<Expr>(S));
    else if (variableOf(Target) && Assignment && Assignment->getOpcode() == BO_Assign)
        Variables[variableOf(Target)].Values.push_back(Assignment->getRHS());
    else if (variableOf(Target))
        Variables[variableOf(Target)].IsUntracked = true;
}

/// The two variables of `to = from;` or `T to = from;`.
static std::pair<const VarDecl *, const VarDecl *> copyIn(const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S); Declaration && Declaration->isSingleDecl())
        if (const auto *To = dyn_cast<VarDecl>(Declaration->getSingleDecl()); To && To->getInit())
            return {To, variableOf(To->getInit())};
    if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
        Assignment && Assignment->getOpcode() == BO_Assign)
        return {variableOf(Assignment->getLHS()), variableOf(Assignment->getRHS())};
    return {};
}

void Origins::findExchanges(const CompoundStmt *Block) {
    for (ArrayRef<Stmt *> Rest(Block->body_begin(), Block->body_end()); Rest.size() >= 3;
         Rest = Rest.drop_front()) {
        auto [Spare, One] = copyIn(Rest[0]);
        auto [Again, Other] = copyIn(Rest[1]);
        if (!Spare || !One || !Other || Again != One || Spare == Other ||
            copyIn(Rest[2]) != std::pair(Other, Spare))
            continue;
        Exchanges.insert({Rest[1], Rest[2]});
        Variables[One].Partners.push_back(Other);
        Variables[Other].Partners.push_back(One);
    }
}

bool Origins::isFresh(const Expr *Value) const {
    return Value->isNullPointerConstant(P.U.Context, Expr::NPC_ValueDependentIsNull) ||
           P.Calls.returnsOwnMemory(Value);
}

/// One for each call; null where the argument is no plain variable.
std::vector<const VarDecl *> Origins::argumentsFor(const ParmVarDecl *Parameter) const {
    std::vector<const VarDecl *> Result;
    unsigned Number = Parameter->getFunctionScopeIndex();
    for (const CallExpr *Call : Calls.lookup(cast<Decl>(Parameter->getDeclContext())->getCanonicalDecl()))
        Result.push_back(Number < Call->getNumArgs() ? variableOf(Call->getArg(Number)) : nullptr);
    return Result;
}

// Exchanges only permute what a group of pointers holds, and allocations add what nobody else has. So it is
// enough that they start with different objects.
bool Origins::areDistinct(std::vector<const VarDecl *> Group, unsigned Depth) const {
    constexpr unsigned Deepest = 4;
    auto areUnique = [](const std::vector<const VarDecl *> &List) {
        return std::set(List.begin(), List.end()).size() == List.size();
    };
    auto scopeOf = [&](const VarDecl *V) { return P.U.parentOf(P.U.declarationOf(V)); };
    if (Depth > Deepest || llvm::is_contained(Group, nullptr) || !areUnique(Group))
        return false;
    std::vector<const VarDecl *> Starts;
    std::vector<const ParmVarDecl *> Parameters;
    for (size_t K = 0; K < Group.size(); ++K) {
        const VarDecl *V = Group[K];
        const Uses Its = Variables.lookup(V);
        if (!V->getType()->isPointerType() || V->hasGlobalStorage())
            Starts.push_back(V);
        if (!V->getType()->isPointerType())
            continue;
        if (Its.IsUntracked || !isOwn(V))
            return false;
        if (const auto *Parameter = dyn_cast<ParmVarDecl>(V))
            Parameters.push_back(Parameter);
        for (const Expr *Value : Its.Values) {
            const VarDecl *Array = Value == V->getInit() ? variableOf(Value) : nullptr;
            if (Array && Array->getType()->isArrayType() &&
                llvm::all_of(Its.Partners, [&](const VarDecl *W) { return scopeOf(W) == scopeOf(V); }))
                Starts.push_back(Array);
            else if (!isFresh(Value))
                return false;
        }
        for (const VarDecl *Partner : Its.Partners)
            if (!llvm::is_contained(Group, Partner))
                Group.push_back(Partner);
    }
    if (Parameters.empty())
        return areUnique(Starts);

    const auto *Function = cast<FunctionDecl>(Parameters.front()->getDeclContext());
    size_t Count = argumentsFor(Parameters.front()).size();
    if (!isOwn(Function) || P.Pointers.isAddressTaken(Function) || Count == 0 ||
        llvm::any_of(Parameters, [&](const ParmVarDecl *Each) { return Each->getDeclContext() != Function; }))
        return false;
    return llvm::all_of(llvm::seq(Count), [&](size_t Call) {
        std::vector<const VarDecl *> Passed = Starts;
        for (const ParmVarDecl *Parameter : Parameters)
            Passed.push_back(argumentsFor(Parameter)[Call]);
        return areDistinct(Passed, Depth + 1);
    });
}

bool Origins::rowsAreDistinct(QualType Row) const {
    auto isRow = [&](QualType Type) { return P.U.Context.hasSameUnqualifiedType(Type, Row); };
    bool IsListed = false;
    P.U.forEachPartOfProgram([&](const Stmt *S) {
        IsListed |= isa<InitListExpr>(S) && isRow(P.U.Context.getBaseElementType(cast<Expr>(S)->getType()));
    });
    auto Stores =
        llvm::make_filter_range(PointerStores, [&](const Expr *Store) { return isRow(Store->getType()); });
    return IsWholeProgram && !IsListed && !Stores.empty() && llvm::all_of(Stores, [&](const Expr *Store) {
               const auto *Assignment = dyn_cast<BinaryOperator>(Store);
               return Assignment && Assignment->getOpcode() == BO_Assign && isFresh(Assignment->getRHS());
           });
}

const CallExpr *Origins::allocationOf(const VarDecl *Variable) const {
    std::vector<const CallExpr *> Found;
    for (const Expr *Value : Variables.lookup(Variable).Values)
        if (const auto *Call = dyn_cast<CallExpr>(Value->IgnoreParenCasts());
            Call &&
            llvm::is_contained({"malloc", "calloc", "aligned_alloc"}, libraryName(Call->getDirectCallee())))
            Found.push_back(Call);
    return Found.size() == 1 ? Found.front() : nullptr;
}

std::vector<const VarDecl *> Origins::sourcesOf(const VarDecl *Variable) const {
    std::vector<const VarDecl *> Reached, Result;
    auto reach = [&](const VarDecl *V) {
        if (V && !llvm::is_contained(Reached, V))
            Reached.push_back(V);
    };
    reach(Variable);
    for (size_t K = 0; K < Reached.size(); ++K) {
        const VarDecl *V = Reached[K];
        if (V->getType()->isArrayType() || (!isa<ParmVarDecl>(V) && allocationOf(V)))
            Result.push_back(V);
        if (const auto *Parameter = dyn_cast<ParmVarDecl>(V))
            llvm::for_each(argumentsFor(Parameter), reach);
        const Uses Its = Variables.lookup(V);
        llvm::for_each(Its.Partners, reach);
        for (const Expr *Value : Its.Values)
            reach(variableOf(Value));
    }
    return Result;
}

} // namespace hpf
