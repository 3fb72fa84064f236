// The tests that choose between the forms of a nest. `hpf_hindered` points to why it cannot be divided, and
// `hpf_is_plain` says that it is to run as written.
#include "emit/Parts.h"
#include "emit/Regions.h"

using namespace clang;

namespace hpf {

using namespace rt;

namespace {

class ConstructWriter {
public:
    ConstructWriter(Rewriter &Outside, const Construct &C)
        : R(Outside), C(C), N(*C.N), For(N.Mark.Loop), Second(R.Out.M.regionAt(For)),
          Deferred(R.Out.M.deferredAt(For)), Shared(Deferred && Deferred->IsShared ? Deferred : nullptr),
          HasText(Second && !(Second->Flags & HPF_ONLY_TIMED)),
          FallsBack(Second && C.Versions.back().Provided &&
                    !anyPart(For->getBody(), [&](const Stmt *S) { return R.Out.Constructs.count(S) > 0; })),
          Out(For->getBeginLoc()) {}

    std::string run() {
        Out.open();
        if (Shared && Shared->LoadsScalars)
            Out.line("HPF_FLUSH(HPF_SCALARS);");
        if (Deferred && !Shared) {
            emitDeferral(R, *Deferred, Out);
            Out.open("if (!hpf_waits)");
        }
        Second ? withRegion() : withoutRegion();
        if (Deferred && !Shared)
            Out.close();
        Out.close();
        return Out.text();
    }

private:
    void withoutRegion() {
        if (C.Undivided)
            return sequential(true);
        if (!C.isInDoubt())
            return attempt();
        Out.line("const hpf_obstacle *hpf_hindered = 0;");
        attempt();
        Out.open("if (hpf_hindered)");
        sequential(false);
        Out.close();
    }

    void withRegion() {
        const bool MayBeHindered = C.isInDoubt() || FallsBack;
        describeRegion(R, For, *Second, Out);
        if (!HasText && !MayBeHindered && !C.isProvisional())
            return attempt();
        if (C.Undivided)
            Out.line("static const hpf_obstacle hpf_undivided = " + obstacleText(*C.Undivided) + ";");
        if (MayBeHindered)
            Out.line(format("const hpf_obstacle *hpf_hindered = {0};", C.Undivided ? "&hpf_undivided" : "0"));
        Out.line("int hpf_is_plain = " + firstChoice() + ";");
        if (!C.Undivided) {
            Out.open("if (!hpf_is_plain)");
            attempt();
            if (MayBeHindered)
                Out.line("hpf_is_plain = hpf_hindered ? hpf_region_begin(&hpf_text, hpf_hindered) : "
                         "hpf_is_plain;");
            Out.close();
        }
        if (HasText)
            asWritten();
        if (MayBeHindered && (!HasText || !Second->Print.Needs.empty())) {
            Out.open("if (hpf_hindered && !hpf_is_plain)");
            if (FallsBack)
                Out.raw(" HPF_COLD;");
            sequential(!HasText && (C.Undivided || FallsBack));
            Out.close();
        }
    }

    /// Whether to run as written, before a plan has told more.
    std::string firstChoice() const {
        if (C.Spanned)
            return "0";
        if (C.Undivided)
            return "hpf_region_begin(&hpf_text, hpf_hindered)";
        const std::vector<Guard> Guards = C.guardsOfText();
        return std::string(Shared ? "!hpf_chained && " : "") +
               (Guards.empty() ? "" : guardText(R, N, Guards) + " && ") + "hpf_region_begin(&hpf_text, 0)";
    }

    /// In a team, the leader runs the text, and the other threads take over the variables that it has set.
    void asWritten() {
        Out.open("if (hpf_is_plain)");
        if (C.Spanned)
            Out.open("if (hpf_team_leads())");
        emitAsWritten(R.Out, For, true, Out);
        if (C.Spanned) {
            Out.close();
            llvm::SetVector<const VarDecl *> Variables;
            forEachPart(For, [&](const Stmt *S) {
                if (const VarDecl *Variable = variableOf(storedBy(S));
                    Variable && !R.U.isDeclaredWithin(Variable, For))
                    Variables.insert(Variable);
            });
            if (Variables.empty())
                Out.line("hpf_team_share(0, 0);");
            emitRelay(Variables.getArrayRef(), "hpf_team_share", Out);
        }
        Out.close();
    }

    /// With accessors, and with the marked loops inside it in parallel.
    void sequential(bool IsPrincipal) {
        Out.mute(!IsPrincipal);
        Out.source(For->getForLoc(), R.withParts(For));
    }

