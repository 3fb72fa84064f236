#include "instrument/Arrays.h"
#include "instrument/Parts.h"
#include "program/LibraryTable.h"
#include "program/Symbols.h"

using namespace clang;

namespace hpf {

/// Copies for plain memory, and loops, take no orders.
static const Wrapper *wrapperAt(const Rewriter &R, const Wrappers &All, const Stmt *S) {
    return R.IsAsWritten || R.IsInLoop ? nullptr : All.at(S);
}

static std::string addressOf(const Unit &U, const FunctionDecl *Function) {
    return stringLiteral(symbolOf(U, Function));
}

static bool placesOrder(const Rewriter &R, const CallExpr *Call) {
    return R.P.Sites.at(Call) && !isHeapCall(Call);
}

static bool passesOrder(const Rewriter &R, const Wrappers &All, const CallExpr *Call) {
    const Wrapper *Around = wrapperAt(R, All, Call);
    return Around && Around->Sources.count(Call) && !isHeapCall(Call);
}

/// Whether the call is made while an order lies out for another.
static bool comesBetween(const Rewriter &R, const Wrappers &All, const CallExpr *Call) {
    if (const FunctionDecl *Callee = Call->getDirectCallee(); Callee && isFromSystem(Callee))
        return false;
    for (const Stmt *S = R.U.parentOf(Call); S; S = R.U.parentOf(S))
        if (const auto *Outer = dyn_cast<CallExpr>(S);
            Outer && (placesOrder(R, Outer) || passesOrder(R, All, Outer)))
            return true;
    return false;
}

static std::optional<std::string> emitCall(Rewriter &R, const Wrappers &All, const CallExpr *Call,
                                           llvm::function_ref<std::string()> Usual) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (placesOrder(R, Call)) {
        const Allocation &Site = *R.P.Sites.at(Call);
        return format("HPF_ORDER({0}, {1}, {2}, {3})", addressOf(R.U, Callee), mappingAt(R, Call, Site),
                      Site.Row ? rowAt(R, Site) : "0, 0", Usual());
    }
    if (passesOrder(R, All, Call))
        return format("HPF_PASS_ORDER(hpf_ordered, {0}, {1})", addressOf(R.U, Callee), Usual());
    if (!wrapperAt(R, All, Call) || R.P.Sites.at(Call) || !(isHeapCall(Call) || R.Processes))
        return std::nullopt;
    const std::string Name = libraryName(Callee) == "memalign" ? "aligned_alloc" : libraryName(Callee).str();
    return isHeapCall(Call) ? R.callOf(Call, "hpf_order_" + Name, {"hpf_ordered"})
                            : R.callOf(Call, "hpf_" + Name);
}

/// The named deallocator of another file whose first pointer argument this is, or null.
static const FunctionDecl *deallocatorOf(const Rewriter &R, const Expr *E) {
    const auto *Call = dyn_cast_or_null<CallExpr>(R.U.parentOf(E));
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!R.P.Maps.isDeallocator(Callee) || libraryName(Callee).empty() || libraryName(Callee) == "free")
        return nullptr;
    auto First = llvm::find_if(
        Call->arguments(), [](const Expr *Argument) { return Argument->getType()->isObjectPointerType(); });
    return First != Call->arg_end() && *First == E ? Callee : nullptr;
}

std::optional<std::string> emitInOrder(Rewriter &R, const Wrappers &All, const Expr *E,
                                       llvm::function_ref<std::string()> Usual) {
    const auto *Call = dyn_cast<CallExpr>(E);
    std::optional<std::string> Text = Call ? emitCall(R, All, Call, Usual) : std::nullopt;
    if (Call && comesBetween(R, All, Call))
        Text = "HPF_WITHOUT_ORDER(" + (Text ? *Text : Usual()) + ")";
    if (const FunctionDecl *Callee = deallocatorOf(R, E))
        Text = format("hpf_disown((hpf_function){0}, {1})", Callee->getName(), Text ? *Text : Usual());
    return Text;
}

void takeOrder(const Rewriter &R, const Wrappers &All, const Stmt *S, Replacements &Edits) {
    if (const Wrapper *Own = isa<CompoundStmt>(S) ? wrapperAt(R, All, S) : nullptr) {
        const unsigned Brace = R.U.Log.position(S->getBeginLoc());
        Edits.push_back(
            {{Brace, Brace + 1},
             format("{{ HPF_TAKE_ORDER({0}, {1});", addressOf(R.U, Own->Function), int{Own->IsLate})});
    }
}

} // namespace hpf
