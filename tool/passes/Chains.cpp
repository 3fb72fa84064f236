// Finds the loops, and the functions that they call, in which nests gain from waiting.
#include "passes/Chains.h"
#include "passes/Passes.h"
#include "passes/Planner.h"
#include "source/Lines.h"
#include "source/OwnOpenMP.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {
namespace {

class ChainPlanner {
public:
    ChainPlanner(const Program &P, const std::vector<Construct> &All) : P(P), U(P.U), Touches(P) {
        for (const Construct &C : All)
            Constructs[C.N->Mark.Loop] = &C;
    }

    Chains run() {
        for (const FunctionDecl *Function : U.Functions) {
            if (!mayHoldChains(Function))
                continue;
            findScopes(Function->getBody());
            if (Function->isExternallyVisible() && canJoin(Function) && gains(Function->getBody()))
                join(Function);
        }
        return std::move(Result);
    }

private:
    /// Bodies are printed after the function, so its macros and the compiler's settings must still hold
    /// there.
    bool mayHoldChains(const FunctionDecl *Function) const {
        TokenRange Range = U.Log.range(Function->getBody()->getSourceRange());
        if (U.Log.Pragmas.lower_bound(Range.Begin) != U.Log.Pragmas.lower_bound(Range.End) ||
            (Function->isInlined() && Function->isExternallyVisible()) || Function->hasAttr<TargetAttr>() ||
            Function->hasAttr<TargetClonesAttr>() || llvm::any_of(P.All, [&](const Directive &D) {
                return D.Function && !D.Block && !D.Loop &&
                       declaresSameEntity(D.Function, Function); // pure, or extrinsic
            }))
            return false;
        auto takesStack = [](const Stmt *S) { return calleeName(S).starts_with("alloca"); };
        return !anyPart(Function->getBody(), takesStack) && !holdsActivePragma(U.Log, Range) &&
               isPlainText(
                   U.Log, Function->getBody(),
                   {"define", "undef", "include", "pragma STDC", "pragma push_macro", "pragma pop_macro"});
    }

    const DeferredNest *deferredAt(const Stmt *S) {
        const Construct *C = Constructs.lookup(S);
        if (!C)
            return nullptr;
        auto [Known, IsNew] = Candidates.try_emplace(S);
        if (IsNew)
            Known->second = planDeferral(*C, Touches);
        return Known->second ? &*Known->second : nullptr;
    }

    bool mayLeadToArrays(const Expr *Argument) const {
        QualType Type = Argument->getType();
        const RecordDecl *Record = (Type->isPointerType() ? Type->getPointeeType() : Type)->getAsRecordDecl();
        if (Record && llvm::any_of(Record->fields(), [&](const FieldDecl *F) { return P.Maps.of(F); }))
            return true;
        return Type->isPointerType() &&
               (P.Pointers.pointsToMapped(Argument) || P.Pointers.rowHint(Argument).Mapped);
    }

    /// A call that is a statement by itself, of a function that may join the chain.
    bool passes(const Stmt *S) {
        auto isUnruly = [&](const Stmt *Part) {
            return Part != S && (isa<CompoundLiteralExpr, StmtExpr>(Part) ||
                                 (isa<CallExpr>(Part) && Touches.of(Part) == Touch::Elements));
        };
        const FunctionDecl *Callee = calleeOf(S);
        if (!Callee || !(isa<CompoundStmt>(U.parentOf(S)) || isBody(S)) || anyPart(S, isUnruly))
            return false;
        if (const FunctionDecl *Definition = Callee->getDefinition())
            return canJoin(Definition);
        const FunctionDecl *First = Callee->getFirstDecl();
        return !First->isImplicit() && !U.Context.getSourceManager().isInSystemHeader(First->getLocation()) &&
               !Callee->getName().starts_with("hpf_") &&
               llvm::any_of(cast<CallExpr>(S)->arguments(),
                            [&](const Expr *E) { return mayLeadToArrays(E); });
    }

