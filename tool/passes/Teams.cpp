// Finds the sequential loops that one parallel region can span, so that threads need not be started for each
// nest in them. Every thread then runs the code between the nests, on its own copies of the variables; so
// that code must do nothing but compute them.
#include "passes/Passes.h"
#include "program/LibraryTable.h"
#include "source/OwnOpenMP.h"

using namespace clang;

namespace hpf {

static bool loadsMapped(const Program &P, const Stmt *S) {
    return anyPart(
        S, [&](const Stmt *Part) { return loadedBy(Part) && P.Pointers.mayBeMapped(loadedBy(Part)); });
}

/// Whether all threads can set the nest up and take its results.
static bool fitsTeam(const Construct &C) {
    const Nest &N = *C.N;
    auto isLocal = [](const Reduction &R) { return R.Storage == Reduction::Scalar && variableOf(R.Item); };
    auto isInInteger = [&](const Stmt *S) {
        for (; isa<Expr>(S); S = N.U.parentOf(S))
            if (cast<Expr>(S)->getType()->isIntegerType())
                return true;
        return false;
    };
    auto isFixedIndex = [&](const Access &A) {
        return A.Hint.Mapped && A.Reads && isInInteger(A.Source) &&
               llvm::all_of(A.Place.Subscripts, [](const Subscript &S) { return S.Value.isInvariant(); });
    };
    const ForStmt *For = N.Mark.Loop;
    if (C.isProvisional() || C.isInDoubt() || !N.Leftovers.empty() || !N.Scratches.empty())
        return false;
    if (N.U.Opts.Model.Processes &&
        (llvm::any_of(N.Accesses, isFixedIndex) || loadsMapped(N.P, For->getInit()) ||
         loadsMapped(N.P, For->getCond()) || loadsMapped(N.P, For->getInc()) || N.Home ||
         llvm::any_of(N.Calls, [](const CallUse &Use) {
             return Use.Does.ReadsMapped && !Use.Call->getType()->isVoidType();
         })))
        return false;
    for (const Version &V : C.Versions)
        for (const Kernel &Step : V.Steps)
            if (V.Streams ||
                llvm::any_of(Step.Roots, [](const RootPlan &R) { return R.Flags & rt::HPF_OPAQUE; }))
                return false;
    return llvm::all_of(N.Reductions,
                        [&](const Reduction &R) { return isLocal(R) && llvm::all_of(R.Locations, isLocal); });
}

/// Whether every thread may run this part of the code between the nests.
static bool isRepeatable(const Program &P, const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S))
        return !calleeName(S).empty() && !asksRuntime(calleeOf(S)) && P.Calls.of(Call).onlyComputes() &&
               !Call->getType()->isPointerType();
    if (isa<DeclStmt>(S))
        return llvm::all_of(variablesDeclaredBy(S), [](const VarDecl *V) {
            return V->hasLocalStorage() && V->getType()->isScalarType();
        });
    if (const Expr *Loaded = loadedBy(S))
        return !Loaded->getType().isVolatileQualified() &&
               !(P.U.Opts.Model.Processes && P.Pointers.mayBeMapped(Loaded));
    if (const Expr *Lvalue = operandOf(S, UO_AddrOf))
        return pointerOf(Lvalue);
    return storedBy(S) ? variableOf(storedBy(S)) != nullptr
                       : !isa<ReturnStmt, GotoStmt, IndirectGotoStmt, LabelStmt, SwitchCase, AsmStmt,
                              AtomicExpr, VAArgExpr, CompoundLiteralExpr>(S);
}

