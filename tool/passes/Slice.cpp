// Follows control and data dependences backwards through a loop's body.
#include "passes/Slice.h"
#include "analysis/Rules.h"
#include "program/LibraryTable.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

bool isPrivate(const Nest &N, const VarDecl *Variable) {
    return Variable && ((N.U.isDeclaredWithin(Variable, N.Mark.Loop) && Variable->hasLocalStorage()) ||
                        llvm::is_contained(N.Privates, Variable) || Variable == N.outermost().Head.Index);
}

std::vector<const Expr *> definitionsOf(const Nest &N, const VarDecl *Variable) {
    std::vector<const Expr *> Result;
    if (N.U.isDeclaredWithin(Variable, N.Mark.Loop->getBody()) && Variable->getInit())
        Result.push_back(Variable->getInit());
    forEachPart(N.Mark.Loop->getBody(), [&](const Stmt *S) {
        if (storedBy(S) && objectOf(storedBy(S)) == Variable)
            Result.push_back(cast<Expr>(S));
    });
    return Result;
}

bool anyOrigin(const Nest &N, const Expr *Value, llvm::function_ref<bool(const Stmt *)> Test) {
    SmallVector<const Expr *> Left{Value};
    std::set<const VarDecl *> Seen;
    auto passes = [&](const Stmt *S) {
        const VarDecl *Variable = variableAt(S);
        if (isPrivate(N, Variable) && Seen.insert(Variable).second)
            llvm::append_range(Left, definitionsOf(N, Variable));
        return Test(S);
    };
    while (!Left.empty())
        if (anyPart(Left.pop_back_val(), passes))
            return true;
    return false;
}

bool hasFixedPlace(const Access &A) {
    return !A.Place.Subscripts.empty() &&
           llvm::all_of(A.Place.Subscripts, [](const Subscript &S) { return S.Value.isInvariant(); });
}

const Access *accessAt(const Nest &N, const Expr *Lvalue) {
    auto Found = llvm::find_if(N.Accesses, [&](const Access &A) { return A.Source == Lvalue && !A.Escapes; });
    return Found == N.Accesses.end() ? nullptr : &*Found;
}

bool precedes(const Unit &U, const Stmt *One, const Stmt *Other) {
    return U.Log.position(One->getBeginLoc()) < U.Log.position(Other->getBeginLoc());
}

void Slice::reach(const Stmt *S) {
    const Nest &N = *Plan->N;
    if (!Parts.Reached.insert(S).second || S == N.Mark.Loop)
        return;
    for (const Stmt *Outer = S; Outer != N.Mark.Loop;)
        if (Outer = N.U.parentOf(Outer); isa<ForStmt, WhileStmt, DoStmt, SwitchStmt>(Outer))
            addJumps(Outer, S);
    reachThrough(N.U.parentOf(S), S);
}

void Slice::reachThrough(const Stmt *Outer, const Stmt *Inner) {
    reach(Outer);
    const auto *If = dyn_cast<IfStmt>(Outer);
    const auto *Choice = dyn_cast<ConditionalOperator>(Outer);
    const auto *Binary = dyn_cast<BinaryOperator>(Outer);
    const Expr *Test = If                                ? If->getCond()
                       : Choice                          ? Choice->getCond()
                       : Binary && Binary->isLogicalOp() ? Binary->getLHS()
                                                         : nullptr;
    if (Test && Test != Inner && !Parts.Unmasked.count(Outer))
        evaluate(Test);
    if (isa<StmtExpr, BinaryConditionalOperator>(Outer) ||
        (isa<DeclStmt>(Outer) && (isa<InitListExpr>(Inner) || !cast<Expr>(Inner)->getType()->isScalarType())))
        evaluate(isa<DeclStmt>(Outer) ? Inner : Outer);
    if (isa<ForStmt, WhileStmt, DoStmt, SwitchStmt>(Outer))
        addHeader(Outer);
    // All declarations of the block stay, and so do their extents.
    for (const Stmt *Child :
         isa<CompoundStmt>(Outer) ? evaluatedChildren(Outer) : SmallVector<const Stmt *, 4>())
        if (isa<DeclStmt>(Child) && Plan->includes(Child))
            for (const Stmt *Part : evaluatedChildren(Child))
                if (llvm::none_of(variablesDeclaredBy(Child),
                                  [&](const VarDecl *V) { return V->getInit() == Part; }))
                    evaluate(Part);
}

