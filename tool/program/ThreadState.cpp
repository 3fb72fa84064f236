// Finds the uses of errno, of the floating-point flags and of the stack's limit.
#include "program/ThreadState.h"
#include "program/LibraryTable.h"
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <sys/resource.h>

using namespace clang;

namespace hpf {

static bool isErrno(const Stmt *S) {
    const Expr *Pointer = operandOf(S, UO_Deref);
    return Pointer && calleeName(Pointer->IgnoreParenImpCasts()) == "__errno_location";
}

/// The value that the statement assigns to errno, or null.
static const Expr *assignedErrno(const Stmt *S) {
    return asBinary(S, BO_Assign) && isErrno(storedBy(S)) ? cast<BinaryOperator>(S)->getRHS() : nullptr;
}

static bool readsErrno(const Unit &U, const Stmt *S) {
    if (const auto *Text = dyn_cast<StringLiteral>(S))
        return Text->isOrdinary() && Text->getString().contains("%m");
    return llvm::is_contained({"perror", "err", "verr", "warn", "vwarn"}, libraryName(functionAt(S))) ||
           (isErrno(S) && !assignedErrno(U.userOf(S)));
}

/// Whether it holds a call that sets errno whenever its result shows a failure, as fopen does.
static bool mayFail(const Stmt *S) {
    return anyPart(S, [](const Stmt *Part) {
        return worldCall(calleeOf(Part)) || (hasEffect(calleeOf(Part), LibraryFunction::Allocates) &&
                                             calleeName(Part) != "__errno_location");
    });
}

/// Whether the condition tests the result of such a call, which `Before` makes.
static bool testsFailure(const Expr *Condition, const Stmt *Before) {
    for (const VarDecl *Declared : variablesDeclaredBy(Before))
        if (mentions(Condition, Declared) && mayFail(Declared->getInit()))
            return true;
    const VarDecl *Variable = variableOf(storedBy(Before));
    return (Before == Condition || (Variable && mentions(Condition, Variable))) && mayFail(Before);
}

/// Whether the condition has this value if a call has returned null, a negative number or a short count.
static bool showsFailure(const Unit &U, const Expr *Condition, bool Value) {
    Condition = Condition->IgnoreParenImpCasts();
    if (const Expr *Negated = operandOf(Condition, UO_LNot))
        return showsFailure(U, Negated, !Value);
    const auto *Binary = dyn_cast<BinaryOperator>(Condition);
    if (Binary && Binary->isLogicalOp()) {
        const bool Left = showsFailure(U, Binary->getLHS(), Value),
                   Right = showsFailure(U, Binary->getRHS(), Value);
        return (Binary->getOpcode() == BO_LOr) == Value ? Left && Right : Left || Right;
    }
    if (!Binary || !Binary->isComparisonOp())
        return Condition->getType()->isPointerType() != Value;
    if (Binary->isRelationalOp())
        return (Binary->getOpcode() == BO_LT || Binary->getOpcode() == BO_LE) == Value;
    const bool NamesFailure = Binary->getRHS()->getType()->isPointerType() ||
                              constantOf(Binary->getRHS(), U.Context).value_or(0) < 0;
    return ((Binary->getOpcode() == BO_EQ) == NamesFailure) == Value;
}

static bool mayRunLoop(const Stmt *S) {
    return anyPart(S, [](const Stmt *Part) {
        return isLoop(Part) || isa<LabelStmt, SwitchCase>(Part) ||
               (isa<CallExpr>(Part) && !(calleeOf(Part) && isFromSystem(calleeOf(Part))));
    });
}

/// False if the program has assigned errno since its last loop, or has seen a call fail, as in
/// `if (!file) perror(name)`. Most programs that read errno do only that.
static bool maySeeErrnoOfLoop(const Program &P, const Stmt *Place, unsigned Depth = 0) {
    constexpr unsigned Deepest = 3;
    const Unit &U = P.U;
    const Expr *Condition = nullptr;
    for (const Stmt *Outer; (Outer = U.parentOf(Place)); Place = Outer) {
        if (isLoop(Outer) || isa<LabelStmt, SwitchCase>(Outer))
            return true;
        const auto *If = dyn_cast<IfStmt>(Outer);
        if (If && Place != If->getCond() && showsFailure(U, If->getCond(), Place == If->getThen()))
            Condition = If->getCond();
        llvm::SmallVector<const Stmt *, 4> Earlier = evaluatedChildren(Outer);
        // The order of an expression's operands is open.
        Earlier.erase(llvm::find(Earlier, Place),
                      isa<Expr>(Outer) ? llvm::find(Earlier, Place) : Earlier.end());
        for (const Stmt *Before : llvm::reverse(Earlier)) {
            if (!Before || Before == Place)
                continue;
            if (mayRunLoop(Before))
                return true;
            if (!isa<Expr>(Outer) && (isa<CompoundStmt>(Outer) || (If && Before == If->getCond())) &&
                (assignedErrno(Before) || (Condition && testsFailure(Condition, Before))))
                return false;
        }
    }
    const FunctionDecl *Function = U.functionAround(Place);
    return !Function || Function->isExternallyVisible() || Depth == Deepest || U.isAddressTaken(Function) ||
           llvm::any_of(U.namesOf(Function),
                        [&](const Stmt *S) { return maySeeErrnoOfLoop(P, S, Depth + 1); });
}

static bool readsFlags(const Unit &U, const Stmt *Name) {
    const StringRef Function = libraryName(functionAt(Name));
    if (!llvm::is_contained({"_mm_getcsr", "ia32_stmxcsr"}, Function))
        return llvm::is_contained({"fetestexcept", "fegetexceptflag", "feenableexcept"}, Function);
    // `_mm_setcsr(_mm_getcsr() | bits)` sets a mode.
    for (const Stmt *S = Name; isa_and_nonnull<Expr>(S); S = U.parentOf(S))
        if (llvm::is_contained({"_mm_setcsr", "ia32_ldmxcsr"}, calleeName(S)))
            return false;
    return true;
}

static bool setsStackLimit(const Unit &U, const Stmt *S) {
    const StringRef Name = calleeName(S);
    if (!llvm::is_contained({"setrlimit", "setrlimit64", "prlimit", "prlimit64"}, Name))
        return false;
    const auto *Call = cast<CallExpr>(S);
    const unsigned Resource = Name.starts_with("set") ? 0 : 1;
    return Resource < Call->getNumArgs() &&
           constantOf(Call->getArg(Resource), U.Context).value_or(RLIMIT_STACK) == RLIMIT_STACK;
}

WatchedState watchedState(const Program &P) {
    WatchedState Watched;
    P.U.forEachPartOfProgram([&](const Stmt *S) {
        Watched.Errno = Watched.Errno || (readsErrno(P.U, S) && maySeeErrnoOfLoop(P, S));
        Watched.Flags |= readsFlags(P.U, S);
        Watched.StackLimit |= setsStackLimit(P.U, S);
    });
    return Watched;
}

/// For a function that has no body in this file.
static bool maySetErrno(const FunctionDecl *Function) {
    const StringRef Name = libraryName(Function);
    if (Name == "__errno_location")
        return true;
    const Builtin::Context &Builtins = Function->getASTContext().BuiltinInfo;
    const unsigned Id = Function->getBuiltinID();
    return !Function->hasAttr<ConstAttr>() && !Function->hasAttr<PureAttr>() && !Function->isNoReturn() &&
           !Name.starts_with("hpf_") && !isMemoryFunction(Name) &&
           !(Id && (Builtins.isConst(Id) || Builtins.isPure(Id)));
}

ErrnoEffect effectOnErrno(const Program &P, const Stmt *S) {
    std::vector<const Stmt *> Code{S};
    bool Sets = false, Resets = false, Restores = false;
    for (const FunctionDecl *Callee : calleesOf(S)) {
        if (libraryName(Callee).empty())
            Code.push_back(Callee->getBody());
        else
            Sets |= maySetErrno(Callee);
    }
    for (const Stmt *Body : Code)
        forEachPart(Body, [&](const Stmt *Part) {
            Sets |= isa<CallExpr>(Part) && !cast<CallExpr>(Part)->getDirectCallee();
            Resets |= assignedErrno(Part) && constantOf(assignedErrno(Part), P.U.Context) == 0;
            Restores |= assignedErrno(Part) && !constantOf(assignedErrno(Part), P.U.Context);
        });
    return Resets && !Restores ? ErrnoEffect::Resets : Sets ? ErrnoEffect::Sets : ErrnoEffect::None;
}

} // namespace hpf
