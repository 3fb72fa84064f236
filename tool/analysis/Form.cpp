// The form of a parallel loop: its header, its jumps, and the statements of a forall.
#include "analysis/Rules.h"
#include "directive/Placement.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {

const Stmt *jumpTarget(const Unit &U, const Stmt *S) {
    if (!isa<BreakStmt, ContinueStmt>(S))
        return nullptr;
    const Stmt *Target = S;
    while (Target && !isLoop(Target) && !(isa<SwitchStmt>(Target) && isa<BreakStmt>(S)))
        Target = U.parentOf(Target);
    return Target;
}

static void checkHeader(const Unit &U, const ForStmt *For) {
    Header Head = parseHeader(For);
    if (!Head.Index)
        return U.Report.error(Head.Where, Head.Problem);
    if (Head.DoesMore)
        U.Report.error(SourceRange(For->getForLoc(), For->getRParenLoc()),
                       "the header of a parallel loop can step other variables only by an amount that the "
                       "loop does not change; compute them from the index in the body");
    std::optional<int64_t> Step = Head.Step ? constantOf(Head.Step->IgnoreImpCasts(), U.Context) : 1;
    if (Step == 0)
        U.Report.error(For->getInc()->getSourceRange(), "the step of a parallel loop cannot be zero");
    else if (Step && Head.Relation != BO_NE &&
             ((*Step > 0) != Head.Subtracts) != (Head.Relation == BO_LT || Head.Relation == BO_LE))
        U.Report.error(For->getInc()->getSourceRange(),
                       "the step of a parallel loop must lead towards its bound");
    if (anyPart(Head.First, storedBy))
        U.Report.error(Head.First->getSourceRange(),
                       "the header of a parallel loop sets nothing but its index");
    for (const Binding &Each : U.bindingsOf(Head.Index))
        if (storedBy(Each.At) && U.isWithin(Each.At, For->getBody()))
            U.Report.error(Each.At->getSourceRange(), "the body of a parallel loop cannot change its index " +
                                                          quoted(Head.Index->getName()));
}

static void checkJumps(const Unit &U, const ForStmt *For, const FunctionDecl *Function) {
    auto check = [&](const Stmt *S) {
        const auto *Goto = dyn_cast<GotoStmt>(S);
        if (!Goto && !isa<BreakStmt, ReturnStmt, IndirectGotoStmt, SwitchCase>(S))
            return;
        bool Inside = U.isWithin(S, For);
        const Stmt *Switch = S;
        while (isa<SwitchCase>(S) && !isa<SwitchStmt>(Switch))
            Switch = U.parentOf(Switch);
        if (Goto ? !Inside && U.isWithin(Goto->getLabel()->getStmt(), For)
                 : Inside && !U.isWithin(Switch, For))
            U.Report.error(S->getBeginLoc(), "cannot jump into a parallel loop");
        else if (Inside && !isa<SwitchCase>(S) &&
                 (Goto ? !U.isWithin(Goto->getLabel()->getStmt(), For)
                       : !isa<BreakStmt>(S) || jumpTarget(U, S) == For))
            U.Report.error(S->getBeginLoc(), quoted(isa<BreakStmt>(S)    ? "break"
                                                    : isa<ReturnStmt>(S) ? "return"
                                                                         : "goto") +
                                                 " cannot leave a parallel loop");
    };
    for (const Stmt *Goto : U.gotosIn(Function))
        if (!U.isWithin(Goto, For))
            check(Goto);
    forEachPart(For, check);
}

static void checkForallExpression(const Unit &U, const Expr *E, bool IsStatement) {
    const Expr *Target = E ? storedBy(E->IgnoreParenImpCasts()) : nullptr;
    if (Target && IsStatement && pointerOf(Target)) {
        for (const Stmt *Part : evaluatedChildren(E->IgnoreParenImpCasts()))
            checkForallExpression(U, cast<Expr>(Part), Part != Target);
        return;
    }
    forEachPart(E, [&](const Stmt *S) {
        if (storedBy(S))
            U.Report.error(S->getSourceRange(),
                           "a 'forall' assigns only to array elements, and only in statements of their own");
    });
}

static void checkForallStatement(const Unit &U, const Stmt *S) {
    if (!S || isFiller(S))
        return;
    if (const auto *For = dyn_cast<ForStmt>(S)) {
        checkHeader(U, For);
        checkForallStatement(U, For->getBody());
    } else if (const auto *If = dyn_cast<IfStmt>(S)) {
        checkForallExpression(U, If->getCond(), false);
        checkForallStatement(U, If->getThen());
        checkForallStatement(U, If->getElse());
    } else if (isa<CompoundStmt>(S)) {
        for (const Stmt *Child : S->children())
            checkForallStatement(U, Child);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
        for (const Decl *Member : Declaration->decls()) {
            const auto *Variable = dyn_cast<VarDecl>(Member);
            if (!Variable || !Variable->getInit() || !Variable->hasLocalStorage() ||
                Variable->getType()->isArrayType())
                U.Report.error(Member->getLocation(),
                               "a 'forall' declares only initialized variables that are not arrays");
            else
                checkForallExpression(U, Variable->getInit(), false);
        }
    } else if (isa<Expr>(S) && storedBy(cast<Expr>(S)->IgnoreParens())) {
        checkForallExpression(U, cast<Expr>(S), true);
    } else {
        U.Report.error(S->getBeginLoc(), "a 'forall' holds only assignments, declarations, 'if' and 'for'");
    }
}

std::vector<const Directive *> directivesOf(const Nest &N) {
    std::vector<const Directive *> Result{&N.Mark};
    TokenRange Tokens = N.U.Log.range(N.Mark.Loop->getSourceRange());
    for (const Directive &D : N.P.All)
        if (Tokens.contains(D.Tokens.Begin))
            Result.push_back(&D);
    return Result;
}

void checkForm(const Nest &N) {
    const Unit &U = N.U;
    for (const Directive *D : directivesOf(N)) {
        if (D->Kind == DirectiveKind::Independent) {
            checkHeader(U, D->Loop);
            checkJumps(U, D->Loop, D->Function);
        } else if (D->Kind == DirectiveKind::Forall && !N.isForall()) {
            U.Report.error(
                D->Loc, "a 'forall' inside an 'independent' loop is not supported; move it into a function");
        } else if (!D->marksLoop() && D->Kind != DirectiveKind::OnHome) {
            U.Report.error(D->Loc,
                           "the " + quoted(D->Keyword) + " directive cannot stand in a parallel loop");
        }
    }
    if (N.isForall())
        checkForallStatement(U, N.Mark.Loop);
    // Processes share no memory, so what is atomic among threads would be lost among them.
    const Stmt *Update = findPart(N.Mark.Loop, [](const Stmt *S) {
        return isa<AtomicExpr>(S) || (isa<AsmStmt>(S) && cast<AsmStmt>(S)->getNumOutputs() > 0);
    });
    if (Update || holdsLine(U.Log, U.Log.range(N.Mark.Loop->getSourceRange()),
                            {"pragma omp atomic", "pragma omp critical"}))
        U.Report.error((Update ? Update : N.Mark.Loop)->getBeginLoc(),
                       "a parallel loop cannot hold atomic updates, critical sections or assembly with "
                       "outputs; use a 'reduction' clause");
}

} // namespace hpf
