// One function for each schedule; see <hpf/loop.h>, <hpf/sweep.h> and <hpf/threads.h>.
#include "emit/Body.h"
#include "emit/Parts.h"

using namespace clang;

namespace hpf {

using namespace rt;

namespace {

class KernelWriter {
public:
    KernelWriter(Rewriter &Outside, const Kernel &Plan, const KernelForm &Form, Code &Out)
        : R(Outside), Plan(Plan), N(*Plan.N), Form(Form), Out(Out), Private(Outside, Plan),
          MayRunAsWritten(Form.Tried && !(Form.Tried->Flags & HPF_ONLY_TIMED)) {}

    void run() {
        if (Plan.Schedule == Kernel::InOrder)
            return body(false, true);
        if (Plan.Schedule == Kernel::Static && !R.Processes)
            return withoutTiles();
        // As in C, an inner loop's index is set only if the loop around it has an iteration.
        const bool SetsInner =
            llvm::any_of(llvm::drop_begin(Plan.Levels), [](const Level &L) { return L.IsIndexLive; });
        const std::string Test = describeLevels(R, Plan, SetsInner ? 1 : Plan.Levels.size(), Out);
        noteHome();
        Out.open("if (" + Test + ")");
        for (const auto &[Number, Each] : llvm::enumerate(Plan.Levels))
            if (SetsInner && Number > 0)
                Out.open(format("if (HPF_LEVEL({0}, {1}))", Number, levelArguments(R, N, Each)));
        describeNest(R, Plan, Private.declare(Out), Out);
        Plan.Sweep ? sweep() : Form.IsTested ? testedTiles() : tiles();
        for (size_t Number = Plan.Levels.size(); Number-- > 0;) {
            if (SetsInner || Number == 0)
                Out.close();
            leaveIndex(Number);
        }
    }

private:
    void noteHome() {
        const std::string Home = describeHome(Plan, [&](const Expr *E) { return describe(E, R.U.Context); });
        if (!Plan.Homes.empty() && !StringRef(Home).contains("*/") && !StringRef(Home).contains("/*"))
            Out.raw(" /* " + Home + " */");
    }

    void leaveIndex(size_t Number) {
        const Loop &L = *Plan.Levels[Number].L;
        const StringRef Index = L.Head.Index->getName();
        const char *Condition = Form.IsTested     ? "if (hpf_runs) "
                                : MayRunAsWritten ? "if (!hpf_is_plain) "
                                                  : "";
        if (Plan.Levels[Number].IsIndexLive)
            Out.line(format("{0}{1} = ({2})HPF_AFTER_LEVEL({3});", Condition, Index, indexType(L), Number));
        else if (Form.IsPrincipal && !R.U.isDeclaredWithin(L.Head.Index, N.Mark.Loop))
            Out.line("(void)sizeof " + Index + ";");
    }

    const char *errnoEffect() const {
        return N.ResetsErrno ? "HPF_RESETS_ERRNO" : N.SetsErrno ? "HPF_SETS_ERRNO" : "0";
    }

    std::string forkEffects() const {
        return !Plan.Levels[0].IsUneven ? errnoEffect() : format("{0} | HPF_UNEVEN", errnoEffect());
    }

    void withoutTiles() {
        Level Only = Plan.Levels[0];
        Only.IsDense = Only.MayLeaveHome = Only.IsUneven = false;
        Out.line(format("HPF_FORK({0}, {1}, {2});", fileAndLine(R.U, N.Mark.Loop->getForLoc()), forkEffects(),
                        levelArguments(R, N, Only)));
        const bool Tests =
            Plan.Body.Children.back().Kind == Node::For || !Plan.Refutations.empty() || !Plan.Guards.empty();
        if (Tests)
            Out.open("if (hpf_blocks)");
        emitRefutations(R, Plan, Out);
        bodies(guardText(R, N, Plan.Guards));
        if (Tests)
            Out.close();
        leaveIndex(0);
    }

    void tiles() {
        if (R.U.Opts.Check)
            R.Out.Instrument.declareChecks(Plan, Out);
        const std::string Function = Form.Shared ? outline(R, *Form.Shared, Out) : "";
        if (Form.Shared)
            Out.open("if (!hpf_chained || !" + deferral(*Form.Shared, Function) + ")");
        Out.line(Form.Tried ? "hpf_loop *const hpf_running = hpf_loop_try(&hpf_described, &hpf_text);"
                            : "hpf_loop *const hpf_running = hpf_loop_begin(&hpf_described);");
        if (MayRunAsWritten)
            Out.open("if (!(hpf_is_plain = !hpf_running))");
        inThreads(Plan.Schedule == Kernel::Tiles && !R.Out.Constructs.at(N.Mark.Loop)->Spanned, [&] {
            Out.open("while ((hpf_now = hpf_loop_next(hpf_running)))");
            Private.beginTile(Out);
            bodies("hpf_now->hpf_counted", Function);
            Private.endTile(Out);
            Out.close();
        });
        if (MayRunAsWritten)
            Out.close();
        if (Form.Shared)
            Out.close();
    }

    void testedTiles() {
        Out.open("if (!hpf_runs)");
        Out.line(format("hpf_fits = hpf_fits && hpf_pass_fits(&hpf_described, {0});", Form.Costs));
        Out.reopen("else");
        tiles();
        Out.close();
    }

