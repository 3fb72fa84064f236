// A point costs a load and a branch, but the call behind it keeps a compiler from optimizing across trips. So
// the loops that get one already hold such an obstacle: a parallel loop, a flag, or a call that cannot be
// seen. Only a file that installs a handler pays for more.
#include "instrument/Parts.h"
#include "program/LibraryCalls.h"
#include "program/LibraryTable.h"
#include "source/Lines.h"
#include <clang/AST/Attr.h>
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace hpf {

static std::pair<const Expr *, const Stmt *> conditionAndBody(const Stmt *S) {
    if (const auto *For = dyn_cast_or_null<ForStmt>(S))
        return {For->getCond(), For->getBody()};
    if (const auto *While = dyn_cast_or_null<WhileStmt>(S))
        return {While->getCond(), While->getBody()};
    if (const auto *Do = dyn_cast_or_null<DoStmt>(S))
        return {Do->getCond(), Do->getBody()};
    return {};
}

static bool usesFunction(const Unit &U, StringRef Name) {
    const auto Identifier = U.Context.Idents.find(Name);
    return Identifier != U.Context.Idents.end() &&
           llvm::any_of(U.Context.getTranslationUnitDecl()->lookup(Identifier->second),
                        [](const NamedDecl *D) { return isa<FunctionDecl>(D) && D->isReferenced(); });
}

static bool isSignalType(QualType Type) {
    for (const TypedefType *Name; (Name = Type->getAs<TypedefType>()); Type = Name->desugar())
        if (Name->getDecl()->getName() == "sig_atomic_t")
            return true;
    return false;
}

namespace {

class PointChooser {
public:
    explicit PointChooser(const Output &Out)
        : Out(Out), P(Out.P), U(P.U),
          InstallsHandler(usesFunction(U, "signal") || usesFunction(U, "sigaction")) {
        if (!InstallsHandler)
            return;
        for (const FunctionDecl *Function : P.U.AddressTaken)
            if (Function->hasBody() && Function->getReturnType()->isVoidType() &&
                (Function->param_empty() || Function->getParamDecl(0)->getType()->isIntegerType()))
                forEachPart(Function->getBody(), [&](const Stmt *S) {
                    const VarDecl *Variable = variableOf(storedBy(S));
                    if (Variable && Variable->hasGlobalStorage() && Variable->getType()->isIntegerType())
                        Flags.insert(Variable);
                });
    }

    const char *kindOf(const Stmt *Loop) const {
        const Stmt *Outer = nullptr;
        bool IsInTeam = Out.Teams.count(Loop);
        for (const Stmt *S = Loop; S; S = U.parentOf(S)) {
            if (Out.Constructs.count(S) || (isa<ForStmt>(S) && P.Marks.count(cast<ForStmt>(S))))
                return nullptr;
            IsInTeam |= Out.Teams.count(S) > 0;
            Outer = !Outer && S != Loop && isLoop(S) && !isPerfectNest(S) ? S : Outer;
        }
        if (isPerfectNest(Loop))
            return nullptr;
        if (!Out.Constructs.empty() &&
            reaches(Loop, [&](const Stmt *S) { return Out.Constructs.count(S) > 0; }))
            return IsInTeam ? "HPF_POINT_IN_TEAM" : "HPF_POINT_AMID_WORK";
        if (IsInTeam)
            return nullptr;
        if (reaches(Loop, [&](const Stmt *S) { return loadedBy(S) && isFlag(loadedBy(S)); }))
            return "HPF_POINT_AT_FLAG";
        // With its own MPI calls, a program may well run some loops on some processes only.
        return !Outer && !usesFunction(U, "MPI_Comm_rank") && mayTakeLong(Loop) && !mayFollowAddresses(Loop)
                   ? "HPF_POINT_GUESSED"
                   : nullptr;
    }

    /// A jump backwards closes a loop too.
    bool waitsForFlag(const GotoStmt *Jump) const {
        const Stmt *S = Jump;
        for (; U.parentOf(S); S = U.parentOf(S))
            if (Out.Constructs.count(S) || (isa<ForStmt>(S) && P.Marks.count(cast<ForStmt>(S))))
                return false;
        return U.Log.position(Jump->getLabel()->getLocation()) < U.Log.position(Jump->getGotoLoc()) &&
               reaches(S, [&](const Stmt *Part) { return loadedBy(Part) && isFlag(loadedBy(Part)); });
    }

private:
    /// As a search in a hash table of pointers does, whose trips differ between processes.
    bool mayFollowAddresses(const Stmt *Loop) const {
        const Stmt *Body = Loop;
        while (U.parentOf(Body))
            Body = U.parentOf(Body);
        return reaches(isInMain(Loop) ? conditionAndBody(Loop).first : Body, [](const Stmt *S) {
            return isa<CastExpr>(S) && cast<CastExpr>(S)->getCastKind() == CK_PointerToIntegral;
        });
    }

    /// Whether the body is just another sequential loop. OpenMP's `collapse` allows nothing between the two.
    bool isPerfectNest(const Stmt *Loop) const {
        const Stmt *Body = conditionAndBody(Loop).second;
        while (isa<CompoundStmt>(Body) && cast<CompoundStmt>(Body)->size() == 1)
            Body = cast<CompoundStmt>(Body)->body_front();
        return isa<ForStmt>(Loop) && isa<ForStmt>(Body) && cast<ForStmt>(Loop)->getInc() &&
               !Out.Constructs.count(Body) && !P.Marks.count(cast<ForStmt>(Body)) &&
               !anyPart(cast<ForStmt>(Loop)->getCond(),
                        [&](const Stmt *S) { return loadedBy(S) && isFlag(loadedBy(S)); });
    }

    bool isFlag(const Expr *Lvalue) const {
        const VarDecl *Variable = variableOf(Lvalue);
        return Flags.count(Variable) ||
               (isSignalType(Lvalue->getType()) && !(Variable && Variable->hasLocalStorage()));
    }

    bool mayTakeLong(const Stmt *Loop) const {
        if (InstallsHandler && (!isa<ForStmt>(Loop) || !cast<ForStmt>(Loop)->getCond() || isInMain(Loop) ||
                                reaches(Loop, [&](const Stmt *S) { return S != Loop && isLoop(S); })))
            return true;
        return reaches(Loop, [&](const Stmt *S) {
            const Expr *Loaded = loadedBy(S);
            if (Loaded && (Loaded->getType().isVolatileQualified() || Loaded->getType()->isAtomicType()))
                return !variableOf(Loaded) || variableOf(Loaded)->hasGlobalStorage();
            const FunctionDecl *Callee = isa<CallExpr>(S) ? cast<CallExpr>(S)->getDirectCallee() : nullptr;
            return isa<AtomicExpr>(S) ||
                   (isa<CallExpr>(S) &&
                    (!Callee ||
                     (!Callee->hasBody() && !isFromSystem(Callee) && !Callee->hasAttr<ConstAttr>() &&
                      !Callee->hasAttr<PureAttr>() && !libraryFunction(Callee))));
        });
    }

    bool isInMain(const Stmt *Loop) const {
        return llvm::any_of(U.Functions, [&](const FunctionDecl *F) {
            return F->isMain() && U.isWithin(Loop, F->getBody());
        });
    }

    /// Whether the loop, or a function of this file that it calls, has a part that passes the test.
    bool reaches(const Stmt *Loop, llvm::function_ref<bool(const Stmt *)> Test) const {
        llvm::SetVector<const Stmt *> Texts;
        Texts.insert(Loop);
        for (size_t Number = 0; Number < Texts.size(); ++Number)
            if (anyPart(Texts[Number], [&](const Stmt *S) {
                    const FunctionDecl *Callee =
                        isa<CallExpr>(S) ? cast<CallExpr>(S)->getDirectCallee() : nullptr;
                    if (Callee && Callee->hasBody() && libraryName(Callee).empty())
                        Texts.insert(Callee->getBody());
                    return Test(S);
                }))
                return true;
        return false;
    }

    const Output &Out;
    const Program &P;
    const Unit &U;
    const bool InstallsHandler;
    std::set<const VarDecl *> Flags; ///< The integers that its handlers store to.
};

} // namespace

/// A pragma between the head of a loop and its body must stay next to the body.
static bool mayFollowPragma(const Unit &U, const Stmt *Body) {
    const unsigned First = U.Log.position(Body->getBeginLoc());
    return First == 0 || holdsLine(U.Log, {First - 1, First + 1}, {"pragma"});
}

static std::string pointIn(const Rewriter &R, const Stmt *Loop) {
    const Unit &U = R.U;
    const SourceManager &SM = U.Context.getSourceManager();
    const Expr *Condition = conditionAndBody(Loop).first;
    const bool RunsOnce = Condition && constantOf(Condition, U.Context) == 0;
    if (RunsOnce || SM.isInSystemMacro(Loop->getBeginLoc()) || U.Log.range(Loop->getSourceRange()).End == 0)
        return "";
    const char *Kind = PointChooser(R.Out).kindOf(Loop);
    return Kind ? format("hpf_signal_point({0}, {1})", SM.getExpansionLineNumber(Loop->getBeginLoc()), Kind)
                : "";
}

std::string signalPointBefore(const Rewriter &R, const Stmt *S) {
    if (const auto *Jump = dyn_cast<GotoStmt>(S); Jump && PointChooser(R.Out).waitsForFlag(Jump))
        return format("hpf_signal_point({0}, HPF_POINT_AT_FLAG)",
                      R.U.Context.getSourceManager().getExpansionLineNumber(Jump->getGotoLoc()));
    const Stmt *Loop = R.U.parentOf(S);
    const auto [Condition, Body] = conditionAndBody(Loop);
    if (isa_and_nonnull<NullStmt>(Body))
        return S == Condition && !isa<ForStmt>(Loop) ? pointIn(R, Loop) : "";
    return S == Body && (R.Out.Constructs.count(Body) || !mayFollowPragma(R.U, Body)) ? pointIn(R, Loop) : "";
}

std::string signalPointAsBody(const Rewriter &R, const Stmt *S) {
    return isa<ForStmt>(S) && isa<NullStmt>(cast<ForStmt>(S)->getBody()) ? pointIn(R, S) : "";
}

} // namespace hpf
