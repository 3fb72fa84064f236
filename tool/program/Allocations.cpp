// Gives each mapping to the calls on the routes to its pointer, and finds where its array is complete.
#include "program/Allocations.h"
#include "program/Operands.h"

using namespace clang;

namespace hpf {

Allocations::Allocations(const Unit &U, const Mappings &Maps) : U(U), Maps(Maps), Ways(U, Maps) {
    for (const FunctionDecl *Function : U.Functions) {
        // Where nothing is allocated, a pointer into an array is only a view of it.
        const std::vector<const Route *> Own = Ways.toMappings(Function);
        if (llvm::all_of(Own, [](const Route *Along) { return Along->Sources.empty(); }))
            continue;
        for (const Route *Along : Own) {
            for (const Source &From : Along->Sources)
                place(*Along, From);
            placeCompletions(*Along);
        }
    }
    for (const FunctionDecl *Function : U.Functions)
        if (Function->isExternallyVisible() && !Function->isMain())
            for (unsigned Outlet = 0; Outlet <= Function->getNumParams(); ++Outlet)
                offer(Function, Outlet);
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
    const auto Known = llvm::find_if(Demands, [&](const Demand &Each) { return Each.Map == &M; });
    reach(Known != Demands.end() ? *Known : Demands.emplace_back(Demand{&M, nullptr, M.Tables}), Along, From,
          0);
}

/// To other files. An untyped pointer may stand for further tables.
void Allocations::offer(const FunctionDecl *Function, unsigned Outlet) {
    constexpr unsigned MostUntyped = 3;
    const QualType Type =
        Outlet > 0 ? Function->getParamDecl(Outlet - 1)->getType() : Function->getReturnType();
    const unsigned Least = tableDepth(Type);
    const QualType Element = subscripted(Type, Least + 1);
    const bool MayDeliver =
        Type->isObjectPointerType() && (Outlet == 0 || Least > 0) && !holdsPointer(Element);
    const Route *Own = MayDeliver ? Ways.toOutlet(Function, Outlet) : nullptr;
    if (!Own || Own->Sources.empty())
        return;
    enlist(*Own);
    for (unsigned Tables = Least;
         Tables <= std::min(Least + (Element->isVoidType() ? MostUntyped : 0), MaxRank); ++Tables) {
        Demand &Wanted = Demands.emplace_back(Demand{nullptr, Own, Tables});
        for (const Source &From : Own->Sources)
            reach(Wanted, *Own, From, 0);
        if (Wanted.Pointers.empty() && Wanted.Relays.empty())
            Demands.pop_back();
    }
}

/// The route's end lies `Base` tables below the demand's. Flow is told only where a function has a use for
/// that, since it would take the function's other callers to get mapped arrays too.
void Allocations::reach(Demand &Wanted, const Route &Along, const Source &From, int Base) {
    const FunctionDecl *Callee = From.Call->getDirectCallee();
    const bool IsHeap = isHeapCall(From.Call);
    const int Depth = Base + From.Depth, Tables = static_cast<int>(Wanted.Tables);
    const int Deepest = Base + (IsHeap ? From.blockDepth() : From.Depth) + From.Levels;
    if (Depth + (From.Outlet > 0) > Tables || (!Along.End.Map && Deepest > Tables))
        return;
    if (Along.End.Map || !Along.Touches.empty() || !Along.Keeps.empty())
        Wanted.Pointers.emplace_back(From.Outlet > 0 ? From.argument() : From.Call, Tables - Depth);
    if (!IsHeap && isInOtherFile(Callee))
        Wanted.Relays.emplace_back(&From, Tables - Depth);
    if (IsHeap ? Base + From.blockDepth() == Tables : isInOtherFile(Callee))
        Allocated.insert(Wanted.Map);
    const Route *Inner = Ways.toOutlet(Callee, From.Outlet);
    if (!Inner || !Wanted.Reached.emplace(Inner, Depth).second)
        return;
    enlist(*Inner);
    for (const Source &Each : Inner->Sources)
        reach(Wanted, *Inner, Each, Depth);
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
