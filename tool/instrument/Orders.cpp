// Prints orders where they are placed, passed on, taken and filled.
#include "emit/Tables.h"
#include "instrument/Arrays.h"
#include "instrument/Parts.h"
#include "program/LibraryTable.h"
#include "program/Symbols.h"

using namespace clang;

namespace hpf {

static std::string nameOf(const Unit &U, const FunctionDecl *Function) {
    return stringLiteral(symbolOf(U, Function));
}

/// Whether the code knows that these pointers may lead to mapped arrays.
static bool areExpected(const Rewriter &R, ArrayRef<const Expr *> Pointers) {
    return !R.Processes || llvm::all_of(Pointers, [&](const Expr *E) {
        return tableDepth(E->getType()) > 0 ? R.P.Pointers.rowHint(E).Mapped : R.P.Pointers.pointsToMapped(E);
    });
}

/// Copies for plain memory, and loops, take no orders. Nor does a function that may keep a pointer where its
/// file expects no mapped array.
static bool takesOrders(const Rewriter &R, const Route &Outlet) {
    return !R.IsAsWritten && !R.IsInLoop && areExpected(R, Outlet.Keeps);
}

static std::vector<Order> ordersAt(const Rewriter &R, const CallExpr *Call) {
    std::vector<Order> Held;
    llvm::copy_if(R.P.Sites.ordersAt(Call), std::back_inserter(Held),
                  [&](const Order &Each) { return Each.mapping() || takesOrders(R, *Each.Along); });
    return Held;
}

static bool passesOn(ArrayRef<Order> Orders) { return !llvm::all_of(Orders, std::mem_fn(&Order::mapping)); }

static std::string endText(Rewriter &R, const RouteEnd &End) {
    return End.Member ? R.text(End.Member) : End.Map->Name;
}

/// The loops that repeat the call for one first table.
static std::vector<const Stmt *> repetitionsOf(const Unit &U, const Order &Of) {
    std::vector<const Stmt *> Loops = loopsAround(U, Of.From->Call);
    llvm::erase_if(Loops, [&](const Stmt *Loop) {
        const auto *Variable = dyn_cast<VarDecl>(Of.Along->End.Decl);
        return (Variable && U.isDeclaredWithin(Variable, Loop)) ||
               llvm::any_of(Of.Along->Sources, [&](const Source &First) {
                   return First.blockDepth() == 0 && (First.Outlet == 0 || First.Taker) &&
                          U.isWithin(First.Call, Loop);
               });
    });
    return Loops;
}

static bool mayVary(const Unit &U, const Order &Of) {
    const std::vector<const Stmt *> Loops = repetitionsOf(U, Of);
    return !Loops.empty() && llvm::any_of(Of.From->Call->arguments(), [&](const Expr *Argument) {
        return Argument->getType()->isIntegerType() && anyVariable(Argument, [&](const VarDecl *V) {
                   return changes(Loops.back(), V) || U.isDeclaredWithin(V, Loops.back());
               });
    });
}

static std::string orderText(Rewriter &R, const Order &Of) {
    const Source &From = *Of.From;
    const RouteEnd &End = Of.Along->End;
    const bool IsHeap = isHeapCall(From.Call);

    std::vector<std::string> Flags;
    if (From.IsShared)
        Flags.emplace_back("HPF_SHARED_BLOCK");
    if (mayVary(R.U, Of))
        Flags.emplace_back("HPF_VARYING");
    if (!areExpected(R, Of.Along->Touches))
        Flags.emplace_back("HPF_UNAWARE");
    Fields F;
    if (End.Map)
        F.set("how", Of.IsPending ? pendingText(R.U, *End.Map) : mappingAt(R, End, From.Call));
    F.set("from", std::to_string(End.outlet()))
        .set("to", std::to_string(IsHeap ? 0 : From.Outlet))
        .set("depth", std::to_string(IsHeap ? From.blockDepth() : From.Depth))
        .set("span", std::to_string(From.IsShared ? static_cast<int>(repetitionsOf(R.U, Of).size())
                                                  : From.blockDepth()))
        .set("levels", std::to_string(From.Levels))
        .set("flags", Flags.empty() ? "0" : llvm::join(Flags, " | "));
    const bool IsEntry =
        From.Taker && !variableOrMemberOf(From.Taker) && !From.Taker->HasSideEffects(R.U.Context);
    const bool HasRoot = End.Map && From.IsDirect &&
                         (From.blockDepth() > 0 || (From.Outlet > 0 && !From.Taker)) &&
                         (End.Member || isa<VarDecl>(End.Decl));
    if (HasRoot)
        F.set("root", endText(R, End));
    if (IsEntry)
        F.set("slot", "&" + grouped(R.text(From.Taker)));
    return braced({F.text() == "0" ? ".hpf_depth = 0" : F.text()});
}

/// The arguments of hpf_order_place and hpf_order_choose.
static std::string ordersText(Rewriter &R, ArrayRef<Order> Orders) {
    std::vector<std::string> Texts;
    for (const Order &Each : Orders)
        Texts.push_back(orderText(R, Each));
    return format("{0}, HPF_ORDERS({1}, {2})", passesOn(Orders) ? "&hpf_ordered" : "0", Texts.size(),
                  llvm::join(Texts, ", "));
}

static std::string emitHeapCall(Rewriter &R, const CallExpr *Call, ArrayRef<Order> Orders) {
    const StringRef Library = calleeName(Call);
    const std::string Name = Library == "memalign" ? "aligned_alloc" : Library.str();
    const auto *Plain = llvm::find_if(Orders, [](const Order &Each) { return Each.IsPlain; });
    if (Plain == Orders.end())
        return R.callOf(Call, "hpf_order_" + Name, {"hpf_order_choose(" + ordersText(R, Orders) + ")"});
    return R.callOf(Call, Name == "realloc" ? "hpf_realloc_as" : "hpf_" + Name,
                    {mappingAt(R, Plain->Along->End, Call, Plain->IsPending)});
}

static std::string followedBy(const Unit &U, const Expr *E, const std::string &Text,
                              ArrayRef<std::string> Calls, bool NeedsValue) {
    if (Calls.empty())
        return Text;
    const std::string All = llvm::join(Calls, ", ");
    return !NeedsValue && (E->getType()->isVoidType() || U.isDiscarded(E))
               ? format("((void)({0}), {1})", Text, All)
               : format("HPF_THEN(({0}), {1})", All, Text);
}

static std::string emitHelperCall(Rewriter &R, const CallExpr *Call, ArrayRef<Order> Orders,
                                  const std::string &Usual) {
    std::vector<std::string> Completions;
    bool NeedsValue = false;
    for (const Order &Each : Orders) {
        const Source &From = *Each.From;
        if (!Each.Completes)
            continue;
        NeedsValue |= From.Outlet == 0;
        Completions.push_back(
            format("hpf_complete({0}, {1}, {2})", mappingAt(R, Each.Along->End, Call),
                   From.Outlet == 0 ? "hpf_got" : R.text(From.Taker ? From.Taker : From.argument()),
                   From.blockDepth()));
    }
    return followedBy(R.U, Call,
                      format("HPF_ORDER({0}, {1}, {2})", nameOf(R.U, Call->getDirectCallee()),
                             ordersText(R, Orders), Usual),
                      Completions, NeedsValue);
}

/// Whether the call is made while orders lie out for another.
static bool comesBetween(const Rewriter &R, const CallExpr *Call) {
    if (const FunctionDecl *Callee = Call->getDirectCallee(); Callee && isFromSystem(Callee))
        return false;
    for (const Stmt *S = R.U.parentOf(Call); S; S = R.U.parentOf(S))
        if (const auto *Outer = dyn_cast<CallExpr>(S);
            Outer && !isHeapCall(Outer) && !ordersAt(R, Outer).empty())
            return true;
    return false;
}

static std::optional<std::string> emitCall(Rewriter &R, const CallExpr *Call,
                                           llvm::function_ref<std::string()> Usual) {
    const std::vector<Order> Orders = ordersAt(R, Call);
    if (!Orders.empty())
        return isHeapCall(Call) ? emitHeapCall(R, Call, Orders) : emitHelperCall(R, Call, Orders, Usual());
    if (R.Processes && !R.IsAsWritten && !R.IsInLoop && R.P.Sites.fills(Call))
        return R.callOf(Call, "hpf_memset");
    return comesBetween(R, Call) ? std::optional("HPF_ORDER(0, 0, HPF_NO_ORDERS, " + Usual() + ")")
                                 : std::nullopt;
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

std::optional<std::string> emitInOrder(Rewriter &R, const Expr *E, llvm::function_ref<std::string()> Usual) {
    std::optional<std::string> Text = isa<CallExpr>(E) ? emitCall(R, cast<CallExpr>(E), Usual) : std::nullopt;
    if (const FunctionDecl *Callee = deallocatorOf(R, E))
        Text = format("hpf_disown((hpf_function){0}, {1})", Callee->getName(), Text ? *Text : Usual());
    return Text;
}

void takeOrder(const Rewriter &R, const Stmt *S, Replacements &Edits) {
    const FunctionDecl *Function = isa<CompoundStmt>(S) && !R.U.parentOf(S) ? R.U.functionAround(S) : nullptr;
    bool Takes = false, IsUnaware = false;
    for (const Route *Outlet : R.P.Sites.outletsOf(Function)) {
        Takes |= takesOrders(R, *Outlet);
        IsUnaware |= !areExpected(R, Outlet->Touches);
    }
    const unsigned Brace = Takes ? R.U.Log.position(S->getBeginLoc()) : 0;
    if (Takes)
        Edits.push_back(
            {{Brace, Brace + 1},
             format("{{ HPF_TAKE_ORDERS{0}({1});", IsUnaware ? "_UNAWARE" : "", nameOf(R.U, Function))});
}

std::optional<std::string> withCompletions(Rewriter &R, const Stmt *S, std::optional<std::string> New) {
    std::vector<std::string> Calls;
    for (const Route *Along :
         R.IsAsWritten || R.IsInLoop ? ArrayRef<const Route *>() : R.P.Sites.completedBy(S))
        Calls.push_back(
            format("hpf_complete({0}, {1}, 0)", mappingAt(R, Along->End, S), endText(R, Along->End)));
    if (Calls.empty())
        return New;
    const std::string Text = New ? *New : R.withParts(S), All = llvm::join(Calls, ", ");
    if (const auto *E = dyn_cast<Expr>(S))
        return followedBy(R.U, E, Text, Calls, false);
    if (isa<DeclStmt>(S))
        return format("{0} HPF_DO({1}, {2});", Text, R.U.Log.position(S->getBeginLoc()), All);
    return format(isa<CompoundStmt>(R.U.parentOf(S)) ? "{0} {1};" : "{{ {0} {1}; }", Text, All);
}

} // namespace hpf
