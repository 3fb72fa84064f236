// Gives each mapping to the calls on the routes to its pointer, and finds where its array is complete.
#include "program/Allocations.h"
#include "program/Operands.h"

using namespace clang;

namespace hpf {

Allocations::Allocations(const Unit &U, const Mappings &Maps) : U(U), Maps(Maps), Ways(U, Maps) {
    for (const FunctionDecl *Function : U.Functions) {
        for (const Route *Along : Ways.toMappings(Function)) {
            for (const Source &From : Along->Sources)
                place(*Along, From);
            placeCompletions(*Along);
        }
    }
    for (const FunctionDecl *Function : U.Functions) {
        for (unsigned Outlet = 0;
             Function->isExternallyVisible() && !Function->isMain() && Outlet <= Function->getNumParams();
             ++Outlet) {
            const QualType Type =
                Outlet > 0 ? Function->getParamDecl(Outlet - 1)->getType() : Function->getReturnType();
            const unsigned Tables = tableDepth(Type);
            if (Type->isObjectPointerType() && (Outlet == 0 || Tables > 0) &&
                !holdsPointer(subscripted(Type, Tables + 1)))
                if (const Route *Own = Ways.toOutlet(Function, Outlet))
                    enlist(*Own);
        }
    }
    for (const Mapping &M : Maps.all()) {
        if (M.Form == Mapping::Template && M.Layout && !isReady(M, M.Shape.D->Tokens.Begin))
            Pending.insert(&M);
        if (M.Form == Mapping::Array && M.Layout && M.Layout.D->Block &&
            !isReady(M, U.Log.position(M.Decl->getLocation())))
            Pending.insert(&M);
    }
}

template <class Table, class Key> static auto entryOf(const Table &All, Key Wanted) {
    const auto Found = All.find(Wanted);
    using Items = decltype(ArrayRef(Found->second));
    return Found == All.end() ? Items() : Items(Found->second);
}

ArrayRef<Order> Allocations::ordersAt(const CallExpr *Call) const { return entryOf(Orders, Call); }

bool Allocations::placesOrder(const CallExpr *Call) const {
    return llvm::any_of(ordersAt(Call), std::mem_fn(&Order::mapping));
}

ArrayRef<const Route *> Allocations::outletsOf(const FunctionDecl *Function) const {
    return entryOf(Outlets, Function);
}

ArrayRef<const Route *> Allocations::completedBy(const Stmt *S) const { return entryOf(Completions, S); }

bool Allocations::returnsFreshMemory(const FunctionDecl *Function) const {
    return llvm::any_of(outletsOf(Function),
                        [&](const Route *Own) { return Own->End.Decl == Function && Own->IsFresh; });
}

bool Allocations::onlyReleases(const FunctionDecl *Function, unsigned Parameter) const {
    auto releases = [](const Stmt *S) {
        return isa<CallExpr>(S) && llvm::is_contained({"free", "realloc", ""}, calleeName(S));
    };
    const Route *Own =
        anyPart(Function->getBody(), releases) ? Ways.toOutlet(Function, Parameter + 1) : nullptr;
    if (!Own || !Own->Touches.empty() || !Own->Fills.empty())
        return false;
    // A function around `realloc` returns the block.
    return Own->Keeps.empty() || llvm::any_of(outletsOf(Function), [&](const Route *Result) {
               return Result->End.Decl == Function && Result->Keeps.empty() && Result->Touches.empty() &&
                      llvm::all_of(Own->Keeps, [&](const Expr *Kept) {
                          return calleeName(Kept) == "realloc" ||
                                 llvm::any_of(Result->Starts, [&](const Route::Start &From) {
                                     return From.Number == Parameter;
                                 });
                      });
           });
}

bool Allocations::isVisible(Clause C, unsigned Position) const {
    if (!C || C.D->Tokens.Begin < Position)
        return true;
    if (C.aligns() ||
        (C.D->Target &&
         Maps.named(*C.D, C.D->Target->Id.Text, Mapping::Processors)->Shape.D->Tokens.Begin > Position))
        return false;
    auto comesLater = [&](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        return Name && U.Log.position(Name->getDecl()->getEndLoc()) >= Position;
    };
    return llvm::none_of(C.E->Dims, [&](const Dimension &Dim) {
        return (Dim.Value && anyPart(Dim.Value->Value, comesLater)) ||
               (Dim.High && anyPart(Dim.High->Value, comesLater));
    });
}

bool Allocations::isReady(const Mapping &M, unsigned Position) const {
    return isVisible(M.Layout, Position) && isVisible(M.Shadow, Position) &&
           (M.Form == Mapping::Template || isVisible(M.Shape, Position));
}

static bool isInScope(const Unit &U, const Mapping &M, const Stmt *At) {
    return !M.Layout.D->Block || U.isWithin(At, M.Layout.D->Block);
}

/// A directive's expressions are copied to the allocation, where they must mean the same.
static void checkNames(const Unit &U, const RouteEnd &End, const CallExpr *Call) {
    const Mapping &M = *End.Map;
    if (End.Member && End.Member->getBase()->HasSideEffects(U.Context))
        U.Report.error(End.Member->getSourceRange(),
                       "the struct that takes a mapped allocation must be named without side effects");
    if (namesSiblings(M) && !End.Member)
        U.Report.error(Call->getSourceRange(),
                       "the mapping of " + quoted(M.Name) +
                           " names other members, so allocate it after the struct's initializer");
    if (const DeclRefExpr *Name = hiddenName(U, M, Call))
        U.Report.error(Call->getSourceRange(), "the mapping of " + quoted(M.Name) + " names " +
                                                   U.quote(Name) + ", which another variable hides here");
}

void Allocations::place(const Route &Along, const Source &From) {
    const Mapping &M = *Along.End.Map;
    const CallExpr *Call = From.Call;
    const int Tables = static_cast<int>(M.Tables);
    const bool IsHeap = isHeapCall(Call);
    const unsigned Position = U.Log.position(Call->getBeginLoc());
    const bool ComesEarly = M.Layout.D->Block && Position < M.Last->Tokens.Begin;
    const bool IsReady = !M.Layout.D->Block || isReady(M, Position);
    const Stmt *Sibling = lateSibling(U, Along.End, Call);
    Order New{&Along, &From};
    New.IsPlain = IsHeap && From.IsDirect && Tables == 0 && !Sibling && (IsReady || !From.HasOffset);
    if (!New.IsPlain && (IsHeap ? From.blockDepth() : From.Depth) + From.Levels > Tables)
        return;
    if (From.IsDirect) {
        if (IsReady)
            checkNames(U, Along.End, Call);
        New.IsPending = !IsReady || Sibling || (!IsHeap && maySetOperands(M, Call));
        New.Completes = !IsHeap && !From.IsShared && IsReady && !Sibling;
    } else {
        New.IsPending = ComesEarly || isa<FieldDecl>(M.Decl) || !isInScope(U, M, Call) ||
                        hiddenName(U, M, Call) || operandsChangeAfter(U, M, Call) ||
                        (!IsHeap && maySetOperands(M, Call));
    }
    if (New.IsPlain && New.IsPending)
        Pending.insert(&M);
    if (!New.IsPlain && ComesEarly)
        OrderedEarly.insert(&M);
    if (Sibling && !llvm::is_contained(Completions[Sibling], &Along))
        Completions[Sibling].push_back(&Along);
    Orders[Call].push_back(New);
    reach(Along, From, M, 0, true);
}

/// The route's end lies `Base` tables below the mapped pointer. Flow is told only where the function has a
/// use for that, since it would take the function's other callers to get mapped arrays too.
void Allocations::reach(const Route &Along, const Source &From, const Mapping &M, int Base, bool IsSeen) {
    const int Depth = Base + From.Depth, Tables = static_cast<int>(M.Tables);
    if (Depth + (From.Outlet > 0) > Tables)
        return;
    if (IsSeen || !Along.Touches.empty() || !Along.Keeps.empty())
        Seeds.push_back(
            {From.Outlet > 0 ? From.argument() : From.Call, static_cast<unsigned>(Tables - Depth), &M});
    if (isHeapCall(From.Call) ? Base + From.blockDepth() == Tables
                              : isInOtherFile(From.Call->getDirectCallee()))
        Allocated.insert(&M);
    const Route *Inner = Ways.toOutlet(From.Call->getDirectCallee(), From.Outlet);
    if (!Inner || !Reached.emplace(Inner, &M, Depth).second)
        return;
    enlist(*Inner);
    for (const Source &Each : Inner->Sources)
        reach(*Inner, Each, M, Depth, false);
}

void Allocations::enlist(const Route &Outlet) {
    if (Outlet.Sources.empty() || llvm::is_contained(outletsOf(Outlet.Function), &Outlet))
        return;
    Outlets[Outlet.Function].push_back(&Outlet);
    Fills.insert(Outlet.Fills.begin(), Outlet.Fills.end());
    for (const Source &From : Outlet.Sources) {
        Orders[From.Call].push_back({&Outlet, &From});
        if (const Route *Inner = Ways.toOutlet(From.Call->getDirectCallee(), From.Outlet))
            enlist(*Inner);
    }
}

/// The outermost loop around a link that allocates nothing, or else the link. Null if the end cannot be named
/// after that.
static const Stmt *lastRepetition(const Unit &U, const Route &Along, const Stmt *At) {
    for (const Stmt *Loop : loopsAround(U, At)) {
        if (llvm::any_of(Along.Sources, [&](const Source &From) { return U.isWithin(From.Call, Loop); }))
            break;
        auto isLost = [&](const VarDecl *V) {
            return U.isDeclaredWithin(V, Loop) || (Along.End.Member && changes(Loop, V));
        };
        if (Along.End.Member ? anyVariable(Along.End.Member->getBase(), isLost)
                             : isLost(cast<VarDecl>(Along.End.Decl)))
            return nullptr;
        At = Loop;
    }
    return isa<DeclStmt>(At) && !isa<CompoundStmt>(U.parentOf(At)) ? nullptr : At;
}

/// After the last link in each block that brings in a pointer, or points into the middle of a block.
void Allocations::placeCompletions(const Route &Along) {
    const Mapping &M = *Along.End.Map;
    if (isa<FieldDecl>(M.Decl) && (!Along.End.Member || Along.End.Member->HasSideEffects(U.Context)))
        return;
    const bool IsIndirect = llvm::any_of(Along.Sources, [](const Source &From) { return !From.IsDirect; });
    bool IsNamed =
        llvm::any_of(Along.Sources, [](const Source &From) { return From.IsDirect && From.Depth <= 0; });
    llvm::MapVector<const Stmt *, const Stmt *> LastIn;
    for (const Link &Each : Along.Links) {
        IsNamed |= Each.IsDirect;
        const bool Counts = IsNamed && (IsIndirect || Each.HasOffset) && (Each.IsDirect || !Along.End.Member);
        const Stmt *After = Counts ? lastRepetition(U, Along, Each.At) : nullptr;
        if (!After || !isInScope(U, M, After) || hiddenName(U, M, After) || lateSibling(U, Along.End, After))
            continue;
        if (M.Layout.D->Block && U.Log.position(After->getBeginLoc()) < M.Last->Tokens.Begin)
            OrderedEarly.insert(&M);
        else
            LastIn[U.userOf<Expr>(After)] = After;
    }
    for (const auto &[Block, After] : LastIn)
        Completions[After].push_back(&Along);
}

} // namespace hpf
