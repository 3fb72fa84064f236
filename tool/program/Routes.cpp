// Traces a pointer backwards to its allocations, and the entries of its tables to theirs.
#include "program/Routes.h"
#include "program/Callees.h"
#include "program/LibraryTable.h"
#include "program/PointsTo.h"

using namespace clang;

namespace hpf {

bool isInOtherFile(const FunctionDecl *Function) {
    return Function && !Function->getDefinition() && !Function->getBuiltinID() && !isFromSystem(Function) &&
           !libraryName(Function).starts_with("hpf_") && extrinsicKind(Function) == Extrinsic::No;
}

std::vector<const Stmt *> loopsAround(const Unit &U, const Stmt *S) {
    std::vector<const Stmt *> Loops;
    for (const Stmt *Inner = S; (S = U.parentOf(Inner)); Inner = S)
        if (isLoop(S) && !(isa<ForStmt>(S) && cast<ForStmt>(S)->getInit() == Inner))
            Loops.push_back(S);
    return Loops;
}

namespace {

/// `a` for `a[i]` and `*a`.
const Expr *tableOf(const Expr *E) {
    return isa<ArraySubscriptExpr>(E) || operandOf(E, UO_Deref) ? pointerOf(E) : nullptr;
}

/// Visits what a pointer is made from, and says whether an offset is added.
void forEachLeaf(const Expr *E, bool HasOffset, llvm::function_ref<void(const Expr *, bool)> Visit) {
    E = E->IgnoreParens();
    const auto *Cast = dyn_cast<CastExpr>(E);
    const Expr *Object = E->getType()->isArrayType() ? E : operandOf(E, UO_AddrOf);
    if (Cast && !Cast->getSubExpr()->getType()->isIntegerType()) {
        forEachLeaf(Cast->getSubExpr(), HasOffset, Visit);
    } else if (const Expr *Table = Object ? tableOf(Object->IgnoreParens()) : nullptr) {
        forEachLeaf(Table, true, Visit);
    } else if (const BinaryOperator *Last = asBinary(E, BO_Assign, BO_Comma)) {
        forEachLeaf(Last->getRHS(), HasOffset, Visit);
    } else if (const BinaryOperator *Sum = asBinary(E, BO_Add, BO_Sub)) {
        forEachLeaf(Sum->getLHS()->getType()->isPointerType() ? Sum->getLHS() : Sum->getRHS(), true, Visit);
    } else if (storedBy(E)) {
        forEachLeaf(storedBy(E), true, Visit);
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
        forEachLeaf(Choice->getTrueExpr(), HasOffset, Visit);
        forEachLeaf(Choice->getFalseExpr(), HasOffset, Visit);
    } else if (llvm::is_contained({"memset", "memcpy", "assume_aligned"}, calleeName(E)) &&
               cast<CallExpr>(E)->getNumArgs() > 0) {
        forEachLeaf(cast<CallExpr>(E)->getArg(0), HasOffset, Visit);
    } else {
        Visit(E, HasOffset);
    }
}

/// The levels of pointers in what a pointer of this type points to. No table has as many as a struct may.
int levelsBehind(QualType Type) {
    const unsigned Depth = tableDepth(Type);
    return static_cast<int>(holdsPointer(subscripted(Type, Depth + 1)) ? MaxRank : Depth);
}

class Tracer {
public:
    Tracer(const Routes &All, Route &Own)
        : All(All), U(All.U), Own(Own), End(Own.End), Steps(All.stepsOf(Own.Function)) {}

    void run() {
        // Each round finds the sources and the links anew, from more holders.
        for (size_t Before = SIZE_MAX;
             std::exchange(Before, Holders.size() + Aliases.size()) != Holders.size() + Aliases.size();) {
            Own.Sources.clear();
            Own.Links.clear();
            Own.Starts.clear();
            for (const Binding &Store : Steps.Stores)
                if (Store.Value)
                    store(Store);
            for (const CallExpr *Call : Steps.Calls)
                arguments(Call, false);
        }
        if (hasOnlyFirstTable())
            for (const CallExpr *Call : Steps.Calls)
                if (hasOnlyFirstTable() && isInOtherFile(Call->getDirectCallee()))
                    arguments(Call, true);
        for (Source &Each : Own.Sources) {
            Each.IsShared |= (Each.Outlet == 0 || Each.blockDepth() > Each.Depth) &&
                             isShared(Each.blockDepth(), Each.Call);
            Each.Levels = Each.Outlet > 0 && !isHeapCall(Each.Call) ? 1 + levelsAt(Each.Depth + 1)
                                                                    : levelsAt(Each.blockDepth());
        }
        for (Route::Start &Each : Own.Starts)
            Each.IsShared = isShared(Each.Depth, nullptr);
        if (!End.Map)
            findHandling(All, Own, [&](const Expr *E) { return placeOf(E, true).Depth; });
    }

private:
    struct Place {
        std::optional<int> Depth;
        bool IsDirect = false;
    };

