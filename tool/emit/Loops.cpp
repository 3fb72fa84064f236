// Prints a marked loop: its variants, their steps, and each step's calls of the runtime.
#include "emit/Loops.h"
#include "emit/AliasCheck.h"
#include "emit/AsWritten.h"
#include "emit/Body.h"
#include "emit/CalleeCheck.h"
#include "emit/Checks.h"
#include "emit/CollisionCheck.h"
#include "emit/Regions.h"
#include "emit/Sweeps.h"
#include "passes/Lanes.h"
#include "passes/SweepPlan.h"
#include "program/ThreadState.h"
#include "report/Remarks.h"

using namespace clang;

namespace hpf {
namespace {

class StepWriter {
public:
    StepWriter(Rewriter &Outside, const LoopPlan &Plan, Code &Out)
        : R(Outside), Plan(Plan), N(*Plan.N), Out(Out), Private(Outside, Plan) {
        const Region *Second = R.Out.Safe.at(N.Mark.Loop);
        Tries = Second && Second->Tried == &Plan;
    }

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
        if (Level.IsIndexLive && Tries && !Plan.Sweep)
            Out.line("if (!hpf_is_plain)");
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
        Out.line(Tries ? "hpf_loop *const hpf_running = hpf_loop_try(&hpf_described, &hpf_text);"
                       : "hpf_loop *const hpf_running = hpf_loop_begin(&hpf_described);");
        if (Tries) {
            Out.line("hpf_is_plain = !hpf_running;");
            Out.open("if (hpf_running)");
        }
        trackErrno();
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
        withErrnoOfRoots([&] { firstBody(); });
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
        if (Tries)
            Out.close();
    }

    void trackErrno() {
        if (const ErrnoEffect Effect = effectOnErrno(N.P, N.Mark.Loop); Effect != ErrnoEffect::None)
            Out.line(format("hpf_loop_track_errno(hpf_running, {0});", int{Effect == ErrnoEffect::Resets}));
    }

    /// A vectorized square root does not set errno, so a program that reads it gets a second body.
    void withErrnoOfRoots(llvm::function_ref<void()> Body) {
        if (!anyPart(N.Mark.Loop, [&](const Stmt *S) {
                return isa<CallExpr>(S) && isVectorRoot(Plan, cast<CallExpr>(S));
            }))
            return Body();
        Out.open("if (hpf_watches(HPF_WATCH_ERRNO))");
        Out.line("enum { hpf_roots_set_errno = 1 };");
        Out.open("");
        Body();
        Out.close();
        Out.reopen("else");
        Body();
        Out.close();
    }

    void firstBody() {
        const std::string Opening = Private.denseOpening();
        if (Opening.empty())
            return emitBody(R.Out, Plan, Private, Plan.hasCountedBody(), Out);
        BodyForm Dense;
        Dense.IsDense = true;
        Out.open("if (" + Opening + ")");
        emitBody(R.Out, Plan, Private, true, Out, Dense);
        Out.reopen("else");
        emitBody(R.Out, Plan, Private, true, Out);
        Out.close();
    }