    bool isBody(const Stmt *S) const {
        const Stmt *Parent = U.parentOf(S);
        if (const auto *If = dyn_cast<IfStmt>(Parent))
            return S != If->getCond();
        if (const auto *Do = dyn_cast<DoStmt>(Parent))
            return S == Do->getBody();
        return (isLoop(Parent) || isa<SwitchCase>(Parent)) && S == evaluatedChildren(Parent).back();
    }

    /// Whether a nest may start to wait in the statement. The first answer stands, so a recursive call never
    /// does.
    bool defers(const Stmt *S) {
        if (Constructs.count(S))
            return deferredAt(S);
        auto Known = Deferring.find(S);
        if (Known != Deferring.end())
            return Known->second;
        bool Any = isa<Expr, DeclStmt, ReturnStmt>(S)
                       ? passes(S)
                       : llvm::any_of(evaluatedChildren(S), [&](const Stmt *Part) { return defers(Part); });
        return Deferring[S] = Any;
    }

    /// Whether a waiting nest might read the variable after its end.
    bool mayDangle(const VarDecl *Variable) const {
        return Variable->hasLocalStorage() && !Variable->getType()->isPointerType() &&
               (holdsArray(Variable->getType()) || !U.addressesOf(Variable).empty());
    }

    /// A compound literal ends with its block, and is set anew in each trip.
    static bool pointsToLiteral(const Stmt *S) {
        if (const Expr *Lvalue = operandOf(S, UO_AddrOf))
            return isa<CompoundLiteralExpr>(withoutMembers(Lvalue));
        return isa<CompoundLiteralExpr>(S) && holdsArray(cast<Expr>(S)->getType());
    }

    /// Whether settling before statements and expressions covers all that the statement does.
    bool isOrderly(const Stmt *S) {
        if (Constructs.count(S))
            return true;
        if (!defers(S) || isa<Expr>(S))
            return !anyPart(S, [&](const Stmt *Part) {
                const Stmt *Block = isa<SwitchCase>(Part) ? U.parentOf(Part) : nullptr;
                return isa<LabelStmt>(Part) ||
                       (Block && !isa<SwitchCase>(Block) && !isa<SwitchStmt>(U.parentOf(Block)));
            });
        if (isa<LabelStmt, AttributedStmt>(S) ||
            (isa<CompoundStmt>(S) && Touches.actsItself(cast<CompoundStmt>(S))))
            return false;
        return llvm::all_of(evaluatedChildren(S), [&](const Stmt *Part) {
            return llvm::none_of(variablesDeclaredBy(Part), [&](const VarDecl *V) { return mayDangle(V); }) &&
                   !(isa<Expr, DeclStmt>(Part) && anyPart(Part, pointsToLiteral)) &&
                   (!isa<SwitchCase>(Part) || isa<SwitchCase>(S) || isa<SwitchStmt>(U.parentOf(S))) &&
                   isOrderly(Part);
        });
    }

    bool canJoin(const FunctionDecl *Function) {
        // A recursive call finds the entry that stands here meanwhile.
        auto [Known, IsNew] = Joinable.try_emplace(Function, false);
        if (!IsNew || Function->isMain() || !llvm::is_contained(U.Functions, Function) ||
            !mayHoldChains(Function))
            return Known->second;
        const Stmt *Body = Function->getBody();
        Known->second = defers(Body) && isOrderly(Body) &&
                        llvm::none_of(Function->parameters(), [&](const VarDecl *V) { return mayDangle(V); });
        return Known->second;
    }

    struct Tally {
        unsigned DeferredNests = 0;
        bool Reads = false, AlwaysFlushes = false;
    };

    /// Two deferred nests are as good as more.
    Tally tallyOf(const FunctionDecl *Function) {
        auto [Known, IsNew] = Tallies.try_emplace(Function);
        if (IsNew) {
            count(Function->getBody(), true, Known->second);
            Known->second.DeferredNests = std::min(Known->second.DeferredNests, 2U);
        }
        return Known->second;
    }