    bool isEnd(const Expr *E) const {
        const ValueDecl *Named = variableOrMemberOf(E);
        return Named && declaresSameEntity(Named, End.Decl) &&
               (isa<VarDecl>(Named) || (End.Member && sameExpression(E, End.Member)));
    }

    Place placeOfName(const ValueDecl *Named, bool WithAliases) const {
        if (const auto Held = Holders.find(Named); Held != Holders.end())
            return {Held->second};
        const auto Alias = Aliases.find(Named);
        return WithAliases && Alias != Aliases.end() ? Place{Alias->second} : Place();
    }

    Place placeOfLeaf(const Expr *Leaf, bool WithAliases) const {
        if (isEnd(Leaf))
            return {0, true};
        if (const ValueDecl *Named = variableOrMemberOf(Leaf))
            return placeOfName(Named, WithAliases);
        if (const auto Given = Results.find(Leaf); Given != Results.end())
            return {Given->second};
        const Expr *Object = operandOf(Leaf, UO_AddrOf);
        Place Inner = Object          ? placeOfLeaf(Object->IgnoreParens(), WithAliases)
                      : tableOf(Leaf) ? placeOf(tableOf(Leaf), true)
                                      : Place();
        if (Inner.Depth)
            *Inner.Depth += Object ? -1 : 1;
        return Inner;
    }

    Place placeOf(const Expr *E, bool WithAliases) const {
        Place Found;
        forEachLeaf(E, false, [&](const Expr *Leaf, bool) {
            Found = Found.Depth ? Found : placeOfLeaf(Leaf, WithAliases);
        });
        return Found;
    }

    int deepest() const { return End.Map ? static_cast<int>(End.Map->Tables) : static_cast<int>(MaxRank); }

    void store(const Binding &Store) {
        const Expr *Target = storedBy(Store.At) ? storedBy(Store.At)->IgnoreParens() : nullptr;
        const bool IsEnd = !Target && !End.Member && declaresSameEntity(Store.To, End.Decl);
        const Place To = Target  ? placeOfLeaf(Target, false)
                         : IsEnd ? Place{0, true}
                                 : placeOfName(Store.To, false);
        const auto *Variable = dyn_cast_or_null<VarDecl>(Store.To);
        if (const auto *List = dyn_cast<InitListExpr>(Store.Value); List && List->getType()->isArrayType()) {
            for (const Expr *Entry : To.Depth && *To.Depth < deepest() ? List->inits() : ArrayRef<Expr *>())
                take(Entry, {Store.At, *To.Depth + 1, To.IsDirect, false}, nullptr);
        } else if (To.Depth && *To.Depth <= deepest()) {
            // What is assigned to a parameter itself does not reach the caller.
            if (End.Map || !isa<ParmVarDecl>(End.Decl) || *To.Depth > 0)
                take(Store.Value, {Store.At, *To.Depth, To.IsDirect, false}, Target);
        } else if (Variable && Variable->hasLocalStorage() && Variable->getType()->isPointerType() &&
                   !All.Maps.of(Variable)) {
            if (const std::optional<int> Depth = placeOf(Store.Value, true).Depth)
                Aliases.try_emplace(Variable, *Depth);
        }
    }

    /// The value comes to lie at the link's depth.
    void take(const Expr *Value, Link To, const Expr *Taker) {
        forEachLeaf(Value, To.HasOffset, [&](const Expr *Leaf, bool HasOffset) {
            if (const auto *Call = dyn_cast<CallExpr>(Leaf))
                return result(Call, {To.At, To.Depth, To.IsDirect, HasOffset}, Taker);
            if (isa<ImplicitValueInitExpr>(Leaf) || U.isNull(Leaf) || (isEnd(Leaf) && To.Depth == 0))
                return;
            if (hold(Leaf, To.Depth) || HasOffset)
                Own.Links.push_back({To.At, To.Depth, To.IsDirect, HasOffset || isStepped(Leaf)});
        });
    }

