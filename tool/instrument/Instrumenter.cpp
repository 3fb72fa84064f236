// The order in which they have their say.
#include "instrument/Instrumenter.h"
#include "instrument/Arrays.h"
#include "instrument/Parts.h"

using namespace clang;

namespace hpf {

using Change = Instrumentation::Change;

Instrumenter::Instrumenter(const Program &P, const Module &M, Printer &Print)
    : Stopping(P), P(P), Text(P, M.Constructs) {
    if (P.U.Opts.Check)
        Checking.emplace(P, M.Constructs, Print);
}

Change Instrumenter::expression(Rewriter &R, const Expr *E, llvm::function_ref<Change()> Accessor) {
    const auto *Call = dyn_cast<CallExpr>(E);
    if (R.IsPlain && Call && Text.takesPlainPointers(Call))
        return emitWithMembers(R, E, [&] { return R.withParts(E); });
    if (R.IsPlain && Call && Text.isCopied(Call))
        return R.callPlainCopy(Call);
    auto operation = [&]() -> Change {
        if (const auto *Name = dyn_cast<DeclRefExpr>(E))
            return rewriteName(R, Name);
        const Change New = Call ? rewriteCall(R, Call) : Accessor();
        return Call && isProfiled(R, Call) ? profiled(Call, New ? *New : R.withParts(Call)) : New;
    };
    auto usual = [&] {
        const Change New = operation();
        return New ? *New : R.withParts(E);
    };
    if (Change WithMembers = emitWithMembers(R, E, usual))
        return WithMembers;
    const Change Ordered = emitInOrder(R, E, usual);
    return Ordered ? Ordered : operation();
}

Change Instrumenter::around(Rewriter &R, const Stmt *S, Change New) {
    auto plain = [&] { return R.withParts(S); };
    New = withCompletions(R, S, std::move(New));
    if (Stopping.Calls.count(S))
        New = "(hpf_last_words(), " + (New ? *New : plain()) + ")";
    return withOutsideWorld(R, S, Checking ? Checking->add(R, S, std::move(New), plain) : New, plain);
}

void Instrumenter::insert(Rewriter &R, const Stmt *S, Replacements &Edits) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        declareArrays(R, Declaration, Edits);
    takeOrder(R, S, Edits);
}

void Instrumenter::testCallees(Rewriter &Outside, const Construct &C, Code &Out) {
    emitCalleeCheck(Outside, C, Out);
}

} // namespace hpf
