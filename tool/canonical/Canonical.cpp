// Chooses the loops to convert, and takes them through the steps, outer ones first.
#include "canonical/Canonical.h"
#include "analysis/Rules.h"
#include "canonical/Parts.h"
#include "source/Lines.h"
#include "source/OwnOpenMP.h"

using namespace clang;

namespace hpf {

/// Whether the loop has anything that a step might convert.
static bool isIrregular(const ForStmt *For) {
    const Header Head = parseHeader(For);
    return !Head.Index || Head.DoesMore || mentions(Head.Bound, Head.Index) ||
           anyPart(For->getBody(), [](const Stmt *S) {
               const VarDecl *Variable = variableOf(storedBy(S));
               return Variable && !Variable->getType()->isFloatingType() &&
                      (!asBinary(S, BO_Assign) || mentions(cast<BinaryOperator>(S)->getRHS(), Variable));
           });
}

/// The program's own pragmas are about the text as it is, and need their loop right after them.
static bool hasOwnPragmas(const SubjectLoop &Loop) {
    const TokenLog &Log = Loop.P.U.Log;
    const TokenRange Own = Log.range(Loop.For->getSourceRange());
    if (Own.End == 0 || Log[Own.Begin].File != Log[Own.End - 1].File ||
        Log.Pragmas.lower_bound(Own.Begin) != Log.Pragmas.lower_bound(Own.End) || holdsOpenMP(Log, Own) ||
        holdsLine(Log, Own, {"define", "undef", "include"}))
        return true;
    return !Loop.Mark &&
           (holdsActivePragma(Log, {Own.Begin - 1, Own.Begin + 1}) ||
            (!Loop.IsClaimed && holdsOpenMP(Log, Log.range(Loop.Function->getBody()->getSourceRange()))));
}

/// Without a directive, that is a loop which might run in parallel.
static bool mayGain(const SubjectLoop &Loop) {
    const Program &P = Loop.P;
    if (Loop.Mark)
        return true;
    if (anyPart(Loop.For, [&](const Stmt *S) {
            return isa<ReturnStmt, GotoStmt>(S) || (isa<BreakStmt>(S) && jumpTarget(P.U, S) == Loop.For);
        }))
        return false;
    return Loop.IsClaimed ||
           (P.U.Opts.Transform && !P.U.Opts.Model.isSerial() &&
            llvm::all_of(Loop.Calls, std::mem_fn(&Effects::isPure)) &&
            !anyPart(Loop.For, [&](const Stmt *S) { return P.Marks.count(dyn_cast<ForStmt>(S)) > 0; }) &&
            anyPart(Loop.For,
                    [&](const Stmt *S) { return accessedBy(S) && P.Pointers.mayBeMapped(accessedBy(S)); }));
}

static void findSubjects(const Program &P, const FunctionDecl *Function, std::vector<SubjectLoop> &Found) {
    forEachPart(Function->getBody(), [&](const Stmt *S) {
        const auto *For = dyn_cast<ForStmt>(S);
        if (!For || !isIrregular(For))
            return;
        bool IsInLoop = false, IsInNest = false;
        for (const Stmt *Outer = P.U.parentOf(S); Outer; Outer = P.U.parentOf(Outer)) {
            IsInLoop |= isLoop(Outer);
            IsInNest |= P.Marks.count(dyn_cast<ForStmt>(Outer)) > 0;
        }
        const Directive *Mark = P.Marks.lookup(For);
        SubjectLoop Loop{P, Function, For, Mark, Mark || IsInNest, Mark ? !IsInNest : !IsInLoop};
        forEachPart(For, [&](const Stmt *Part) {
            if (const auto *Call = dyn_cast<CallExpr>(Part))
                Loop.Calls.push_back(P.Calls.of(Call));
        });
        if (!mayGain(Loop) || hasOwnPragmas(Loop))
            return;
        // The graph must show the function before any loop has changed.
        P.Live.graphOf(Function);
        Found.push_back(std::move(Loop));
    });
}

bool canonicalizeLoops(Unit &U, const Program &P) {
    std::vector<SubjectLoop> Loops;
    for (const FunctionDecl *Function : U.Functions)
        findSubjects(P, Function, Loops);

    // An outer counter needs the trips of the inner loops, so all conditions come first.
    bool HasChanged = false;
    std::vector<Surroundings> Around(Loops.size());
    for (auto [Loop, Own] : llvm::zip(Loops, Around)) {
        Editor Edit(U, Loop.For->getForLoc());
        solveCondition(Loop, Edit, &Own);
        HasChanged |= Edit.hasReplaced();
    }
    for (auto [Loop, Own] : llvm::zip(Loops, Around)) {
        Editor Edit(U, Loop.For->getForLoc());
        const TokenRange Tokens = U.tokensOf(Loop.For);
        if (Surroundings More = Own; replaceCounters(Loop, Edit, More))
            Own = std::move(More);
        else
            Edit.undo();
        std::vector<Stmt *> Statements = Own.Before;
        Statements.push_back(const_cast<ForStmt *>(Loop.For));
        llvm::append_range(Statements, Own.After);
        if (Statements.size() > 1)
            Edit.replace(U.parentOf(Loop.For), Loop.For, Edit.block(Statements, Tokens));
        HasChanged |= Edit.hasReplaced();
    }
    if (HasChanged)
        U.reindex();
    return HasChanged;
}

} // namespace hpf