    bool isStepped(const Expr *Leaf) const {
        const VarDecl *Variable = variableOf(Leaf);
        return Variable && llvm::any_of(U.bindingsOf(Variable), [](const Binding &Each) {
                   return !Each.Value ||
                          (!isa_and_nonnull<CallExpr>(Each.At) && !leavesOf(Each.Value).IsAtStart);
               });
    }

    /// Memory that lasts may be a pool for all kinds of things, so it must have the type of the elements.
    bool mayHold(const ValueDecl *Named, int Depth) const {
        const auto *Variable = dyn_cast<VarDecl>(Named);
        const QualType Type = Named->getType(), Element = subscripted(Type, tableDepth(Type) + 1);
        if (const Mapping *M = All.Maps.find(Named);
            (M && M->isMapped()) || (Type->isArrayType() && tableDepth(Type) == 0))
            return false;
        return (Variable && Variable->hasLocalStorage()) ||
               ((End.Map || Depth > 0) && !Element->isVoidType() && !Element->isCharType());
    }

    /// Returns whether the pointer comes from a holder.
    bool hold(const Expr *Leaf, int Depth) {
        const ValueDecl *Named = variableOrMemberOf(Leaf);
        if (isEnd(Leaf))
            return false;
        if (Named && mayHold(Named, Depth) && !Aliases.count(Named)) {
            if (Holders.try_emplace(Named, Depth).first->second != Depth)
                return Own.IsFresh = false;
            if (const auto *Parameter = dyn_cast<ParmVarDecl>(Named))
                Own.Starts.push_back({Parameter->getFunctionScopeIndex(), Depth, false});
            Own.IsFresh &= isa<VarDecl>(Named) && cast<VarDecl>(Named)->isLocalVarDecl() &&
                           cast<VarDecl>(Named)->hasLocalStorage();
            return true;
        }
        Own.IsFresh &=
            Named ? Aliases.count(Named) > 0 && U.bindingsOf(Named).size() == 1 : tableOf(Leaf) && Depth > 0;
        bool IsHeld = false;
        if (!Named && tableOf(Leaf) && Depth > 0)
            forEachLeaf(tableOf(Leaf), false,
                        [&](const Expr *Table, bool) { IsHeld |= hold(Table, Depth - 1); });
        return IsHeld;
    }

    void result(const CallExpr *Call, Link To, const Expr *Taker) {
        const FunctionDecl *Callee = Call->getDirectCallee();
        const Route *Inner = All.toOutlet(Callee, 0);
        if (isHeapCall(Call) || isInOtherFile(Callee) || (Inner && !Inner->Sources.empty())) {
            Results[Call] = To.Depth;
            add({Call, 0, To.Depth, Taker, To.IsDirect, To.HasOffset, Shared.count(To.Depth) > 0});
        }
        Own.IsFresh &= Inner ? Inner->IsFresh : isHeapCall(Call) && calleeName(Call) != "realloc";
        for (const Route::Start &From : Inner ? ArrayRef(Inner->Starts) : ArrayRef<Route::Start>()) {
            if (From.Number >= Call->getNumArgs() || To.Depth + From.Depth > deepest())
                continue;
            if (From.IsShared)
                Shared.insert(To.Depth + From.Depth);
            Own.Links.push_back(To);
            take(Call->getArg(From.Number), {Call, To.Depth + From.Depth, false, false}, nullptr);
        }
    }

    void add(Source New) {
        if (llvm::none_of(Own.Sources, [&](const Source &Old) {
                return Old.Call == New.Call && Old.Outlet == New.Outlet;
            }))
            Own.Sources.push_back(New);
    }