    void sweep() {
        describeSweep(Plan, Out);
        Out.open("if (!hpf_runs)");
        Out.line("hpf_fits = hpf_fits && hpf_sweep_fits(&hpf_described, &hpf_order);");
        if (Form.Tried)
            Out.line("hpf_fits = hpf_fits && !(hpf_is_plain = hpf_sweep_declines(&hpf_text));");
        Out.reopen("else");
        Out.line("hpf_loop *const hpf_running = hpf_sweep_begin(&hpf_described, &hpf_order);");
        inThreads(N.Carried.empty(), [&] {
            Out.line("hpf_strip hpf_lean;");
            Out.open("while ((hpf_now = hpf_sweep_next(&hpf_lean)))");
            emitRelay(N.Carried, "hpf_relay_take", Out);
            Private.beginTile(Out);
            counted(true);
            Private.endTile(Out);
            Out.close();
            emitRelay(N.Carried, "hpf_relay_pass", Out);
        });
        if (Plan.Sweep->MayRemap)
            Out.line("hpf_sweep_restore();");
        Out.close();
    }

    /// From after the beginning of `hpf_running` to its end.
    void inThreads(bool StartsThem, llvm::function_ref<void()> OverTiles) {
        if (N.SetsErrno)
            Out.line(format("hpf_loop_track_errno(hpf_running, {0});", int{N.ResetsErrno}));
        if (R.Processes && llvm::any_of(N.Calls, [](const CallUse &Use) {
                return Use.Does.MayStop || Use.Does.UnknownCall;
            }))
            Out.line("hpf_loop_may_stop(hpf_running);");
        if (R.U.Opts.Model.Threads && StartsThem)
            Out.directive(
                ompPragma(R.U, "parallel num_threads(hpf_loop_threads(hpf_running)) private(hpf_now)"));
        const bool HasBlock = Private.isNeeded() || Plan.Sweep || R.U.Opts.Check;
        if (HasBlock)
            Out.open();
        Private.declareInThread(Out);
        if (R.U.Opts.Check)
            Out.line("HPF_CHECK_THREAD(0);");
        Private.beginThread(Out);
        OverTiles();
        Private.endThread(Out);
        if (HasBlock)
            Out.close();
        Private.combine(Out);
    }

    /// `Function`, if there is one, stands for the counted body.
    void bodies(const std::string &IsCounted, const std::string &Function = "") {
        if (!Plan.hasCountedBody())
            return body(false, true);
        if (!Plan.hasGeneralBody() || Form.IsTested)
            return counted(true);
        Out.open("if (" + IsCounted + ")");
        if (Function.empty())
            counted(false);
        else
            Out.line(format("{0}(hpf_now, {1});", Function,
                            Form.Shared->Captures.empty() ? "0" : "&hpf_captured"));
        Out.reopen("else");
        if (R.Processes || (Plan.Flags & HPF_DEFERS))
            Out.raw(" HPF_COLD;");
        body(false, true);
        Out.close();
    }

    /// A vectorized square root does not set errno, so a program that reads it gets a second body.
    void counted(bool IsLast) {
        if (Plan.Schedule == Kernel::Static && R.Processes)
            Out.line(format("HPF_FORK_IN_TILE({0});", forkEffects()));
        if (Plan.VectorRoots.empty())
            return withDenseCopies(IsLast);
        Out.open("if (hpf_watches(HPF_WATCH_ERRNO))");
        Out.line("enum { hpf_roots_set_errno = 1 };");
        withDenseCopies(false);
        Out.reopen("else");
        withDenseCopies(IsLast);
        Out.close();
    }

    void withDenseCopies(bool IsLast) {
        if (Plan.Inspected)
            return emitInspected(R.Out, Plan, Private, Out);
        const std::string Opening = Private.denseOpening();
        if (Opening.empty())
            return body(true, IsLast);
        Out.open("if (" + Opening + ")");
        emitBody(R.Out, Plan, Private, {true, false, true}, Out);
        Out.reopen("else");
        body(true, IsLast);
        Out.close();
    }

    /// What watches for rare values, or keeps a declaration that a step does not use, would draw warnings of
    /// its own. So would a pointer that views have made needless.
    void body(bool IsCounted, bool IsLast) {
        const bool IsLikeSource = Private.watches().All.empty() && Plan.Kept.empty() && !R.U.Opts.Check &&
                                  !(IsCounted && (Plan.Flags & HPF_USES_VIEWS));
        emitBody(R.Out, Plan, Private, {IsCounted, Form.IsPrincipal && IsLast && IsLikeSource}, Out);
    }

    Rewriter &R;
    const Kernel &Plan;
    const Nest &N;
    const KernelForm &Form;
    Code &Out;
    const Partials Private;
    const bool MayRunAsWritten;
};

} // namespace

void emitKernel(Rewriter &Outside, const Kernel &Plan, const KernelForm &Form, Code &Out) {
    Plan.Triangle ? emitTriangle(Outside, Plan, Form, Out) : KernelWriter(Outside, Plan, Form, Out).run();
}

void emitRelay(ArrayRef<const VarDecl *> Variables, StringRef Function, Code &Out) {
    if (Variables.empty())
        return;
    auto each = [&](const char *Pattern) {
        for (const VarDecl *Variable : Variables)
            Out.line(format(Pattern, Variable->getName()));
    };
    Out.open();
    Out.open("struct");
    each("__typeof__({0}) hpf_is_{0};");
    Out.close(" hpf_baton;");
    each("hpf_baton.hpf_is_{0} = {0};");
    Out.line(Function + "(&hpf_baton, sizeof hpf_baton);");
    each("{0} = hpf_baton.hpf_is_{0};");
    Out.close();
}

} // namespace hpf
