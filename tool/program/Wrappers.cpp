// Traces a function's result back to its allocations, and follows those to all their uses.
#include "program/Wrappers.h"
#include "program/Callees.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

static StringRef calleeName(const CallExpr *Call) { return libraryName(Call->getDirectCallee()); }

bool isHeapCall(const CallExpr *Call) {
    return llvm::is_contained({"malloc", "calloc", "aligned_alloc", "memalign", "posix_memalign", "realloc"},
                              calleeName(Call));
}

/// The call of posix_memalign that stores through this `&p`, or null.
static const CallExpr *memalignOf(const Unit &U, const Stmt *Address) {
    while (isa<ParenExpr, CastExpr>(U.parentOf(Address)))
        Address = U.parentOf(Address);
    const auto *Call = dyn_cast<CallExpr>(U.parentOf(Address));
    return Call && calleeName(Call) == "posix_memalign" && Call->getArg(0) == Address ? Call : nullptr;
}

static const Stmt *userOf(const Unit &U, const Stmt *S) {
    const Stmt *Parent = U.parentOf(S);
    return isa<ParenExpr>(Parent) ? userOf(U, Parent) : Parent;
}

static void forEachName(const FunctionDecl *Function, const VarDecl *Variable,
                        llvm::function_ref<void(const Expr *)> Visit) {
    forEachPart(Function->getBody(), [&](const Stmt *S) {
        if (isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Variable)
            Visit(cast<Expr>(S));
    });
}

namespace {

/// What is done with a pointer and with those that are made from it, in rising order of harm.
enum class Use { Tests, Touches, Keeps };

class Follower {
public:
    /// With `Own`, the function is that wrapper, and may return the pointer.
    Follower(const Unit &U, const FunctionDecl *Function, const Wrapper *Own, unsigned Depth = 0)
        : U(U), Function(Function), Own(Own), Depth(Depth) {}

    std::set<const CallExpr *> Fills;

    Use value(const Expr *E) {
        const Stmt *Parent = U.parentOf(E);
        if (U.isDiscarded(E) || isa<IfStmt>(Parent) || isLoop(Parent))
            return Use::Tests;
        if (isa<ReturnStmt>(Parent))
            return Own ? Use::Tests : Use::Keeps;
        if (const auto *Declaration = dyn_cast<DeclStmt>(Parent))
            for (const Decl *D : Declaration->decls())
                if (isa<VarDecl>(D) && cast<VarDecl>(D)->getInit() == E)
                    return variable(cast<VarDecl>(D));
        if (const auto *Choice = dyn_cast<ConditionalOperator>(Parent))
            return E == Choice->getCond() ? Use::Tests : value(Choice);
        if (const auto *Call = dyn_cast<CallExpr>(Parent))
            return argument(Call, E);
        if (const auto *Binary = dyn_cast<BinaryOperator>(Parent))
            return operand(Binary);
        const auto *Unary = dyn_cast<UnaryOperator>(Parent);
        if (isa<ArraySubscriptExpr, MemberExpr>(Parent) || (Unary && Unary->getOpcode() == UO_Deref))
            return place(cast<Expr>(Parent));
        if (Unary && Unary->getOpcode() == UO_LNot)
            return Use::Tests;
        if (!isa<ParenExpr, CastExpr>(Parent))
            return Use::Keeps;
        const auto *Result = cast<Expr>(Parent);
        if (Result->getType()->isPointerType())
            return value(Result);
        return Result->getType()->isBooleanType() || testsAlignment(Result) ? Use::Tests : Use::Keeps;
    }

    Use variable(const VarDecl *Variable) {
        if (!Variable || !Variable->hasLocalStorage() || Variable->hasAttr<CleanupAttr>())
            return Use::Keeps;
        Use Most = Use::Tests;
        if (Followed.insert(Variable).second)
            forEachName(Function, Variable, [&](const Expr *Name) {
                const Stmt *User = userOf(U, Name);
                if (loadedBy(User) || storedBy(User))
                    Most = std::max(Most, value(cast<Expr>(User)));
                else if (!memalignOf(U, User))
                    Most = Use::Keeps;
            });
        return Most;
    }

private:
    /// `(uintptr_t)p % 64 == 0`
    bool testsAlignment(const Expr *Number) const {
        const auto *Mask = dyn_cast<BinaryOperator>(userOf(U, Number));
        if (!Mask || (Mask->getOpcode() != BO_Rem && Mask->getOpcode() != BO_And))
            return false;
        const Stmt *User = userOf(U, Mask);
        return isa<IfStmt>(User) ||
               (isa<BinaryOperator>(User) && cast<BinaryOperator>(User)->isEqualityOp()) ||
               (isa<UnaryOperator>(User) && cast<UnaryOperator>(User)->getOpcode() == UO_LNot);
    }