    /// Most functions that are given a table only use it. So one of another file counts only if it gets an
    /// address or an out-parameter, or if nothing else fills the table.
    void arguments(const CallExpr *Call, bool FillsTable) {
        const FunctionDecl *Callee = Call->getDirectCallee();
        for (auto [Number, Argument] : llvm::enumerate(Call->arguments())) {
            const Expr *Bare = Argument->IgnoreParenCasts(), *Object = operandOf(Bare, UO_AddrOf);
            const Place At = tableDepth(Bare->getType()) > 0 ? placeOf(Bare, !Object) : Place();
            if (!At.Depth || *At.Depth >= deepest() || Argument->HasSideEffects(U.Context) ||
                subscripted(Bare->getType(), 1).isConstQualified())
                continue;
            const Route *Inner = All.toOutlet(Callee, Number + 1);
            const bool Allocates =
                Inner              ? !Inner->Sources.empty()
                : isHeapCall(Call) ? calleeName(Call) == "posix_memalign"
                                   : isInOtherFile(Callee) && (Object || FillsTable || isOnlyPassedOn(Bare));
            if (Allocates)
                add({Call, static_cast<unsigned>(Number + 1), *At.Depth,
                     Object ? Object->IgnoreParens() : nullptr, At.IsDirect});
            Own.IsFresh &= !libraryName(Callee).empty() && !isInOtherFile(Callee) &&
                           !isMemoryFunction(libraryName(Callee));
        }
    }

    bool isOnlyPassedOn(const Expr *Argument) const {
        auto isTested = [&](const Stmt *Name) {
            const auto *Object = dyn_cast_or_null<Expr>(U.userOf<ImplicitCastExpr>(Name));
            return operandOf(Object, UO_Deref) && storedBy(U.userOf(Object)) != Object;
        };
        return !End.Map && isEnd(Argument) && llvm::count_if(U.namesOf(End.Decl), std::not_fn(isTested)) == 1;
    }

    bool hasOnlyFirstTable() const {
        const int First = !End.Map && isa<ParmVarDecl>(End.Decl) ? 1 : 0;
        const int Tables = End.Map ? static_cast<int>(End.Map->Tables)
                           : isa<FunctionDecl>(End.Decl)
                               ? static_cast<int>(tableDepth(Own.Function->getReturnType()))
                           : First ? static_cast<int>(tableDepth(End.Decl->getType())) - 1
                                   : 0;
        return Tables > 0 && Own.Sources.size() == 1 && Own.Sources[0].Depth == First &&
               (isHeapCall(Own.Sources[0].Call) || Own.Sources[0].Call->getType()->isVoidPointerType()) &&
               llvm::none_of(Own.Links, [&](const Link &Each) { return Each.Depth > First; });
    }

    /// Whether pointers into a block are stored more often than it is allocated.
    bool isShared(int Depth, const CallExpr *Call) const {
        auto innermost = [&](const Stmt *S) {
            const std::vector<const Stmt *> Loops = S ? loopsAround(U, S) : std::vector<const Stmt *>();
            return Loops.empty() ? nullptr : Loops.front();
        };
        return Shared.count(Depth) || llvm::any_of(Own.Links, [&](const Link &Each) {
                   const Expr *Target = storedBy(Each.At);
                   const bool IsEntry =
                       Target ? tableOf(Target->IgnoreParens()) != nullptr
                              : isa<DeclStmt>(Each.At) && !innermost(Each.At) && isList(Each.At);
                   const bool IsOutParameter =
                       !End.Map && isa<ParmVarDecl>(End.Decl) && Depth == 1 && !innermost(Each.At);
                   return Each.Depth == Depth && Each.HasOffset && IsEntry && !IsOutParameter &&
                          (!innermost(Each.At) || innermost(Each.At) != innermost(Call));
               });
    }

    static bool isList(const Stmt *Declaration) { return anyPart(Declaration, llvm::IsaPred<InitListExpr>); }

    int levelsAt(int Depth) const {
        int Most = 0;
        for (const Expr *Cast : Steps.Casts)
            if (placeOf(Cast, true).Depth == Depth)
                Most = std::max(Most, levelsBehind(Cast->getType()));
        for (const auto &[Named, Held] : Holders)
            if (Held == Depth)
                Most = std::max(Most, levelsBehind(Named->getType()));
        return Most;
    }

