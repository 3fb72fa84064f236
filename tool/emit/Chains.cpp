// Outlined bodies, and the statements around deferred nests.
#include "emit/Body.h"
#include "emit/Parts.h"
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace hpf {

std::string outline(Rewriter &R, const DeferredNest &L, Code &Out) {
    const Nest &N = *L.Plan.N;
    const std::string Name = format("hpf_{0}_nest{1}", N.Mark.Function->getName(), R.Out.OutlinedCount++);
    std::string Members;
    std::vector<std::string> Values;
    Code To(N.Mark.Loop->getForLoc());
    To.open(format(
        "static void {0}(const hpf_tile *hpf_now, const void *hpf_captured __attribute__((__unused__)))",
        Name));
    for (const DeferredNest::Capture &Each : L.Captures) {
        Members += format("{0} {1}; ", Each.Type, Each.Name);
        Values.push_back(Each.MayBeNull
                             ? format("{0} ? {1} : 0", R.text(Each.MayBeNull), R.value(Each.Lvalue))
                             : R.value(Each.Lvalue));
        To.line(
            format("const {0} {1} = ((const struct {2} *)hpf_captured)->{1};", Each.Type, Each.Name, Name));
    }
    for (const auto &[Variable, Type] : L.Scratch)
        To.line(format("{0} {1};", Type, Variable));
    if (!Values.empty())
        Out.line(format("const struct {0} hpf_captured = {1};", Name, braced(Values)));

    llvm::SaveAndRestore Guard(R.Out.StandIns, L.RootTypes);
    emitBody(R.Out, L.Plan, Partials(R, L.Plan), {true, false, false, false, L.Replaced}, To);
    To.close();
    R.Out.Ahead += (Members.empty() ? "" : format("struct {0} {{ {1}}; ", Name, Members)) +
                   format("static hpf_body {0}; ", Name);
    R.Out.Behind += To.text();
    return Name;
}

std::string deferral(const DeferredNest &L, const std::string &Function) {
    return format("hpf_defer(&hpf_described, {0}, {1}, {2}{3})", Function,
                  L.Captures.empty() ? "0, 0" : "&hpf_captured, sizeof hpf_captured",
                  L.ReachesScalars ? "HPF_REACHES_SCALARS" : "0",
                  L.Plan.N->SetsErrno ? " | HPF_SETS_ERRNO" : "");
}

void emitDeferral(Rewriter &R, const DeferredNest &L, Code &Out) {
    Out.line("int hpf_waits = 0;");
    Out.open("if (hpf_chained)");
    if (L.LoadsScalars)
        Out.line("hpf_chain_flush(HPF_SCALARS);");
    const bool IsGuarded = L.Like->Provided || !L.Like->Guards.empty();
    if (IsGuarded)
        Out.open(
            "if (" +
            (L.Like->Provided ? describeProviso(R, *L.Like, Out) : guardText(R, *L.Plan.N, L.Like->Guards)) +
            ")");
    Out.open("if (" + describeLevels(R, L.Plan, L.Plan.Levels.size(), Out) + ")");
    describeNest(R, L.Plan, "0", Out);
    Out.line("hpf_waits = " + deferral(L, outline(R, L, Out)) + ";");
    Out.close();
    if (IsGuarded)
        Out.close();
    Out.line("if (!hpf_waits)");
    Out.body("hpf_chain_flush(HPF_ELEMENTS);");
    Out.close();
}

static const FunctionDecl *joinerAround(const Unit &U, const Chains &All, const Stmt *S) {
    auto Found =
        llvm::find_if(All.Joiners, [&](const FunctionDecl *F) { return U.isWithin(S, F->getBody()); });
    return Found == All.Joiners.end() ? nullptr : *Found;
}

bool concernsChains(const Chains &All, const Stmt *S) {
    return All.Scopes.count(S) || All.Passes.count(S) || All.Flushes.count(S) ||
           (isa<CompoundStmt>(S) &&
            llvm::any_of(All.Joiners, [&](const FunctionDecl *F) { return F->getBody() == S; }));
}

std::string emitInChain(Rewriter &R, const Stmt *S, const std::string &Text) {
    const Chains &All = R.Out.M.Tiled;
    std::vector<std::string> Before;
    if (auto Flush = All.Flushes.find(S); Flush != All.Flushes.end())
        Before.emplace_back(Flush->second == Touch::Scalars ? "HPF_FLUSH(HPF_SCALARS)"
                                                            : "HPF_FLUSH(HPF_ELEMENTS)");
    if (All.Passes.count(S))
        Before.push_back("HPF_PASS(" + cast<CallExpr>(S)->getDirectCallee()->getName().str() + ")");
    if (const auto *E = dyn_cast<Expr>(S))
        return format(storedBy(E) && R.U.isDiscarded(E) ? "({0}, (void)({1}))" : "({0}, {1})",
                      llvm::join(Before, ", "), Text);
    const FunctionDecl *Joiner = joinerAround(R.U, All, S);
    if (All.Scopes.count(S))
        Before.push_back(format("HPF_CHAIN({0})", Joiner ? "hpf_joined" : "0"));
    if (Joiner && Joiner->getBody() == S)
        return "{ HPF_JOIN;" + Text.substr(1);
    Code Out(S->getBeginLoc(), false);
    Out.open();
    Out.raw(" " + llvm::join(Before, "; ") + ";");
    Out.source(S->getBeginLoc(), Text);
    Out.close();
    return Out.text();
}

} // namespace hpf
