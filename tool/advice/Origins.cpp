// Follows groups of pointers back to their allocations, through exchanges and calls.
#include "advice/Advice.h"

using namespace clang;

namespace hpf {

/// The two variables of `to = from;` or `T to = from;`.
static std::pair<const VarDecl *, const VarDecl *> copyIn(const Stmt *S) {
    if (const auto Declared = variablesDeclaredBy(S); Declared.size() == 1)
        return {Declared[0], variableOf(Declared[0]->getInit())};
    if (const BinaryOperator *Assignment = asBinary(S, BO_Assign))
        return {variableOf(Assignment->getLHS()), variableOf(Assignment->getRHS())};
    return {};
}

Origins::Origins(const Program &P) : P(P), U(P.U) {
    IsWholeProgram = llvm::any_of(U.Functions, [](const FunctionDecl *F) { return F->isMain(); });
    U.forEachPartOfProgram([&](const Stmt *S) {
        if (const FunctionDecl *Callee = calleeOf(S))
            IsWholeProgram &=
                Callee->isDefined() || Callee->getBuiltinID() || !U.Log.find(Callee->getLocation());
        const auto *Block = dyn_cast<CompoundStmt>(S);
        for (unsigned K = 0; Block && K + 2 < Block->size(); ++K) {
            const Stmt *const *Three = Block->body_begin() + K;
            const auto [Spare, One] = copyIn(Three[0]);
            const auto [Again, Other] = copyIn(Three[1]);
            if (Spare && One && Other && Again == One && Spare != Other &&
                copyIn(Three[2]) == std::pair(Other, Spare))
                Exchanges.insert({{Three[1], Other}, {Three[2], One}});
        }
    });
}

// Exchanges only permute what a group of pointers holds, and allocations add what nobody else has. So it is
// enough that they start with different objects.
bool Origins::areDistinct(std::vector<const VarDecl *> Group, unsigned Depth) const {
    constexpr unsigned Deepest = 4;
    auto areUnique = [](const std::vector<const VarDecl *> &List) {
        return std::set(List.begin(), List.end()).size() == List.size();
    };
    auto scopeOf = [&](const VarDecl *V) { return U.parentOf(U.declarationOf(V)); };
    if (Depth > Deepest || llvm::is_contained(Group, nullptr) || !areUnique(Group))
        return false;
    std::vector<const VarDecl *> Starts;
    std::map<const Stmt *, std::vector<const VarDecl *>> Passed; // By call.
    std::set<const DeclContext *> Callees;
    for (size_t K = 0; K < Group.size(); ++K) {
        const VarDecl *V = Group[K];
        if (!V->getType()->isPointerType() || V->hasGlobalStorage())
            Starts.push_back(V);
        if (!V->getType()->isPointerType())
            continue;
        if (!U.addressesOf(V).empty() || !isOwn(V))
            return false;
        if (isa<ParmVarDecl>(V))
            Callees.insert(V->getDeclContext());
        const VarDecl *First = variableOf(V->getInit());
        const bool StartsAtArray = First && First->getType()->isArrayType();
        if (StartsAtArray)
            Starts.push_back(First);
        for (const auto &[To, Value, At] : U.bindingsOf(V)) {
            if (const auto Partner = Exchanges.find(At); Partner != Exchanges.end()) {
                if (StartsAtArray && scopeOf(Partner->second) != scopeOf(V))
                    return false;
                if (!llvm::is_contained(Group, Partner->second))
                    Group.push_back(Partner->second);
            } else if (calleeOf(At)) {
                Passed[At].push_back(variableOf(Value));
            } else if (!(StartsAtArray && Value == V->getInit()) && !isFresh(Value)) {
                return false;
            }
        }
    }
    if (Callees.empty())
        return areUnique(Starts);
    const auto *Function = cast<FunctionDecl>(*Callees.begin());
    return Callees.size() == 1 && isOwn(Function) && !U.isAddressTaken(Function) && !Passed.empty() &&
           llvm::all_of(llvm::make_second_range(Passed), [&](std::vector<const VarDecl *> &Arguments) {
               llvm::append_range(Arguments, Starts);
               return areDistinct(Arguments, Depth + 1);
           });
}

bool Origins::rowsAreDistinct(QualType Row) const {
    auto isRow = [&](QualType Type) { return U.Context.hasSameUnqualifiedType(Type, Row); };
    bool IsListed = false;
    U.forEachPartOfProgram([&](const Stmt *S) {
        IsListed |= isa<InitListExpr>(S) && isRow(U.Context.getBaseElementType(cast<Expr>(S)->getType()));
    });
    auto Stores = llvm::make_filter_range(U.Bindings, [&](const Binding &Each) {
        return storedBy(Each.At) && !variableOf(storedBy(Each.At)) && isRow(storedBy(Each.At)->getType());
    });
    return IsWholeProgram && !IsListed && !Stores.empty() &&
           llvm::all_of(Stores, [&](const Binding &Each) { return isFresh(Each.Value); });
}

} // namespace hpf