    Use operand(const BinaryOperator *E) {
        if (E->getOpcode() == BO_Assign)
            return std::max(variable(variableOf(E->getLHS())), value(E));
        return E->getType()->isPointerType() ? value(E) : Use::Tests;
    }

    Use place(const Expr *Lvalue) {
        const auto *User = dyn_cast<Expr>(userOf(U, Lvalue));
        if (!User || loadedBy(User) || storedBy(User))
            return Use::Touches;
        return User->isLValue() ? place(User) : std::max(Use::Touches, value(User));
    }

    bool isInLoop(const Stmt *S) const { return S && (isLoop(S) || isInLoop(U.parentOf(S))); }

    Use argument(const CallExpr *Call, const Expr *Argument) {
        constexpr unsigned Deepest = 4;
        const FunctionDecl *Callee = Call->getDirectCallee();
        const StringRef Name = libraryName(Callee);
        const size_t Number = llvm::find(Call->arguments(), Argument) - Call->arg_begin();
        if (Callee && Name.empty()) {
            const FunctionDecl *Body = Callee->getDefinition();
            return Number < Body->getNumParams() && Depth < Deepest && !Body->isWeak()
                       ? Follower(U, Body, nullptr, Depth + 1).variable(Body->getParamDecl(Number))
                       : Use::Keeps;
        }
        const bool Prints = Callee && Callee->getBuiltinID() && Name.contains("printf") && Number > 0 &&
                            Argument->getType()->isVoidPointerType();
        if (Name == "free" || Prints || (Own && Own->Sources.count(Call) && Name == "realloc"))
            return Use::Tests;
        // A loop may run as written, where `memset` stays what it is.
        if (Name == "memset" && Own && !isInLoop(Call)) {
            Fills.insert(Call);
            return value(Call);
        }
        const bool Borrows =
            (Callee && Callee->getBuiltinID() && !Name.starts_with("strto")) ||
            llvm::is_contained({"memset", "memcpy", "memmove", "explicit_bzero", "read", "pread", "fread",
                                "qsort", "madvise", "posix_madvise", "mlock"},
                               Name);
        if (!Borrows || Name.contains("atomic") || Name.starts_with("__sync"))
            return Use::Keeps;
        return std::max(Use::Touches, Call->getType()->isPointerType() ? value(Call) : Use::Tests);
    }

    const Unit &U;
    const FunctionDecl *Function;
    const Wrapper *Own;
    unsigned Depth;
    std::set<const VarDecl *> Followed;
};

/// Whether the statement may assign an integer that is not the function's own. A count that it adds to is no
/// extent.
bool maySetExtent(const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S))
        return llvm::any_of(Call->arguments(), [](const Expr *Argument) {
            const QualType Pointee = Argument->getType()->getPointeeType();
            return !Pointee.isNull() && Pointee->isIntegerType() && !Pointee->isCharType();
        });
    const auto *Assignment = dyn_cast<BinaryOperator>(S);
    if (!Assignment || Assignment->getOpcode() != BO_Assign || !Assignment->getType()->isIntegerType())
        return false;
    const VarDecl *Object = objectOf(Assignment->getLHS());
    const Expr *Pointer = pointerOf(Assignment->getLHS());
    const bool IsErrno = Pointer && isa<CallExpr>(Pointer->IgnoreParens());
    return !IsErrno && !(Object && Object->hasLocalStorage());
}

} // namespace

class Wrappers::Tracer {
public:
    Tracer(const Wrappers &All, const FunctionDecl *Function) : All(All), U(All.U), Function(Function) {}

    std::optional<Wrapper> run() {
        Result.Function = Function;
        const bool ReturnsOther = anyPart(Function->getBody(), [&](const Stmt *S) {
            return isa<ReturnStmt>(S) && !trace(cast<ReturnStmt>(S)->getRetValue());
        });
        if (ReturnsOther || Result.Sources.empty())
            return std::nullopt;
        Follower Uses(U, Function, &Result);
        Use Most = Use::Tests;
        for (const CallExpr *Source : Result.Sources)
            if (Source->getType()->isPointerType())
                Most = std::max(Most, Uses.value(Source));
        for (const VarDecl *Variable : Traced)
            Most = std::max(Most, Uses.variable(Variable));
        Result.Fills = std::move(Uses.Fills);
        Result.IsLate = Most == Use::Touches || anyPart(Function->getBody(), maySetExtent);
        return Most == Use::Keeps ? std::nullopt : std::optional(std::move(Result));
    }

private:
    /// Adds the calls that the value may come from. Returns false if it may be anything else but null or an
    /// argument.
    bool trace(const Expr *Value) {
        if (!Value || Value->isNullPointerConstant(U.Context, Expr::NPC_NeverValueDependent))
            return true;
        Value = Value->IgnoreParens();
        if (!Value->getType()->isPointerType())
            return false;
        if (const auto *Cast = dyn_cast<CastExpr>(Value))
            return trace(Cast->getSubExpr());
        if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
            return trace(Choice->getTrueExpr()) && trace(Choice->getFalseExpr());
        if (const auto *Binary = dyn_cast<BinaryOperator>(Value))
            return (Binary->getOpcode() == BO_Assign || Binary->isCommaOp()) && trace(Binary->getRHS());
        const auto *Call = dyn_cast<CallExpr>(Value);
        return Call ? traceCall(Call) : traceVariable(variableOf(Value));
    }

