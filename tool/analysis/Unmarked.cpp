// Makes up the directive that a loop would need, and checks that it changes no result.
#include "analysis/Unmarked.h"
#include "analysis/Reach.h"
#include "analysis/Rules.h"
#include "program/LibraryTable.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {

/// Whether all that the call changes, and all mapped elements that it reads, lie behind its arguments. The
/// dependence tests see those, but not a variable whose address it gets.
static bool worksOnArguments(const Program &P, const ForStmt *For, const CallExpr *Call, Effects Does) {
    auto setsOuterScalar = [&](unsigned Number) {
        const VarDecl *Variable = variableOf(operandOf(Call->getArg(Number)->IgnoreParenCasts(), UO_AddrOf));
        return Variable && Variable->getType()->isScalarType() && !P.U.isDeclaredWithin(Variable, For);
    };
    if (!P.U.isWithin(Call, For->getBody()) || Does.MappedStore || Does.UnboundedCopyIn ||
        reachesBeyondArguments(P, Call, Does) || llvm::any_of(Does.WrittenParameters, setsOuterScalar))
        return false;
    Does.WrittenParameters.clear();
    Does.WritesMapped = false;
    return Does.isPure();
}

static std::string obstacleInCalls(const Program &P, const FunctionDecl *Function, const ForStmt *For) {
    auto mayChange = [&](const VarDecl *Variable) {
        return !P.U.addressesOf(Variable).empty() ||
               anyPart(For, [&](const Stmt *S) { return storedBy(S) && objectOf(storedBy(S)) == Variable; });
    };
    const Stmt *Unfit = findPart(For, [&](const Stmt *S) {
        const auto *Call = dyn_cast<CallExpr>(S);
        if (!Call)
            return false;
        Effects Does = P.Calls.of(Call);
        return ((!Does.isPure() || Does.ReadsMapped) && !worksOnArguments(P, For, Call, Does)) ||
               Does.MayStop || !Does.Outside.empty() ||
               (!P.U.isWithin(Call, For->getBody()) &&
                (Does.ReadsMemory || llvm::any_of(Does.Statics, mayChange)));
    });
    if (Unfit)
        return P.U.quote(cast<CallExpr>(Unfit)->getCallee()) + " may do more than compute a value";

    const std::set<const FunctionDecl *> Callees = calleesOf(For);
    // Each thread and process has its own errno.
    bool ReadsErrno = !Callees.empty() && anyPart(Function->getBody(), [](const Stmt *S) {
        return calleeName(S) == "__errno_location";
    });
    std::set<std::string> Names;
    for (const FunctionDecl *Callee : Callees) {
        StringRef Name = libraryName(Callee);
        if (asksRuntime(Callee) || Name.starts_with("omp_") ||
            (hasEffect(Callee, LibraryFunction::Allocates) && Name != "__errno_location") ||
            (ReadsErrno && !Name.empty()) || P.hasDirectives(Callee))
            Names.insert(Callee->getName().str());
    }
    return Names.empty() ? "" : "it matters which processor calls " + quoted(*Names.begin());
}

static std::string obstacleInText(const Program &P, const FunctionDecl *Function, const ForStmt *For) {
    // The text of the loop is printed several times, and its macros must mean the same each time.
    if (!isPlainText(P.U.Log, For, {"define", "undef", "include", "line"}))
        return "it holds a directive of the preprocessor";
    if (anyPart(For, [](const Stmt *S) {
            const Expr *Touched = accessedBy(S);
            return isa<AsmStmt, AtomicExpr, VAArgExpr, LabelStmt>(S) ||
                   (Touched &&
                    (Touched->getType().isVolatileQualified() || Touched->getType()->isAtomicType()));
        }))
        return "it holds a label, assembly, or a volatile or atomic access";
    return obstacleInCalls(P, Function, For);
}

std::string obstacleToReordering(const Nest &N) {
    if (llvm::any_of(directivesOf(N), [](const Directive *D) { return D->OnHome || D->Resident; }))
        return "a directive says where its iterations run";
    return obstacleInText(N.P, N.Mark.Function, N.Mark.Loop);
}

/// Whether the result has the same bits in any order. A floating-point extreme has, if a NaN never wins and
/// zeros have one sign.
static bool isExact(const Reduction &R) {
    if (R.Storage != Reduction::Scalar || R.isLogical() || R.Element->isBooleanType() || R.Unordered)
        return false;
    if (!R.isExtreme())
        return R.Element->isIntegerType() && llvm::none_of(R.Stores, [](const Expr *Store) {
                   return anyPart(Store, [](const Stmt *S) {
                       return isa<CastExpr>(S) && cast<CastExpr>(S)->getCastKind() == CK_IntegralToFloating;
                   });
               });
    return !R.mindsOrder() && (R.Element->isIntegerType() || R.Picks.IsOfMagnitudes);
}