void Slice::addHeader(const Stmt *Statement) {
    const Loop *L = Plan->N->loopAt(Statement);
    if (int Number = Plan->levelOf(L); Number >= 0) {
        if (!Plan->Levels[Number].Hull)
            return;
        if (!L->Step.constant())
            Problem = "the step of a loop around it is not a constant";
        evaluate(L->Head.First);
        return evaluate(L->Head.Bound);
    }
    const auto *Switch = dyn_cast<SwitchStmt>(Statement);
    for (const Stmt *Part : evaluatedChildren(Statement))
        if (Part != bodyOf(Statement))
            evaluate(Part);
    for (const SwitchCase *Case = Switch ? Switch->getSwitchCaseList() : nullptr; Case;
         Case = Case->getNextSwitchCase()) {
        reach(Case);
        for (const Stmt *Part : evaluatedChildren(Case))
            if (Part != Case->getSubStmt())
                evaluate(Part);
    }
}

/// A `continue` matters only to what follows it.
void Slice::addJumps(const Stmt *Target, const Stmt *Goal) {
    const Unit &U = Plan->N->U;
    if (!Parts.Unmasked.count(Target) && (!isa<Expr>(Goal) || !isa<Expr>(U.parentOf(Goal))))
        forEachPart(Target, [&](const Stmt *S) {
            if (jumpTarget(U, S) == Target && (isa<BreakStmt>(S) || precedes(U, S, Goal)))
                evaluate(S);
        });
}

void Slice::evaluate(const Stmt *S) {
    if (!Parts.Evaluated.insert(S).second)
        return;
    reach(S);
    forEachPart(S, [&](const Stmt *Part) { addPart(Part); });
}

void Slice::evaluateAddress(const Expr *E) {
    if (!E->isLValue())
        return evaluate(E);
    for (const Stmt *Part : evaluatedChildren(E))
        evaluate(Part);
}

void Slice::addPart(const Stmt *S) {
    const Nest &N = *Plan->N;
    if (const VarDecl *Variable = variableAt(S)) {
        if (N.isReduced(Variable))
            Problem = "it depends on a reduction variable";
        else if (N.Scratches.count(Variable))
            Problem = "it depends on an iteration's own memory through a pointer";
        else if (isPrivate(N, Variable))
            addVariable(Variable);
        else
            Names.push_back(cast<DeclRefExpr>(S));
    }
    if (const Expr *Loaded = loadedBy(S); Loaded && !isa<DeclRefExpr>(Loaded)) {
        const Access *A = accessAt(N, Loaded);
        if (!A || Loaded->getType().isVolatileQualified() ||
            (!A->Place.IsPrivate && Loaded->refersToBitField()))
            Problem = "it depends on a reduction variable, a bit-field or volatile memory";
        else if (!A->Place.IsPrivate)
            Loads.insert(A);
        else if (!objectOf(Loaded) && pointerOf(Loaded))
            Problem = "it depends on an iteration's own memory through a pointer";
    }
    if (storedBy(S) && !isPrivate(N, objectOf(storedBy(S))))
        Problem = "computing it stores to shared memory";
    if (isa<AsmStmt, AtomicExpr, VAArgExpr>(S))
        Problem = "computing it has side effects";
    if (const auto *Call = dyn_cast<CallExpr>(S))
        addCall(Call);
}

