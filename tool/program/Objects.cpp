// Follows a pointer backwards, in no order and through no memory.
#include "program/Objects.h"

using namespace clang;

namespace hpf {
namespace {

class Tracer {
public:
    explicit Tracer(const Program &P) : P(P), U(P.U) {}

    void pointer(const Expr *E) {
        E = E->IgnoreParens();
        const auto *Cast = dyn_cast<CastExpr>(E);
        const auto *Unary = dyn_cast<UnaryOperator>(E);
        const auto *Binary = dyn_cast<BinaryOperator>(E);
        if (E->getType()->isArrayType())
            return lvalue(E);
        if (Cast && Cast->getCastKind() == CK_NullToPointer)
            return;
        if (Cast)
            return pointer(Cast->getSubExpr());
        if (!E->getType()->isPointerType()) {
            Found.AreAll = false;
        } else if (isa<DeclRefExpr>(E) && variableOf(E)) {
            variable(variableOf(E));
        } else if (Unary && Unary->getOpcode() == UO_AddrOf) {
            lvalue(Unary->getSubExpr());
        } else if (Unary && Unary->isIncrementDecrementOp()) {
            pointer(Unary->getSubExpr());
        } else if (Binary && Binary->isAdditiveOp()) {
            Found.IsAtStart = false;
            pointer(Binary->getLHS()->getType()->isPointerType() ? Binary->getLHS() : Binary->getRHS());
        } else if (Binary && Binary->getOpcode() == BO_Assign) {
            pointer(Binary->getRHS());
        } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
            pointer(Choice->getTrueExpr());
            pointer(Choice->getFalseExpr());
        } else if (P.Calls.returnsOwnMemory(E)) {
            Found.Allocations.insert(E);
            Found.IsAtStart &= !libraryName(cast<CallExpr>(E)->getDirectCallee()).empty();
        } else {
            Found.AreAll = false;
        }
    }

    void lvalue(const Expr *E) {
        Found.IsAtStart &= variableOf(E) != nullptr;
        if (const VarDecl *Object = objectOf(E))
            Found.Variables.insert(Object);
        else if (const Expr *Pointer = pointerOf(E))
            pointer(Pointer);
        else
            Found.AreAll = false;
    }

    Objects Found;

private:
    void variable(const VarDecl *Variable) {
        if (!Seen.insert(Variable).second)
            return;
        Found.AreAll &= U.addressesOf(Variable).empty() && !Variable->hasExternalFormalLinkage();
        if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable))
            arguments(Parameter);
        else if (const Expr *First = Variable->getAnyInitializer())
            pointer(First);
        auto follow = [&](const Stmt *S) {
            if (variableOf(storedBy(S)) != Variable)
                return;
            if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
                Assignment && Assignment->getOpcode() == BO_Assign)
                pointer(Assignment->getRHS());
            else
                Found.IsAtStart = false;
        };
        if (const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
            Function && Variable->hasLocalStorage())
            forEachPart(Function->getBody(), follow);
        else
            U.forEachPartOfProgram(follow);
    }

    void arguments(const ParmVarDecl *Parameter) {
        Found.Parameters.insert(Parameter);
        const auto *Function = dyn_cast<FunctionDecl>(Parameter->getDeclContext());
        const unsigned Number = Parameter->getFunctionScopeIndex();
        if (!Function || Function->hasExternalFormalLinkage()) {
            Found.AreAll = false;
            return;
        }
        int OtherUses = 0;
        U.forEachPartOfProgram([&](const Stmt *S) {
            const auto *Name = dyn_cast<DeclRefExpr>(S);
            const auto *Call = dyn_cast<CallExpr>(S);
            OtherUses += Name && declaresSameEntity(Name->getDecl(), Function) ? 1 : 0;
            if (Call && declaresSameEntity(Call->getDirectCallee(), Function) &&
                Number < Call->getNumArgs()) {
                --OtherUses;
                pointer(Call->getArg(Number));
            }
        });
        Found.AreAll &= OtherUses == 0;
    }

    const Program &P;
    const Unit &U;
    std::set<const VarDecl *> Seen;
};

} // namespace

bool Objects::areApartFrom(const Objects &Other) const {
    return AreAll && Other.AreAll &&
           llvm::none_of(Variables, [&](const VarDecl *V) { return Other.Variables.count(V); }) &&
           llvm::none_of(Allocations, [&](const Expr *E) { return Other.Allocations.count(E); });
}

Objects objectsBehind(const Program &P, const Expr *Pointer) {
    Tracer Trace(P);
    Trace.pointer(Pointer);
    return Trace.Found;
}

Objects objectsAround(const Program &P, const Expr *Lvalue) {
    Tracer Trace(P);
    Trace.lvalue(Lvalue);
    return Trace.Found;
}

Objects objectsOf(const Nest &N, const Access &A) {
    return A.Escapes ? objectsBehind(N.P, A.Source) : objectsAround(N.P, A.Source);
}

} // namespace hpf