    /// Runs the loop in parallel, or else sets `hpf_hindered`.
    void attempt() {
        if (C.Callees)
            R.Out.Instrument.testCallees(R, C, Out);
        for (const AliasCheck::Pair &Each :
             C.Aliases ? ArrayRef(C.Aliases->Pairs) : ArrayRef<AliasCheck::Pair>())
            emitHindrance(format("!{0}({1}, {2})", Each.NeedsProof ? "hpf_distinct" : "hpf_seem_distinct",
                                 rootText(R, N, Each.Update->Place.Base), arrayText(R, N, *Each.Other)),
                          Each.Failure, Out);
        if (C.Collisions)
            emitCollisionCheck(R, C, Out);
        if (C.isInDoubt())
            Out.open("if (!hpf_hindered)");
        versions(C.Versions);
        if (C.isInDoubt())
            Out.close();
    }

    void versions(ArrayRef<Version> Left) {
        if (Left.empty())
            return FallsBack ? Out.line("hpf_hindered = hpf_is_plain ? 0 : &hpf_place.hpf_why;")
                             : sequential(!HasText);
        const Version &V = Left.front();
        if (V.Provided) {
            provisional(V);
            Out.open("if (!hpf_fits)");
            if (Shared)
                Out.line("HPF_FLUSH(HPF_ELEMENTS);");
        } else if (Left.size() > 1) {
            Out.open("if (" + guardText(R, N, V.Guards) + ")");
            steps(V);
            Out.reopen("else");
        } else {
            return steps(V);
        }
        versions(Left.drop_front());
        Out.close();
    }

    bool isTested(const Kernel &Step) const {
        return Step.Sweep || (R.Processes && Step.Flags == rt::HPF_USES_VIEWS);
    }

    bool goesTwice(const Version &V) const {
        return V.Provided &&
               (V.Steps.size() > 1 ? llvm::any_of(V.Steps, [&](const Kernel &Step) { return isTested(Step); })
                                   : V.Steps[0].Sweep != nullptr);
    }

    /// Leaves `hpf_fits` false if it has not run. Sweeps and split nests are gone through twice: no step runs
    /// until all of them have been found to suit their arrays.
    void provisional(const Version &V) {
        const std::string Test = describeProviso(R, V, Out);
        Out.line(format("int hpf_fits = {0}{1};", Test, goesTwice(V) ? ", hpf_runs" : ""));
        Out.open(goesTwice(V) ? "for (hpf_runs = 0; hpf_fits && hpf_runs < 2; hpf_runs++)" : "if (hpf_fits)");
        steps(V);
        Out.close();
    }

    void steps(const Version &V) {
        if (V.Streams)
            Out.line(format("hpf_streams *const hpf_kept = hpf_streams_create({0});", V.Streams));
        for (const Kernel &Step : V.Steps) {
            if (V.Steps.size() > 1)
                Out.open(goesTwice(V) && !isTested(Step) ? "if (hpf_runs)" : "");
            const bool IsPrincipal = !HasText && !V.Provided && &V == &C.Versions.back();
            emitKernel(R, Shared ? Shared->Plan : Step,
                       {IsPrincipal, Second && Second->Tried == &Step ? Second : nullptr, Shared,
                        goesTwice(V) && isTested(Step), Second ? "&hpf_text" : "0"},
                       Out);
            if (V.Steps.size() > 1)
                Out.close();
            if (V.Streams)
                Out.line(&Step == &V.Steps.back() ? "hpf_streams_destroy(hpf_kept);"
                                                  : "hpf_streams_rewind(hpf_kept);");
        }
    }

    Rewriter &R;
    const Construct &C;
    const Nest &N;
    const ForStmt *For;
    const Region *Second;
    const DeferredNest *Deferred, *Shared;
    const bool HasText;
    /// A nest that does not suit its arrays runs as written. One with marked loops inside has those in
    /// parallel.
    const bool FallsBack;
    Code Out;
};

} // namespace

std::string emitConstruct(Rewriter &Outside, const Construct &C) { return ConstructWriter(Outside, C).run(); }

std::string emitTeam(Rewriter &Outside, const Team &T) {
    Code Out(T.Loop->getBeginLoc());
    auto each = [&](const char *Pattern) {
        for (const VarDecl *Variable : T.Variables)
            Out.line(format(Pattern, Variable->getName()));
    };
    Out.open();
    each("__typeof__({0}) hpf_before_{0} = {0}, hpf_after_{0} = 0;");
    Out.line("const int hpf_team = hpf_team_begin();");
    Out.directive(ompPragma(Outside.U, "parallel num_threads(hpf_team)"));
    Out.open();
    each("__typeof__({0}) {0} = hpf_before_{0};");
    Out.line("hpf_team_enter(hpf_team);");
    Out.mute(false);
    Out.source(T.Loop->getBeginLoc(), Outside.withParts(T.Loop));
    if (T.Variables.empty()) {
        Out.line("hpf_team_leave(hpf_team);");
    } else {
        Out.open("if (hpf_team_leave(hpf_team))");
        each("hpf_after_{0} = {0};");
        Out.close();
    }
    Out.close();
    Out.line("hpf_team_end(hpf_team);");
    each("{0} = hpf_after_{0};");
    Out.close();
    return Out.text();
}

} // namespace hpf