/// Whether the expression makes a pointer that is not just subscripted.
static bool makesPointerTo(const Unit &U, const Stmt *S, const VarDecl *Variable) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    if (const Expr *Lvalue = operandOf(S, UO_AddrOf))
        return objectOf(Lvalue) == Variable;
    return Cast && Cast->getCastKind() == CK_ArrayToPointerDecay &&
           objectOf(Cast->getSubExpr()) == Variable && !isa<ArraySubscriptExpr>(U.parentOf(S));
}

/// The call that gets this pointer and cannot hand it back, or null.
static const CallExpr *borrowerOf(const Unit &U, const Stmt *Pointer) {
    const auto *Call = dyn_cast<CallExpr>(U.userOf<CastExpr>(Pointer));
    return Call && (!holdsPointer(Call->getType()) || U.isDiscarded(Call)) ? Call : nullptr;
}

/// Whether the argument points into a private variable, and no further.
static bool isOwnArgument(const Nest &N, const Expr *Argument) {
    const Expr *E = Argument->IgnoreParenCasts(),
               *Object = E->getType()->isArrayType() ? E : operandOf(E, UO_AddrOf);
    const VarDecl *Variable = Object ? objectOf(Object) : nullptr;
    return isPrivate(N, Variable) && !holdsPointer(Variable->getType());
}

void Slice::addVariable(const VarDecl *Variable) {
    const Nest &N = *Plan->N;
    const Unit &U = N.U;
    if (!Variables.insert(Variable).second)
        return;
    forEachPart(N.Mark.Loop, [&](const Stmt *S) {
        if (!makesPointerTo(U, S, Variable))
            return;
        if (const CallExpr *Call = IsProbe ? borrowerOf(U, S) : nullptr)
            evaluate(Call);
        else
            Problem = "it depends on a variable whose address is taken";
    });
    for (const Expr *Definition : definitionsOf(N, Variable))
        if (Plan->includes(Definition) && llvm::none_of(Plan->Levels, [&](const Level &L) {
                return U.isWithin(Definition, L.L->For) && !U.isWithin(Definition, L.L->For->getBody());
            }))
            evaluate(Definition);
}

/// A function that is declared pure may still read variables that we cannot see.
static bool showsAllItReads(const CallExpr *Call, std::set<const FunctionDecl *> &Seen) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || asksRuntime(Callee))
        return false;
    if (Callee->getBuiltinID() || Callee->hasAttr<ConstAttr>() || Callee->isNoReturn() ||
        !Seen.insert(Callee).second)
        return true;
    return Callee->hasBody() && !anyPart(Callee->getBody(), [&](const Stmt *S) {
               return isa<CallExpr>(S) && !showsAllItReads(cast<CallExpr>(S), Seen);
           });
}

void Slice::addCall(const CallExpr *Call) {
    Effects Does = Plan->N->P.Calls.of(Call);
    bool StaysPrivate = IsProbe && Does.Statics.empty();
    for (auto [Number, Argument] : llvm::enumerate(Call->arguments()))
        if (IsProbe && isOwnArgument(*Plan->N, Argument))
            Does.WrittenParameters.erase(Number);
        else if (holdsPointer(Argument->getType()))
            StaysPrivate = false;
    std::set<const FunctionDecl *> Seen;
    const bool Reads = (Does.ReadsMemory && !StaysPrivate) || Does.ReadsMapped;
    if (!Does.isPure() || (Reads && !IsProbe) || !showsAllItReads(Call, Seen))
        Problem = "it depends on a function that uses memory";
    if (Reads)
        Readers.push_back(Call);
    // In the order of the source, so that the output does not depend on addresses.
    std::vector<const VarDecl *> Read(Does.Statics.begin(), Does.Statics.end());
    llvm::sort(Read, [](const VarDecl *X, const VarDecl *Y) { return X->getLocation() < Y->getLocation(); });
    llvm::append_range(Statics, Read);
}

} // namespace hpf
