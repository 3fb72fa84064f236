// Prints a marked loop: its variants, their steps, and each step's calls of the runtime.
#include "emit/Loops.h"
#include "emit/Body.h"
#include "emit/CalleeCheck.h"
#include "emit/Checks.h"
#include "emit/CollisionCheck.h"
#include "emit/Sweeps.h"
#include "plan/SweepPlan.h"
#include "report/Remarks.h"

using namespace clang;

namespace hpf {
namespace {

class StepWriter {
public:
    StepWriter(Rewriter &Outside, const LoopPlan &Plan, Code &Out)
        : R(Outside), Plan(Plan), N(*Plan.N), Out(Out), Private(Outside, Plan) {}

    void run() {
        if (Plan.RunsAsWritten)
            return emitBody(R.Out, Plan, Private, false, Out);
        std::string Home = describeHome(Plan);
        Out.open("");
        if (!StringRef(Home).contains("*/") && !StringRef(Home).contains("/*"))
            Out.raw(" /* " + Home + " */");
        Out.line("static hpf_loop_site hpf_here = {" + siteOf(R.U, N.Mark.Loop->getForLoc()) + ", 0};");
        Out.line(format("hpf_level hpf_levels[{0}];", Plan.Levels.size()));
        level(0);
        Out.close();
    }

private:
    /// As in C, an inner loop's header is evaluated only if the loop around it has an iteration.
    void level(size_t Number) {
        if (Number == Plan.Levels.size())
            return Plan.Sweep ? sweep() : nest();
        const Level &Level = Plan.Levels[Number];
        Out.open(format("if (hpf_level_set(&hpf_levels[{0}], {1}, &hpf_here.hpf_at))", Number,
                        levelArguments(R, N, Level)));
        level(Number + 1);
        Out.close();
        StringRef Index = Level.L->Head.Index->getName();
        if (Level.IsIndexLive && Plan.Sweep)
            Out.line("if (hpf_runs)");
        if (Level.IsIndexLive)
            Out.line(format("{0} = ({1})(hpf_levels[{2}].hpf_first + hpf_levels[{2}].hpf_trips * "
                            "hpf_levels[{2}].hpf_step);",
                            Index, indexType(*Level.L), Number));
        else if (!R.U.isDeclaredWithin(Level.L->Head.Index, N.Mark.Loop))
            Out.line("(void)sizeof " + Index + ";");
    }

    void nest() {
        describeNest(R, Plan, Private.declare(Out), Out);
        if (R.Out.Checking)
            R.Out.Checking->declare(Plan, Out);
        Out.line("hpf_loop *const hpf_running = hpf_loop_begin(&hpf_described);");
        if (R.U.Opts.Model.Threads && !R.Out.Constructs.lookup(N.Mark.Loop)->Spanned)
            Out.directive(ompPragma(R.U, "parallel num_threads(hpf_loop_threads(hpf_running))"));
        Out.open("");
        Private.declareInThread(Out);
        if (R.Out.Checking)
            Checks::declareInThread(Out);
        Out.line("const hpf_tile *hpf_now;");
        Private.beginThread(Out);
        Out.open("while ((hpf_now = hpf_loop_next(hpf_running)))");
        Private.beginTile(Out);
        bool HasBoth = Plan.hasCountedBody() && Plan.hasGeneralBody();
        Out.open(HasBoth ? "if (hpf_now->hpf_counted)" : "");
        emitBody(R.Out, Plan, Private, Plan.hasCountedBody(), Out);
        if (HasBoth) {
            Out.reopen("else");
            emitBody(R.Out, Plan, Private, false, Out);
        }
        Out.close();
        Private.endTile(Out);
        Out.close();
        Private.endThread(Out);
        Out.close();
        Private.combine(Out);
    }

    void sweep() {
        describeNest(R, Plan, Private.declare(Out), Out);
        describeSweep(Plan, Out);
        Out.open("if (!hpf_runs)");
        Out.line("hpf_fits = hpf_fits && hpf_sweep_fits(&hpf_described, &hpf_order);");
        Out.reopen("else");
        Out.line("hpf_loop *const hpf_running = hpf_sweep_begin(&hpf_described, &hpf_order);");
        if (R.U.Opts.Model.Threads && N.Carried.empty())
            Out.directive(ompPragma(R.U, "parallel num_threads(hpf_loop_threads(hpf_running))"));
        Out.open("");
        Private.declareInThread(Out);
        Out.line("const hpf_tile *hpf_now;");
        Out.line("hpf_strip hpf_lean;");
        Private.beginThread(Out);
        Out.open("while ((hpf_now = hpf_sweep_next(&hpf_lean)))");
        emitRelay(N, "hpf_relay_take", Out);
        Private.beginTile(Out);
        emitSweepTile(R.Out, Plan, Private, Out);
        Private.endTile(Out);
        Out.close();
        emitRelay(N, "hpf_relay_pass", Out);
        Private.endThread(Out);
        Out.close();
        Private.combine(Out);
        if (Plan.Sweep->MayRemap)
            Out.line("hpf_sweep_restore();");
        Out.close();
    }