    void sweep() {
        describeNest(R, Plan, Private.declare(Out), Out);
        describeSweep(Plan, Out);
        Out.open("if (!hpf_runs)");
        Out.line("hpf_fits = hpf_fits && hpf_sweep_fits(&hpf_described, &hpf_order);");
        if (Tries)
            Out.line("hpf_fits = hpf_fits && !(hpf_is_plain = hpf_sweep_declines(&hpf_text));");
        Out.reopen("else");
        Out.line("hpf_loop *const hpf_running = hpf_sweep_begin(&hpf_described, &hpf_order);");
        trackErrno();
        if (R.U.Opts.Model.Threads && N.Carried.empty())
            Out.directive(ompPragma(R.U, "parallel num_threads(hpf_loop_threads(hpf_running))"));
        Out.open("");
        Private.declareInThread(Out);
        Out.line("const hpf_tile *hpf_now;");
        Out.line("hpf_strip hpf_lean;");
        Private.beginThread(Out);
        Out.open("while ((hpf_now = hpf_sweep_next(&hpf_lean)))");
        emitRelay(N.Carried, "hpf_relay_take", Out);
        Private.beginTile(Out);
        withErrnoOfRoots([&] { emitSweepTile(R.Out, Plan, Private, Out); });
        Private.endTile(Out);
        Out.close();
        emitRelay(N.Carried, "hpf_relay_pass", Out);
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
    bool Tries; ///< The runtime may decline to divide it.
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

std::string sequentialText(Rewriter &Outside, const Nest &N) {
    return Outside.Out.Print.lineDirective(N.Mark.Loop->getForLoc()) +
           SequentialRewriter(Outside.Out).withParts(N.Mark.Loop);
}

/// `Otherwise` is the statement for when no variant suits.
void emitVariants(Rewriter &Outside, const Nest &N, ArrayRef<Variant> Variants,
                  llvm::function_ref<std::string()> Otherwise, Code &Out) {
    if (Variants.empty())
        return Out.raw(Otherwise());
    if (!Variants.front().Provided)
        return emitGuarded(Outside, N, Variants, Out);
    emitProvisional(Outside, Variants.front(), Out);
    Out.open("if (!hpf_fits)");
    emitVariants(Outside, N, Variants.drop_front(), Otherwise, Out);
    Out.close();
}

/// Runs the loop in parallel, or else sets `hpf_hindered`.
void emitAttempt(Rewriter &Outside, const Construct &C, llvm::function_ref<std::string()> Otherwise,
                 Code &Out) {
    if (C.Callees)
        emitCalleeCheck(Outside, C, Out);
    if (C.Aliases)
        emitAliasCheck(Outside, C, Out);
    if (C.Collisions)
        emitCollisionCheck(Outside, C, Out);
    if (C.isInDoubt())
        Out.open("if (!hpf_hindered)");
    emitVariants(Outside, *C.N, C.Variants, Otherwise, Out);
    if (C.isInDoubt())
        Out.close();
}

/// For a loop without a region.
void emitUsualForms(Rewriter &Outside, const Construct &C, Code &Out) {
    auto sequential = [&] { return sequentialText(Outside, *C.N); };
    if (C.Undivided)
        return Out.raw(sequential());
    if (!C.isInDoubt())
        return emitAttempt(Outside, C, sequential, Out);
    Out.line("const hpf_obstacle *hpf_hindered = 0;");
    emitAttempt(Outside, C, sequential, Out);
    Out.open("if (hpf_hindered)");
    Out.raw(sequential());
    Out.close();
}

/// The leader runs the text, and the other threads take over the variables that it has set.
void emitInTeam(const Nest &N, const std::string &Text, Code &Out) {
    std::vector<const VarDecl *> Variables;
    forEachPart(N.Mark.Loop, [&](const Stmt *S) {
        const VarDecl *Variable = variableOf(storedBy(S));
        if (Variable && !N.U.isDeclaredWithin(Variable, N.Mark.Loop) &&
            !llvm::is_contained(Variables, Variable))
            Variables.push_back(Variable);
    });
    Out.line("if (hpf_team_leads()) " + Text);
    if (Variables.empty())
        Out.line("hpf_team_share(0, 0);");
    emitRelay(Variables, "hpf_team_share", Out);
}

void emitAllForms(Rewriter &Outside, const Construct &C, const Region &Second, Code &Out) {
    const Nest &N = *C.N;
    const bool HasText = !(Second.Flags & rt::HPF_ONLY_TIMED);
    // The sequential form of a nest with marked loops inside has those in parallel.
    const bool FallsBack = C.Variants.back().Provided && !anyPart(N.Mark.Loop->getBody(), [&](const Stmt *S) {
                               return Outside.Out.Constructs.count(S) > 0;
                           });
    const bool MayBeHindered = C.isInDoubt() || FallsBack;
    describeRegion(Outside, N.Mark.Loop, Second, Out);
    if (C.Undivided)
        Out.line("static const hpf_obstacle hpf_undivided = " + obstacleText(*C.Undivided) + ";");
    if (MayBeHindered)
        Out.line(format("const hpf_obstacle *hpf_hindered = {0};", C.Undivided ? "&hpf_undivided" : "0"));
    const std::vector<Guard> Guards = C.guardsOfText();
    const std::string IfValid = Guards.empty() ? "" : guardText(Outside, N, Guards) + " && ";
    Out.line(C.Spanned ? "int hpf_is_plain = 0;"
                       : format("int hpf_is_plain = {0}hpf_region_begin(&hpf_text, {1});",
                                C.Undivided ? "" : IfValid, C.Undivided ? "hpf_hindered" : "0"));
    if (!C.Undivided) {
        Out.open("if (!hpf_is_plain)");
        emitAttempt(
            Outside, C,
            [&] {
                return FallsBack ? " hpf_hindered = hpf_is_plain ? 0 : &hpf_place.hpf_why;"
                                 : sequentialText(Outside, N);
            },
            Out);
        if (MayBeHindered)
            Out.line(
                "hpf_is_plain = hpf_hindered ? hpf_region_begin(&hpf_text, hpf_hindered) : hpf_is_plain;");
        Out.close();
    }
    if (HasText) {
        const std::string Text = PlainRewriter(Outside.Out).loop(N.Mark.Loop);
        Out.open("if (hpf_is_plain)");
        C.Spanned ? emitInTeam(N, Text, Out) : Out.line(Text);
        Out.close();
    }
    if (MayBeHindered && (!HasText || !Second.Print.Needs.empty())) {
        Out.open("if (hpf_hindered && !hpf_is_plain)");
        Out.raw(sequentialText(Outside, N));
        Out.close();
    }
}

/// An open block to take the place of a statement.
Code blockFor(const Unit &U, const Stmt *S) {
    Code Out = codeFor(U, S);
    Out.raw("{ HPF_BEGIN_LOOP");
    return Out;
}

} // namespace

Code codeFor(const Unit &U, const Stmt *S) {
    return Code(std::min(U.Context.getSourceManager().getExpansionColumnNumber(S->getBeginLoc()), 40U) + 3);
}

std::string levelArguments(Rewriter &R, const Nest &N, const Level &Level) {
    const Loop &L = *Level.L;
    std::string Traits = std::string(Level.IsDense ? " | HPF_DENSE" : "") +
                         (Level.MovesInnermost ? " | HPF_INNERMOST" : "") +
                         (Level.MayLeaveHome ? " | HPF_MOVABLE" : "");
    if (Level.Hull)
        return format("{0}, {1}, {2}, {3} | HPF_HULL{4}", polyText(R, N, Level.Hull->first),
                      polyText(R, N, Level.Hull->second), L.direction(),
                      L.direction() > 0 ? "HPF_LESS_EQUAL" : "HPF_GREATER_EQUAL", Traits);
    std::string First = L.Parent
                            ? polyText(R, N, L.First)
                            : format("(hpf_index)({0}){1}", indexType(L), grouped(R.value(L.Head.First)));
    std::string Bound = L.Parent ? polyText(R, N, L.Bound) : "(hpf_index)" + grouped(R.text(L.Head.Bound));
    return format("{0}, {1}, {2}, {3}{4}", First, Bound, polyText(R, N, L.Step), relationText(L), Traits);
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
    Out.line("hpf_team_end(hpf_team);");
    each("{0} = hpf_after_{0};");
    Out.line("HPF_END_LOOP");
    Out.close();
    return Out.Text;
}

std::string emitConstruct(Rewriter &Outside, const Construct &C) {
    Code Out = blockFor(Outside.U, C.N->Mark.Loop);
    if (const Region *Second = Outside.Out.Safe.at(C.N->Mark.Loop))
        emitAllForms(Outside, C, *Second, Out);
    else
        emitUsualForms(Outside, C, Out);
    Out.line("HPF_END_LOOP");
    Out.close();
    return Out.Text;
}

} // namespace hpf
