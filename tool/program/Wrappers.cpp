// Traces a function's result back to its allocations, and follows those to all their uses.
#include "program/Wrappers.h"
#include "program/Callees.h"
#include "program/LibraryTable.h"
#include "program/PointsTo.h"

using namespace clang;

namespace hpf {

namespace {

/// What a function does with a pointer, and with those that are made from it.
class Handling {
public:
    /// With `Own`, the function is that wrapper, and may return the pointer.
    Handling(const Unit &U, const FunctionDecl *Function, const Wrapper *Own)
        : U(U), Function(Function), Own(Own) {}

    bool Touches = false, Keeps = false;
    std::set<const CallExpr *> Fills;

    void follow(const CallExpr *Call) {
        if (Call->getType()->isPointerType())
            forEachUse(U, Call, [&](const PointerUse &Use) { add(Use); });
    }

    void follow(const VarDecl *Variable) {
        if (Followed.insert(Variable).second)
            forEachUse(U, Variable, [&](const PointerUse &Use) { add(Use); });
    }

private:
    void add(const PointerUse &Use) {
        const bool IsOwn = Own && U.isWithin(Use.User, Function->getBody());
        const FunctionDecl *Callee = definitionCalledBy(Use.User);
        Touches |= llvm::any_of(Use.Path, pointerOf);
        if (Use.Copy && !(Callee && (Callee->isWeak() || Callee == Function)))
            follow(Use.Copy);
        else if (Use.Kind == PointerUse::Passes)
            pass(cast<CallExpr>(Use.User), Use, IsOwn);
        else
            Keeps |= Use.Kind == PointerUse::Escapes || (Use.Kind == PointerUse::Returns && !IsOwn);
    }

    bool isInLoop(const Stmt *S) const { return S && (isLoop(S) || isInLoop(U.parentOf(S))); }

    void pass(const CallExpr *Call, const PointerUse &Use, bool IsOwn) {
        const StringRef Name = calleeName(Call);
        const bool IsBuiltin = !Name.empty() && calleeOf(Call)->getBuiltinID();
        const bool Prints = IsBuiltin && Name.contains("printf") && Use.Number > 0 &&
                            Use.Operand->getType()->isVoidPointerType();
        if (Name == "free" || Prints || (IsOwn && Own->Sources.count(Call) && Name == "realloc"))
            return;
        const bool Borrows =
            (IsBuiltin && !Name.starts_with("strto")) ||
            llvm::is_contained({"memset", "memcpy", "memmove", "explicit_bzero", "read", "pread", "fread",
                                "qsort", "madvise", "posix_madvise", "mlock"},
                               Name);
        Keeps |= !Borrows || Name.contains("atomic") || Name.starts_with("__sync");
        // A loop may run as written, where `memset` stays what it is.
        if (Name == "memset" && IsOwn && !isInLoop(Call))
            Fills.insert(Call);
        else
            Touches = true;
        follow(Call);
    }

    const Unit &U;
    const FunctionDecl *Function;
    const Wrapper *Own;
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
    const BinaryOperator *Assignment = asBinary(S, BO_Assign);
    if (!Assignment || !Assignment->getType()->isIntegerType())
        return false;
    const VarDecl *Object = objectOf(Assignment->getLHS());
    const Expr *Pointer = pointerOf(Assignment->getLHS());
    const bool IsErrno = Pointer && isa<CallExpr>(Pointer->IgnoreParens());
    return !IsErrno && !(Object && Object->hasLocalStorage());
}

} // namespace

/// Whether a function of another file is a wrapper shows in the run.
bool Wrappers::mayGiveBlock(const CallExpr *Call) const {
    const FunctionDecl *Callee = Call->getDirectCallee();
    return isHeapCall(Call) || of(Callee) ||
           (Callee && !Callee->getDefinition() && !Callee->getBuiltinID() && !isFromSystem(Callee) &&
            extrinsicKind(Callee) == Extrinsic::No &&
            (Maps.isAllocator(Callee) || Call->getType()->isVoidPointerType()));
}

/// It may also return null or an argument.
std::optional<Wrapper> Wrappers::analyze(const FunctionDecl *Function) const {
    Wrapper Result{Function, {}, {}};
    std::set<const VarDecl *> Holders;
    for (const Binding &Returned : U.bindingsOf(Function)) {
        Objects Behind = pointsTo(U, Returned.Value, Through::Locals);
        if (!Behind.Untraced.empty() || !Behind.Variables.empty() || !Behind.IsAtStart)
            return std::nullopt;
        Result.Sources.merge(Behind.Calls);
        Holders.merge(Behind.Holders);
    }
    if (Result.Sources.empty() || llvm::any_of(Holders, [&](const VarDecl *V) { return Maps.of(V); }) ||
        !llvm::all_of(Result.Sources, [&](const CallExpr *Call) { return mayGiveBlock(Call); }))
        return std::nullopt;
    Handling Uses(U, Function, &Result);
    for (const CallExpr *Source : Result.Sources)
        Uses.follow(Source);
    for (const VarDecl *Holder : Holders)
        Uses.follow(Holder);
    Result.Fills = std::move(Uses.Fills);
    Result.IsLate = Uses.Touches || anyPart(Function->getBody(), maySetExtent);
    return Uses.Keeps ? std::nullopt : std::optional(std::move(Result));
}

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
        Entry->second = analyze(Function);
    return Entry->second ? &*Entry->second : nullptr;
}

bool Wrappers::onlyReleases(const FunctionDecl *Function, const ParmVarDecl *Parameter) const {
    const Wrapper *Own = at(Function->getBody());
    Own = Own && !Own->IsLate ? Own : nullptr;
    auto releases = [](const Stmt *S) {
        return isa<CallExpr>(S) && llvm::is_contained({"free", "realloc", ""}, calleeName(S));
    };
    if (!Parameter->getType()->isObjectPointerType() || !anyPart(Function->getBody(), releases))
        return false;
    Handling Uses(U, Function, Own);
    Uses.follow(Parameter);
    return !Uses.Touches && !Uses.Keeps &&
           llvm::all_of(Uses.Fills, [&](const CallExpr *Fill) { return at(Fill); });
}

} // namespace hpf