/// For each variable from outside the loop that its body assigns, the target of one such assignment.
static std::vector<const Expr *> assignedScalars(const Unit &U, const ForStmt *For) {
    std::vector<const Expr *> Targets;
    forEachPart(For->getBody(), [&](const Stmt *S) {
        const VarDecl *Variable = variableOf(storedBy(S));
        if (Variable && !U.isDeclaredWithin(Variable, For) &&
            llvm::none_of(Targets, [&](const Expr *Known) { return variableOf(Known) == Variable; }))
            Targets.push_back(storedBy(S));
    });
    return Targets;
}

std::vector<const Expr *> carriedScalars(const Program &P, const FunctionDecl *Function, const ForStmt *For) {
    std::vector<const Expr *> Targets = assignedScalars(P.U, For);
    llvm::erase_if(Targets,
                   [&](const Expr *E) { return !P.Live.readBeforeWritten(Function, For, variableOf(E)); });
    return Targets;
}

std::unique_ptr<Directive> markFor(const FunctionDecl *Function, const ForStmt *For,
                                   ArrayRef<const Expr *> Reduced) {
    auto Mark = std::make_unique<Directive>();
    Mark->Kind = DirectiveKind::Independent;
    Mark->Loc = Mark->EndLoc = For->getForLoc();
    Mark->Function = Function;
    Mark->Loop = For;
    for (const Expr *Item : Reduced)
        Mark->Reductions.push_back(
            {ReductionOp::Inferred, false, {&Mark->Operands.emplace_back(Operand{{}, Item})}});
    return Mark;
}

/// Returns a variable that passes from one iteration to the next and is no exact reduction, or null.
static const Expr *addReductions(Nest &N) {
    std::vector<const Expr *> Items;
    for (const Expr *Target : carriedScalars(N.P, N.Mark.Function, N.Mark.Loop)) {
        Items.push_back(Target);
        *N.Implied = std::move(*markFor(N.Mark.Function, N.Mark.Loop, Items));
        if (!N.U.Report.attempt([&] { N.Reductions = findReductions(N.P, N.Mark); }) ||
            !isExact(N.Reductions.back()))
            return Target;
    }
    return nullptr;
}

/// A relay hands on every number that outlives an iteration. Returns false if something else does.
static bool addCarried(Nest &N) {
    const Directive &Mark = N.Mark;
    N.Reductions.clear();
    N.Implied->Reductions.clear();
    for (const Expr *Target : assignedScalars(N.U, Mark.Loop)) {
        const VarDecl *Variable = variableOf(Target);
        if (!N.P.Live.readBeforeWritten(Mark.Function, Mark.Loop, Variable) &&
            !N.P.Live.isReadAfter(Mark.Function, Mark.Loop, Variable))
            continue;
        if (!Variable->getType()->isArithmeticType())
            return false;
        N.Carried.push_back(Variable);
    }
    return directivesOf(N).size() == 1;
}

std::unique_ptr<Nest> analyzeUnmarked(const Program &P, const FunctionDecl *Function, const ForStmt *For,
                                      std::string &Obstacle, ArrayRef<const VarDecl *> New) {
    std::unique_ptr<Directive> Mark = markFor(Function, For);
    auto N = std::make_unique<Nest>(P, *Mark);
    N->Implied = std::move(Mark);
    auto refuse = [&](const std::string &Why) {
        Obstacle = Why;
        return nullptr;
    };
    Reporter &Report = P.U.Report;
    if (!Report.attempt([&] { checkForm(*N); }))
        return refuse("its header, a jump or a directive in it does not suit a parallel loop");
    if (std::string Why = obstacleToReordering(*N); !Why.empty())
        return refuse(Why);
    if (const Expr *Target = addReductions(*N); Target && !(P.U.Opts.Model.Processes && addCarried(*N)))
        return refuse("each iteration needs the value of " + P.U.quote(Target) + " from the one before");

    for (const VarDecl *Variable : New)
        N->Implied->New.push_back({Variable->getName().str(), For->getForLoc(), Variable});

    // Nothing but its name may reach a carried variable, just as for a private one.
    N->Privates = N->Carried;
    if (!Report.attempt([&] { findPrivates(*N); }) || !Report.attempt([&] { walkNest(*N); }) ||
        !Report.attempt([&] { checkEffects(*N); }))
        return refuse("its iterations share a variable that they change");
    N->Privates.erase(N->Privates.begin(), N->Privates.begin() + static_cast<ptrdiff_t>(N->Carried.size()));
    const VarDecl *Index = N->outermost().Head.Index;
    if (!Index || P.U.Context.getIntWidth(Index->getType()) < 32)
        return refuse("its index may wrap around");
    return N;
}

} // namespace hpf
