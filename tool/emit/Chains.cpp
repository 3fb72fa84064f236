#include "emit/Chains.h"
#include "emit/Body.h"
#include "emit/Loops.h"
#include "emit/Sweeps.h"
#include "program/ThreadState.h"
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace hpf {
namespace {

class LinkWriter {
public:
    LinkWriter(Rewriter &R, const Link &L)
        : R(R), L(L), N(*L.Plan.N),
          Name(format("hpf_{0}_nest{1}", N.Mark.Function->getName(), R.Out.LinkCount++)),
          Out(codeFor(R.U, N.Mark.Loop)) {}

    std::string run(const std::string &Ordinary) {
        function();
        Out.raw("{ HPF_BEGIN_LOOP");
        Out.line("int hpf_waits = 0;");
        // What the program watches must be there when the nest has ended.
        Out.open(format("if (hpf_chained && hpf_watches(HPF_WATCH_FLAGS{0}))",
                        effectOnErrno(N.P, N.Mark.Loop) == ErrnoEffect::None ? "" : " | HPF_WATCH_ERRNO"));
        Out.line("hpf_chain_settle(HPF_ELEMENTS);");
        Out.reopen("else if (hpf_chained)");
        if (L.LoadsScalars)
            Out.line("hpf_chain_settle(HPF_SCALARS);");
        if (L.Like->Provided) {
            Out.line("int hpf_fits;");
            emitProviso(R, *L.Like, Out);
            Out.open("if (hpf_fits)");
        } else if (!L.Like->Guards.empty()) {
            Out.open("if (" + guardText(R, N, L.Like->Guards) + ")");
        }
        Out.open("if (hpf_chain_open())");
        offer();
        Out.close();
        Out.line("hpf_waits = hpf_chain_close();");
        if (L.Like->Provided || !L.Like->Guards.empty()) {
            Out.reopen("else");
            Out.line("hpf_chain_settle(HPF_ELEMENTS);");
            Out.close();
        }
        Out.close();
        Out.line("HPF_END_LOOP");
        Out.line("if (!hpf_waits) " + Ordinary);
        Out.close();
        return Out.Text;
    }

private:
    void offer() {
        Out.line("static hpf_loop_site hpf_here = {" + siteOf(R.U, N.Mark.Loop->getForLoc()) + ", 0};");
        Out.line(format("hpf_level hpf_levels[{0}];", L.Plan.Levels.size()));
        for (auto [Number, Level] : llvm::enumerate(L.Plan.Levels))
            Out.open(format("if (hpf_level_set(&hpf_levels[{0}], {1}, &hpf_here.hpf_at))", Number,
                            levelArguments(R, N, Level)));
        describeNest(R, L.Plan, "0", Out);
        std::vector<std::string> Values;
        for (const Link::Capture &Each : L.Captures)
            Values.push_back(Each.MayBeNull
                                 ? format("{0} ? {1} : 0", R.text(Each.MayBeNull), R.value(Each.Lvalue))
                                 : R.value(Each.Lvalue));
        if (!Values.empty())
            Out.line(format("const struct {0} hpf_captured = {1};", Name, braced(Values)));
        Out.line(format("hpf_chain_add(&hpf_described, {0}, {1}, {2});", Name,
                        Values.empty() ? "0, 0" : "&hpf_captured, sizeof hpf_captured",
                        int{L.ReachesScalars}));
        for (size_t K = 0; K < L.Plan.Levels.size(); ++K)
            Out.close();
    }

    void function() {
        std::string Members;
        for (const Link::Capture &Each : L.Captures)
            Members += format("{0} {1}; ", Each.Type, Each.Name);
        R.Out.Ahead += (Members.empty() ? "" : format("struct {0} {{ {1}}; ", Name, Members)) +
                       format("static hpf_body {0}; ", Name);
        Code To(0);
        To.line("HPF_BEGIN_LOOP");
        To.open(format("static void {0}(const hpf_tile *hpf_now, const void *hpf_captured)", Name));
        for (const Link::Capture &Each : L.Captures)
            To.line(format("const {0} {1} = ((const struct {2} *)hpf_captured)->{1};", Each.Type, Each.Name,
                           Name));
        for (const auto &[Variable, Type] : L.Scratch)
            To.line(format("{0} {1};", Type, Variable));
        To.open("");
        llvm::SaveAndRestore Guard(R.Out.StandIns, L.RootTypes);
        BodyForm Form;
        Form.Replaced = L.Replaced;
        emitBody(R.Out, L.Plan, Partials(R, L.Plan), true, To, Form);
        To.close();
        To.line("(void)hpf_captured;");
        To.close();
        To.line("HPF_END_LOOP");
        R.Out.Behind += To.Text;
    }

    Rewriter &R;
    const Link &L;
    const Nest &N;
    std::string Name;
    Code Out;
};

const FunctionDecl *joinerAround(const Unit &U, const Chains &All, const Stmt *S) {
    auto Found =
        llvm::find_if(All.Joiners, [&](const FunctionDecl *F) { return U.isWithin(S, F->getBody()); });
    return Found == All.Joiners.end() ? nullptr : *Found;
}

} // namespace

bool concernsChains(const Chains &All, const Stmt *S) {
    return All.Links.count(S) || All.Scopes.count(S) || All.Passes.count(S) || All.Settles.count(S) ||
           (isa<CompoundStmt>(S) &&
            llvm::any_of(All.Joiners, [&](const FunctionDecl *F) { return F->getBody() == S; }));
}

std::string emitInChain(Rewriter &R, const Stmt *S, const std::string &Text) {
    const Chains &All = R.Out.Tiled;
    if (auto Waiting = All.Links.find(S); Waiting != All.Links.end())
        return LinkWriter(R, Waiting->second).run(Text);
    std::vector<std::string> Before;
    if (auto Settle = All.Settles.find(S); Settle != All.Settles.end())
        Before.emplace_back(Settle->second == Touch::Scalars ? "HPF_SETTLE(HPF_SCALARS)"
                                                             : "HPF_SETTLE(HPF_ELEMENTS)");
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
    return format("{{ {0}; {1} }", llvm::join(Before, "; "), Text);
}

} // namespace hpf