/// Directives other than the nests' own, and the program's own pragmas in the loop or before it.
static bool hasOtherPragmas(const Program &P, const Stmt *Loop) {
    const TokenLog &Log = P.U.Log;
    TokenRange Range = Log.range(Loop->getSourceRange());
    if (Range.End == 0 || Log[Range.Begin - 1].File != Log[Range.End - 1].File ||
        Log.Pragmas.lower_bound(Range.Begin) != Log.Pragmas.lower_bound(Range.End))
        return true;
    return holdsActivePragma(Log, {Range.Begin - 1, Range.End}) ||
           llvm::any_of(P.All, [&](const Directive &D) { return Range.contains(D.Tokens.Begin) && !D.Loop; });
}

static std::optional<Team> teamFor(const Program &P, const Stmt *Loop, const FunctionDecl *Function,
                                   const std::vector<Construct> &Constructs) {
    Team T{Loop, {}};
    std::vector<const Stmt *> Nests;
    for (const Construct &C : Constructs) {
        if (C.N->Mark.Function != Function || !P.U.isWithin(C.N->Mark.Loop, Loop))
            continue;
        if (!fitsTeam(C))
            return std::nullopt;
        Nests.push_back(C.N->Mark.Loop);
    }
    auto hinders = [&](const Stmt *S) {
        const VarDecl *Variable = variableOf(storedBy(S));
        if (Variable && !P.U.isDeclaredWithin(Variable, Loop) && !llvm::is_contained(T.Variables, Variable)) {
            if (!Variable->hasLocalStorage() || !Variable->getType()->isScalarType() ||
                Variable->getType().isVolatileQualified() ||
                P.Live.addressTaken(Function, nullptr, Variable, true))
                return true;
            T.Variables.push_back(Variable);
        }
        return llvm::none_of(Nests, [&](const Stmt *Nest) { return P.U.isWithin(S, Nest); }) &&
               !isRepeatable(P, S);
    };
    return hasOtherPragmas(P, Loop) || anyPart(Loop, hinders) ? std::nullopt : std::optional(T);
}

/// Whether a nest is `omp parallel for`, and takes so long that starting its threads hardly counts.
static bool startsOwnThreads(const Construct &C) {
    constexpr double FewIterations = 1e5;
    double Iterations = 1;
    for (const Loop &L : C.N->Loops)
        Iterations *=
            std::abs(static_cast<double>((L.Bound - L.First).constant().value_or(L.Parent ? INT32_MAX : 1)));
    return !C.N->U.Opts.Model.Processes && Iterations > FewIterations &&
           llvm::all_of(C.Versions, [](const Version &V) { return V.isStatic(); });
}

void planTeams(const Program &P, Module &M) {
    if (!P.U.Opts.Model.Threads || !P.U.Opts.Transform || P.U.Report.failed())
        return;
    std::vector<Construct> &Constructs = M.Constructs;
    std::set<const Stmt *> Refused;
    for (Construct &C : Constructs) {
        if (C.Spanned)
            continue;
        // An outer loop can be spanned only if the inner ones can.
        for (const Stmt *S = P.U.parentOf(C.N->Mark.Loop); S; S = P.U.parentOf(S)) {
            if (!isLoop(S))
                continue;
            std::optional<Team> Wider =
                Refused.count(S) ? std::nullopt : teamFor(P, S, C.N->Mark.Function, Constructs);
            if (!Wider) {
                Refused.insert(S);
                break;
            }
            C.Spanned = std::make_shared<Team>(*Wider);
        }
        for (Construct &Other : Constructs)
            if (C.Spanned && P.U.isWithin(Other.N->Mark.Loop, C.Spanned->Loop))
                Other.Spanned = C.Spanned;
    }
    std::set<const Team *> Needed;
    for (const Construct &C : Constructs)
        if (!startsOwnThreads(C))
            Needed.insert(C.Spanned.get());
    for (Construct &C : Constructs) {
        if (!Needed.count(C.Spanned.get()))
            C.Spanned = nullptr;
        for (Version &V : C.Versions)
            for (Kernel &Plan : V.Steps)
                Plan.Schedule = C.Spanned ? Kernel::Tiles : Plan.Schedule;
    }
}

} // namespace hpf