    void count(const Stmt *S, bool Always, Tally &T) {
        if (const DeferredNest *L = deferredAt(S)) {
            ++T.DeferredNests;
            T.Reads |= llvm::any_of(L->Plan.Views, [](const View &V) {
                return V.Flags & rt::HPF_READS && V.References[0].Of->Hint.Mapped;
            });
        } else if (!defers(S)) {
            const auto *If = dyn_cast<IfStmt>(S);
            T.AlwaysFlushes |= Always && Touches.of(If ? If->getCond() : S) == Touch::Elements;
        } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
            const FunctionDecl *Definition = Call->getDirectCallee()->getDefinition();
            const Tally Callee = Definition ? tallyOf(Definition) : Tally{1, true, false};
            T.DeferredNests += Callee.DeferredNests;
            T.Reads |= Callee.Reads;
            T.AlwaysFlushes |= Always && Callee.AlwaysFlushes;
        } else {
            Tally Inner;
            for (const Stmt *Part : evaluatedChildren(S))
                count(Part, isLoop(S) || (Always && !isa<IfStmt, SwitchStmt>(S)), Inner);
            T.DeferredNests +=
                isLoop(S) && !Inner.AlwaysFlushes ? 2 * Inner.DeferredNests : Inner.DeferredNests;
            T.Reads |= Inner.Reads;
            T.AlwaysFlushes |= Always && Inner.AlwaysFlushes;
        }
    }

    /// Whether two nests that read mapped arrays can wait together.
    bool gains(const Stmt *S) {
        Tally T;
        count(S, true, T);
        return T.Reads && (T.DeferredNests > 1 || !T.AlwaysFlushes);
    }

    /// The threads of a team share the chain, which has to begin before they do.
    bool isInsideTeam(const Stmt *Loop) const {
        return llvm::any_of(Constructs, [&](const auto &Entry) {
            const Team *T = Entry.second->Spanned.get();
            return T && T->Loop != Loop && U.isWithin(Loop, T->Loop);
        });
    }

    void findScopes(const Stmt *S) {
        if (Constructs.count(S) || isa<Expr>(S) || !defers(S))
            return;
        if (!isLoop(S) || isInsideTeam(S) || !isOrderly(S) || !gains(S)) {
            for (const Stmt *Part : evaluatedChildren(S))
                findScopes(Part);
            return;
        }
        Result.Scopes.insert(S);
        Result.Remarks.emplace_back(S->getBeginLoc(),
                                    "the nests of several iterations of this loop run together in tiles, "
                                    "if their arrays are larger than the cache");
        mark(S);
    }

    void join(const FunctionDecl *Function) {
        if (llvm::is_contained(Result.Joiners, Function))
            return;
        Result.Joiners.push_back(Function);
        mark(Function->getBody());
    }

    /// Flushes as late as it can, but only once for a whole loop.
    void flushBefore(const Stmt *S) {
        Touch Touched = Constructs.count(S) ? Touch::Elements : Touches.of(S);
        bool HasConstruct = Touched != Touch::Elements &&
                            anyPart(S, [&](const Stmt *Part) { return Constructs.count(Part) > 0; });
        if (Touched == Touch::Nothing && !HasConstruct)
            return;
        const auto *Block = dyn_cast<CompoundStmt>(S);
        if (isLoop(S) || isa<AsmStmt, SwitchStmt>(S) || (Block && Touches.actsItself(Block)) ||
            (isa<Expr>(S) && !isa<InitListExpr>(S))) {
            Result.Flushes[S] = HasConstruct ? Touch::Elements : Touched;
            return;
        }
        for (const Stmt *Part : evaluatedChildren(S))
            flushBefore(Part);
    }