    bool traceCall(const CallExpr *Call) {
        if (llvm::is_contained({"memset", "memcpy", "assume_aligned"}, calleeName(Call)))
            return Call->getNumArgs() > 0 && trace(Call->getArg(0));
        Result.Sources.insert(Call);
        const FunctionDecl *Callee = Call->getDirectCallee();
        if (isHeapCall(Call) || All.of(Callee))
            return true;
        // Whether a function of another file is a wrapper shows in the run.
        return Callee && !Callee->getDefinition() && !Callee->getBuiltinID() &&
               !U.Context.getSourceManager().isInSystemHeader(Callee->getFirstDecl()->getLocation()) &&
               extrinsicKind(Callee) == Extrinsic::No &&
               (All.Maps.isAllocator(Callee) || Call->getType()->isVoidPointerType());
    }

    bool traceVariable(const VarDecl *Variable) {
        if (!Variable || !Variable->hasLocalStorage() || All.Maps.of(Variable))
            return false;
        if (!Traced.insert(Variable).second)
            return true;
        bool IsTraced = trace(Variable->getInit());
        forEachName(Function, Variable, [&](const Expr *Name) {
            const Stmt *User = userOf(U, Name);
            if (storedBy(User))
                IsTraced &= trace(cast<Expr>(User));
            else if (const CallExpr *Call = loadedBy(User) ? nullptr : memalignOf(U, User))
                Result.Sources.insert(Call);
        });
        return IsTraced;
    }

    const Wrappers &All;
    const Unit &U;
    const FunctionDecl *Function;
    Wrapper Result;
    std::set<const VarDecl *> Traced;
};

Wrappers::Wrappers(const Unit &U, const Mappings &Maps) : U(U), Maps(Maps) {
    for (const FunctionDecl *Function : U.Functions)
        if (Function->isExternallyVisible() || Maps.isAllocator(Function))
            enlist(Function);
}

void Wrappers::enlist(const FunctionDecl *Function) {
    const Wrapper *Found = of(Function);
    if (!Found || !Parts.try_emplace(Found->Function->getBody(), Found).second)
        return;
    for (const CallExpr *Call : llvm::concat<const CallExpr *const>(Found->Sources, Found->Fills)) {
        Parts[Call] = Found;
        enlist(Call->getDirectCallee());
    }
}

const Wrapper *Wrappers::of(const FunctionDecl *Function) const {
    Function = Function ? Function->getDefinition() : nullptr;
    if (!Function || !Function->getReturnType()->isObjectPointerType() ||
        holdsPointer(Function->getReturnType()->getPointeeType()) || !libraryName(Function).empty() ||
        extrinsicKind(Function) != Extrinsic::No)
        return nullptr;
    // A recursive call finds the entry that stands here meanwhile.
    auto [Entry, IsNew] = Known.try_emplace(Function);
    // The order is taken before all else in the body, where only `__label__` may stand.
    if (IsNew && llvm::none_of(Function->decls(), [](const Decl *D) {
            return isa<LabelDecl>(D) && cast<LabelDecl>(D)->isGnuLocal();
        }))
        Entry->second = Tracer(*this, Function).run();
    return Entry->second ? &*Entry->second : nullptr;
}

bool Wrappers::onlyReleases(const FunctionDecl *Function, const ParmVarDecl *Parameter) const {
    const Wrapper *Own = at(Function->getBody());
    Own = Own && !Own->IsLate ? Own : nullptr;
    auto releases = [](const Stmt *S) {
        return isa<CallExpr>(S) && llvm::is_contained({"free", "realloc", ""}, calleeName(cast<CallExpr>(S)));
    };
    if (!Parameter->getType()->isObjectPointerType() || !anyPart(Function->getBody(), releases))
        return false;
    Follower Uses(U, Function, Own);
    return Uses.variable(Parameter) == Use::Tests &&
           llvm::all_of(Uses.Fills, [&](const CallExpr *Fill) { return at(Fill); });
}

} // namespace hpf