    Rewriter &R;
    const LoopPlan &Plan;
    const Nest &N;
    Code &Out;
    Partials Private;
};

void emitVariant(Rewriter &Outside, const Variant &V, Code &Out) {
    if (V.Streams)
        Out.line(format("hpf_streams *const hpf_kept = hpf_streams_create({0});", V.Streams));
    for (const LoopPlan &Step : V.Steps) {
        StepWriter(Outside, Step, Out).run();
        if (V.Streams)
            Out.line(&Step == &V.Steps.back() ? "hpf_streams_destroy(hpf_kept);"
                                              : "hpf_streams_rewind(hpf_kept);");
    }
}

/// Leaves `hpf_fits` false if it has not run. Sweeps are gone through twice: no step runs until all of them
/// have been found to suit their arrays.
void emitProvisional(Rewriter &Outside, const Variant &V, Code &Out) {
    bool HasSweeps = llvm::any_of(V.Steps, [](const LoopPlan &Step) { return Step.Sweep != nullptr; });
    Out.line(HasSweeps ? "int hpf_fits, hpf_runs;" : "int hpf_fits;");
    emitProviso(Outside, V, Out);
    Out.open(HasSweeps ? "for (hpf_runs = 0; hpf_fits && hpf_runs < 2; hpf_runs++)" : "if (hpf_fits)");
    for (const LoopPlan &Step : V.Steps) {
        if (HasSweeps && !Step.Sweep)
            Out.line("if (hpf_runs)");
        StepWriter(Outside, Step, Out).run();
    }
    Out.close();
}

void emitGuarded(Rewriter &Outside, const Nest &N, ArrayRef<Variant> Variants, Code &Out) {
    for (const Variant &V : Variants) {
        std::string Test = V.Guards.empty() ? "" : "if (" + guardText(Outside, N, V.Guards) + ")";
        if (&V != Variants.begin())
            Out.reopen("else" + std::string(Test.empty() ? "" : " ") + Test);
        else if (Variants.size() > 1)
            Out.open(Test);
        emitVariant(Outside, V, Out);
    }
    if (Variants.size() > 1)
        Out.close();
}

class SequentialRewriter : public Rewriter {
public:
    using Rewriter::Rewriter;
    using Rewriter::withParts;
};

void emitVariants(Rewriter &Outside, const Nest &N, ArrayRef<Variant> Variants, Code &Out) {
    if (Variants.empty())
        return Out.raw(Outside.Out.Print.lineDirective(N.Mark.Loop->getForLoc()) +
                       SequentialRewriter(Outside.Out).withParts(N.Mark.Loop));
    if (!Variants.front().Provided)
        return emitGuarded(Outside, N, Variants, Out);
    emitProvisional(Outside, Variants.front(), Out);
    Out.open("if (!hpf_fits)");
    emitVariants(Outside, N, Variants.drop_front(), Out);
    Out.close();
}

/// An open block to take the place of a statement.
Code blockFor(const Unit &U, const Stmt *S) {
    Code Out(std::min(U.Context.getSourceManager().getExpansionColumnNumber(S->getBeginLoc()), 40U) + 3);
    Out.raw("{ HPF_BEGIN_LOOP");
    return Out;
}

} // namespace

std::string levelArguments(Rewriter &R, const Nest &N, const Level &Level) {
    const Loop &L = *Level.L;
    std::string Dense = Level.IsDense ? " | HPF_DENSE" : "";
    if (Level.Hull)
        return format("{0}, {1}, {2}, {3} | HPF_HULL{4}", polyText(R, N, Level.Hull->first),
                      polyText(R, N, Level.Hull->second), L.direction(),
                      L.direction() > 0 ? "HPF_LESS_EQUAL" : "HPF_GREATER_EQUAL", Dense);
    std::string First = L.Parent
                            ? polyText(R, N, L.First)
                            : format("(hpf_index)({0}){1}", indexType(L), grouped(R.value(L.Head.First)));
    std::string Bound = L.Parent ? polyText(R, N, L.Bound) : "(hpf_index)" + grouped(R.text(L.Head.Bound));
    return format("{0}, {1}, {2}, {3}{4}", First, Bound, polyText(R, N, L.Step), relationText(L), Dense);
}

std::string emitTeam(Rewriter &Outside, const Team &T, const std::string &Loop) {
    Code Out = blockFor(Outside.U, T.Loop);
    auto each = [&](const char *Pattern) {
        for (const VarDecl *Variable : T.Variables)
            Out.line(format(Pattern, Variable->getName()));
    };
    each("__typeof__({0}) hpf_before_{0} = {0}, hpf_after_{0} = 0;");
    Out.line("const int hpf_team = hpf_team_begin();");
    Out.directive(ompPragma(Outside.U, "parallel num_threads(hpf_team)"));
    Out.open("");
    each("__typeof__({0}) {0} = hpf_before_{0};");
    Out.line("hpf_team_enter(hpf_team);");
    Out.raw(Outside.Out.Print.lineDirective(T.Loop->getBeginLoc()) + Loop);
    Out.open("if (hpf_team_leave(hpf_team))");
    each("hpf_after_{0} = {0};");
    Out.close();
    Out.close();
    each("{0} = hpf_after_{0};");
    Out.line("HPF_END_LOOP");
    Out.close();
    return Out.Text;
}

std::string emitConstruct(Rewriter &Outside, const Construct &C) {
    Code Out = blockFor(Outside.U, C.N->Mark.Loop);
    if (C.Undivided) {
        emitVariants(Outside, *C.N, {}, Out);
    } else if (C.isInDoubt()) {
        Out.line("const hpf_obstacle *hpf_hindered = 0;");
        if (C.Callees)
            emitCalleeCheck(Outside, C, Out);
        if (C.Collisions) {
            Out.open("if (!hpf_hindered)");
            emitCollisionCheck(Outside, C, Out);
            Out.close();
        }
        Out.open("if (!hpf_hindered)");
        emitVariants(Outside, *C.N, C.Variants, Out);
        Out.reopen("else");
        emitVariants(Outside, *C.N, {}, Out);
        Out.close();
    } else {
        emitVariants(Outside, *C.N, C.Variants, Out);
    }
    Out.line("HPF_END_LOOP");
    Out.close();
    return Out.Text;
}

} // namespace hpf