    void mark(const Stmt *S) {
        if (const DeferredNest *L = deferredAt(S)) {
            if (Result.DeferredNests.try_emplace(S, *L).second)
                Result.Remarks.emplace_back(S->getBeginLoc(),
                                            "this nest may wait, and run in tiles with those after it");
        } else if (!defers(S)) {
            flushBefore(S);
        } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
            Result.Passes.insert(Call);
            for (const Expr *Argument : Call->arguments())
                if (Touch Touched = Touches.of(Argument); Touched != Touch::Nothing)
                    Result.Flushes[Call] = std::max(Result.Flushes[Call], Touched);
            if (const FunctionDecl *Definition = Call->getDirectCallee()->getDefinition())
                join(Definition);
        } else {
            for (const Stmt *Part : evaluatedChildren(S))
                mark(Part);
        }
    }

    const Program &P;
    const Unit &U;
    TouchAnalysis Touches;
    llvm::DenseMap<const Stmt *, const Construct *> Constructs;
    std::map<const Stmt *, std::optional<DeferredNest>> Candidates;
    std::map<const Stmt *, bool> Deferring;
    std::map<const FunctionDecl *, bool> Joinable;
    Chains Result;
    std::map<const FunctionDecl *, Tally> Tallies;
};

} // namespace

/// Whether the kernel only shifts declared arrays that lie in the same blocks, so that no plan of it is dear.
static bool isAligned(const Program &P, const Kernel &Plan) {
    auto mappingOf = [&](const View &V) { return P.Maps.arrayOf(variableOf(V.Base.Value)); };
    auto isSameBlock = [](const Dimension &A, const Dimension &B) {
        return A.Kind == B.Kind && !A.Value && (A.Kind == Format::Whole || A.Kind == Format::Block);
    };
    auto isShift = [](const SubscriptPlan &S) { return S.isExact() && (S.Level < 0 || S.Scale == 1); };
    return P.Maps.remaps().empty() && llvm::all_of(Plan.Views, [&](const View &V) {
               const Mapping *Own = mappingOf(V), *First = mappingOf(Plan.Views[0]);
               return Own && Own->Layout && !Own->Layout.D->Target &&
                      P.U.Context.hasSameType(Own->Decl->getType(), First->Decl->getType()) &&
                      llvm::all_of_zip(Own->Layout.E->Dims, First->Layout.E->Dims, isSameBlock) &&
                      llvm::all_of(V.Subscripts, isShift);
           });
}

/// A team that runs only aligned, deferred nests needs one form of each. If they are too short to divide, its
/// whole loop runs as written.
static void dropSecondForms(const Program &P, Module &M, const Team &T) {
    const Region *Whole = M.regionAt(T.Loop);
    auto Members =
        llvm::make_filter_range(M.Constructs, [&](const Construct &C) { return C.Spanned.get() == &T; });
    auto isSimple = [&](const Construct &C) {
        const DeferredNest *Own = M.deferredAt(C.N->Mark.Loop);
        return Own && (Own->IsShared || !P.U.Opts.Model.Processes) && !C.isInDoubt() && !C.isProvisional() &&
               C.Versions.size() == 1 && !C.N->SetsErrno && isAligned(P, Own->Plan);
    };
    if (!Whole || (Whole->Flags & rt::HPF_ONLY_TIMED) || !llvm::all_of(Members, isSimple))
        return;
    for (const Construct &C : Members) {
        M.Tiled.DeferredNests.at(C.N->Mark.Loop).IsShared = true;
        M.Regions.erase(C.N->Mark.Loop);
    }
}

void planChains(const Program &P, Module &M) {
    if (P.U.Opts.Model.isSerial() || !P.U.Opts.Transform || P.U.Report.failed())
        return;
    M.Tiled = ChainPlanner(P, M.Constructs).run();
    std::set<const Team *> Seen;
    for (const Construct &C : M.Constructs)
        if (C.Spanned && Seen.insert(C.Spanned.get()).second)
            dropSecondForms(P, M, *C.Spanned);
}

} // namespace hpf