    const Routes &All;
    const Unit &U;
    Route &Own;
    const RouteEnd &End;
    const Routes::Steps &Steps;
    /// With their depths: what the end gets pointers from, and what only gets them from the route.
    std::map<const ValueDecl *, int> Holders, Aliases;
    std::map<const Expr *, int> Results;
    std::set<int> Shared; ///< The depths of blocks over which a callee lays a table.
};

} // namespace

const Routes::Steps &Routes::stepsOf(const FunctionDecl *Function) const {
    auto [Entry, IsNew] = KnownSteps.try_emplace(Function);
    Steps &Own = Entry->second;
    auto bind = [&](const ValueDecl *To, const Expr *Value, const Stmt *At) {
        if (Value && (Value->getType()->isObjectPointerType() || tableDepth(Value->getType()) > 0))
            Own.Stores.push_back({To ? cast<ValueDecl>(To->getCanonicalDecl()) : nullptr, Value, At});
    };
    forEachPart(IsNew ? Function->getBody() : nullptr, [&](const Stmt *S) {
        for (const VarDecl *Variable : variablesDeclaredBy(S))
            bind(Variable, Variable->getInit(), S);
        if (const BinaryOperator *Assignment = asBinary(S, BO_Assign))
            bind(variableOrMemberOf(Assignment->getLHS()), Assignment->getRHS(), S);
        else if (const auto *Return = dyn_cast<ReturnStmt>(S))
            bind(Function, Return->getRetValue(), S);
        else if (const auto *List = dyn_cast<InitListExpr>(S))
            forEachInitializedField(
                List, [&](const FieldDecl *Field, const Expr *Value) { bind(Field, Value, S); });
        else if (const auto *Call = dyn_cast<CallExpr>(S))
            Own.Calls.push_back(Call);
        else if (const auto *Cast = dyn_cast<CastExpr>(S); Cast && Cast->getType()->isObjectPointerType())
            (Cast->getCastKind() == CK_BitCast ? Own.Casts : Own.Loads).push_back(Cast);
    });
    return Own;
}

const Route *Routes::toOutlet(const FunctionDecl *Function, unsigned Outlet) const {
    Function = Function ? Function->getDefinition() : nullptr;
    if (!Function || !libraryName(Function).empty() || extrinsicKind(Function) != Extrinsic::No ||
        Outlet > Function->getNumParams())
        return nullptr;
    const ValueDecl *End =
        Outlet > 0 ? static_cast<const ValueDecl *>(Function->getParamDecl(Outlet - 1)) : Function;
    // Orders are taken before all else in the body, where only `__label__` may stand.
    auto isLocalLabel = [](const Decl *D) { return isa<LabelDecl>(D) && cast<LabelDecl>(D)->isGnuLocal(); };
    if (!(Outlet > 0 ? End->getType() : Function->getReturnType())->isObjectPointerType() || Maps.of(End) ||
        llvm::any_of(Function->decls(), isLocalLabel))
        return nullptr;
    auto [Entry, IsNew] = Outlets.try_emplace({Function, Outlet});
    if (IsNew) {
        Route &New = All.emplace_back();
        New.End.Decl = End;
        New.Function = Function;
        Tracer(*this, New).run();
        Entry->second = &New;
    }
    return Entry->second;
}

std::vector<const Route *> Routes::toMappings(const FunctionDecl *Function) const {
    std::vector<RouteEnd> Ends;
    auto add = [&](const ValueDecl *Named, const MemberExpr *Member) {
        const Mapping *M = Maps.of(Named);
        auto isSame = [&](const RouteEnd &Old) {
            return Old.Map == M &&
                   (Old.Member && Member ? sameExpression(Old.Member, Member) : Old.Member == Member);
        };
        if (M && M->Layout && M->Form != Mapping::Array && llvm::none_of(Ends, isSame))
            Ends.push_back({M->Decl, Member, M});
    };
    for (const Binding &Store : stepsOf(Function).Stores)
        if (!storedBy(Store.At))
            add(Store.To, nullptr);
    forEachPart(Function->getBody(), [&](const Stmt *S) {
        if (isa<DeclRefExpr, MemberExpr>(S))
            add(variableOrMemberOf(cast<Expr>(S)), dyn_cast<MemberExpr>(S));
    });
    std::vector<const Route *> Found;
    for (const RouteEnd &End : Ends) {
        Route &New = All.emplace_back();
        New.End = End;
        New.Function = Function;
        Tracer(*this, New).run();
        Found.push_back(&New);
    }
    return Found;
}

} // namespace hpf
