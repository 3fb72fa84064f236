// What cannot change while a loop runs.
#include "canonical/Parts.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

static bool callsUnseen(const Effects &Does) {
    return llvm::any_of(Does.Outside,
                        [](const auto &Callee) { return !libraryFunction(functionOf(Callee.first)); });
}

static bool isReachedByPointers(const SubjectLoop &Loop, const VarDecl *Variable) {
    return Variable->hasGlobalStorage()
               ? !Loop.P.U.addressesOf(Variable).empty()
               : Loop.P.Live.addressTaken(Loop.Function, nullptr, Variable, true) != nullptr;
}

bool SubjectLoop::owns(const VarDecl *Variable) const {
    auto mayUse = [&](const Effects &Does) {
        return Does.names(Variable) || callsUnseen(Does) || (Does.MayStop && !IsClaimed);
    };
    return !Variable->getType().isVolatileQualified() && !isReachedByPointers(*this, Variable) &&
           (Variable->hasLocalStorage() || llvm::none_of(Calls, mayUse));
}

/// In a parallel loop, no iteration stores by another name to what all of them read.
static bool mayOverwrite(const SubjectLoop &Loop, const Expr *Stored, const Expr *Loaded) {
    const ASTContext &Context = Loop.P.U.Context;
    const auto *StoredMember = dyn_cast<MemberExpr>(Stored), *LoadedMember = dyn_cast<MemberExpr>(Loaded);
    if (isInUnion(Stored) && isInUnion(Loaded))
        return true;
    if (StoredMember && LoadedMember && !Stored->getType()->isRecordType())
        return StoredMember->getMemberDecl() == LoadedMember->getMemberDecl();
    const VarDecl *Object = objectOf(Stored);
    if (Object && objectOf(Loaded))
        return Object == objectOf(Loaded);
    if (Object && Object->hasLocalStorage() && Object->getType()->isScalarType())
        return isReachedByPointers(Loop, Object) || variableOf(Stored) == leftmostVariable(Loaded);
    if (Loop.Mark && leftmostVariable(Stored) != leftmostVariable(Loaded))
        return false;
    const QualType One = Stored->getType(), Other = Loaded->getType();
    return One->isRecordType() || (One->isCharType() && !Loop.Mark) ||
           (One->isIntegerType() == Other->isIntegerType() &&
            One->isPointerType() == Other->isPointerType() &&
            Context.getTypeSize(One) == Context.getTypeSize(Other));
}

static bool mayChange(const SubjectLoop &Loop, const Expr *Loaded, const Stmt *Within) {
    const VarDecl *Variable = variableOf(Loaded);
    if (Loaded->getType().isVolatileQualified() || Loaded->getType()->isAtomicType())
        return true;
    if (Variable && (Variable->getType().isConstQualified() || Loop.owns(Variable)) &&
        (!Variable->isExternallyVisible() || Variable->getType().isConstQualified()))
        return false;
    auto mayStore = [&](const Effects &Does) {
        return Loop.Mark ? Does.SharedScalar || Does.PlainStore : !Does.isPure();
    };
    return llvm::any_of(Loop.Calls, mayStore) || anyPart(Within, [&](const Stmt *S) {
               return storedBy(S) && mayOverwrite(Loop, storedBy(S), Loaded);
           });
}

bool SubjectLoop::isSteady(const Expr *E, const Stmt *Within) const {
    auto isScratch = [&](const VarDecl *Variable) {
        return Mark && !Variable->getType()->isArithmeticType() && Mark->namesAsNew(Variable);
    };
    return Editor::canCopy(E) && !anyPart(E, [&](const Stmt *S) {
               if (const VarDecl *Variable = variableAt(S))
                   return isScratch(Variable) || changes(Within, Variable) ||
                          anyPart(Within, [&](const Stmt *Part) {
                              return llvm::is_contained(variablesDeclaredBy(Part), Variable);
                          });
               if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
                   return !constantOf(Size, P.U.Context) ||
                          (!Size->isArgumentType() &&
                           anyVariable(Size->getArgumentExpr(),
                                       [&](const VarDecl *V) { return P.U.isDeclaredWithin(V, Within); }));
               if (const auto *Call = dyn_cast<CallExpr>(S)) {
                   const Effects Does = P.Calls.ofNamed(Call->getCallee());
                   const bool Reads = !Does.Statics.empty() || Does.ReadsMemory ||
                                      llvm::any_of(Call->arguments(), [](const Expr *Each) {
                                          return holdsPointer(Each->getType());
                                      });
                   return !Call->getDirectCallee() || !Does.isPure() ||
                          asksRuntime(Call->getDirectCallee()) || (Reads && !Mark);
               }
               return loadedBy(S) && mayChange(*this, loadedBy(S), Within);
           });
}

bool SubjectLoop::isSteady(const Poly &Value, const Stmt *Within) const {
    return !Value.any([&](const Atom *A) { return A->Source && !isSteady(A->Source, Within); });
}

} // namespace hpf
