// Prints probes; see hpf/collision.h.
#include "emit/Parts.h"
#include "emit/Regions.h"
#include "emit/SliceText.h"
#include "emit/Tables.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {
namespace {

/// The lvalue or the pointer that gives a suspect's address. For a bit-field, that is its struct.
const Expr *placeOf(const Suspect &T) {
    const auto *Field = T.Of->Escapes || !T.Of->Source->refersToBitField()
                            ? nullptr
                            : dyn_cast<MemberExpr>(T.Of->Source->IgnoreParens());
    while (Field && cast<FieldDecl>(Field->getMemberDecl())->getParent()->isAnonymousStructOrUnion())
        Field = cast<MemberExpr>(Field->getBase());
    return Field ? Field->getBase() : T.Of->Source;
}

class ProbeBody : public Rewriter, SliceText {
public:
    ProbeBody(Output &Out, const Probe &Test)
        : Rewriter(Out), SliceText(Test.Plan), Test(Test), I(*Test.Plan.Inspected) {
        IsInLoop = true;
    }

private:
    std::optional<std::string> rewrite(const Stmt *S) override {
        auto usual = [&] {
            std::optional<std::string> New = Rewriter::rewrite(S);
            return New ? *New : withParts(S);
        };
        std::optional<std::string> Text = isEvaluated(S) ? watched(S, usual) : pruned(*this, S);
        if (Test.RunOnce.count(S))
            return format("{{ int hpf_once = 1; {0} }", usual());
        if (const Stmt *For = U.parentOf(S); Test.RunOnce.count(For) && cast<ForStmt>(For)->getCond() == S)
            return "hpf_once-- && " + grouped(Text ? *Text : usual());
        return Text ? Text : Rewriter::rewrite(S);
    }

    /// Statements that take note of the address `hpf_seen`, if it is that of `E`, or its value.
    std::string notes(Rewriter &R, const Expr *E) const {
        std::string Text;
        for (auto [Number, T] : llvm::enumerate(Test.Suspects)) {
            if (placeOf(T) != E)
                continue;
            std::string Size = T.Size.Kind == Breadth::Row
                                   ? "sizeof " + grouped(R.verbatim(E->IgnoreParenImpCasts()))
                               : T.Size.Kind == Breadth::Counted ? "(hpf_bytes)1"
                                                                 : "sizeof *hpf_seen";
            for (const Expr *Factor : T.Size.Factors)
                Size += " * (hpf_bytes)" + grouped(R.text(Factor));
            if (const Loop *L = T.Along)
                Size += format(" * ((hpf_bytes){0} - (hpf_bytes){1}{2})", grouped(R.text(L->Head.Bound)),
                               L->Head.Index->getName(), L->Head.Relation == BO_LE ? " + 1" : "");
            Text += format("hpf_prober_join(hpf_mine, {0}, &hpf_latest{0}, hpf_seen, {1}); ", Number, Size);
        }
        if (auto Load = I.InputOfLoad.find(E); Load != I.InputOfLoad.end())
            Text += format(I.Inputs[Load->second].Base
                               ? "if (!HPF_IN_ARENA(hpf_seen)) hpf_extent_add(&hpf_read{0}, hpf_seen); "
                               : "hpf_input_note(hpf_mine->hpf_way, {0}, hpf_seen); ",
                           Load->second);
        return Text;
    }

    std::optional<std::string> watched(const Stmt *S, Usual Own) {
        const auto *E = dyn_cast<Expr>(S);
        const std::string Notes = E ? notes(*this, E) : "";
        if (Notes.empty())
            return std::nullopt;
        return format("({0}__extension__({{ __auto_type hpf_seen = {1}({2}); {3}hpf_seen; }))",
                      E->isLValue() ? "*" : "", E->isLValue() ? "&" : "", Own(), Notes);
    }

    std::vector<std::string> recordings(Rewriter &R, const Expr *E, Usual Own) const override {
        const std::string Notes = notes(R, E);
        if (Notes.empty())
            return {};
        return {format("__extension__({{ __auto_type hpf_seen = &({0}); {1}(void)0; })", Own(), Notes)};
    }

    const Probe &Test;
    const Inspection &I;
};

/// The loops that these pragmas stand before are changed or gone.
std::string withoutLoopPragmas(const std::string &Text) {
    return withoutLines(Text, {"pragma omp", "pragma GCC unroll", "pragma GCC ivdep", "pragma GCC novector",
                               "pragma clang loop", "pragma unroll", "pragma nounroll"});
}

/// One thread's part of a round.
void emitIterations(Rewriter &Outside, const Probe &Test, Code &Out) {
    const Loop &L = Test.Plan.N->outermost();
    auto forEachInput = [&](const char *Pattern) {
        for (auto [Number, In] : llvm::enumerate(Test.Plan.Inspected->Inputs))
            if (In.Base && In.Width > 0)
                Out.line(format(Pattern, Number));
    };
    auto forEachSuspect = [&](const char *Pattern) {
        for (size_t Number = 0; Number < Test.Suspects.size(); ++Number)
            Out.line(format(Pattern, Number));
    };
    Out.line("hpf_prober *const hpf_mine = hpf_prober_enter();");
    for (const VarDecl *Variable : Test.Privates)
        declarePrivate(*Test.Plan.N, Variable, Out);
    forEachInput("hpf_extent hpf_read{0} = hpf_mine->hpf_way->hpf_reads[{0}];");
    Out.open("while (hpf_prober_next(hpf_mine))");
    Out.line(format("{0} {1} = ({0})hpf_mine->hpf_iteration;", indexType(L), L.Head.Index->getName()));
    forEachSuspect("hpf_note hpf_latest{0} = {{0, 0};");
    Out.line("do");
    ++Out.Depth;
    Out.source(L.For->getBody()->getBeginLoc(),
               withoutLoopPragmas(ProbeBody(Outside.Out, Test).asStatement(L.For->getBody())));
    --Out.Depth;
    Out.line("while (0);");
    forEachSuspect("hpf_prober_note(hpf_mine, {0}, hpf_latest{0}.hpf_begin, hpf_latest{0}.hpf_end);");
    Out.close();
    forEachInput("hpf_mine->hpf_way->hpf_reads[{0}] = hpf_read{0};");
    Out.line("hpf_prober_leave(hpf_mine);");
}

std::string describeSuspect(const Unit &U, const Probe &Test, const Suspect &T) {
    const bool IsSure = Test.Plan.Inspected->Code.Unmasked.empty() && !T.Of->Escapes;
    const char *Verb =
        T.Of->Store ? (IsSure ? "stores to " : "may store to ") : (IsSure ? "reads " : "may read ");
    return braced({T.Of->Store ? "HPF_PROBED_STORE"
                   : T.IsInput ? "HPF_PROBED_INPUT"
                               : "HPF_PROBED_READ",
                   stringLiteral(Verb + U.quote(T.Of->Source))});
}

/// Clears `hpf_hindered` unless the probe finds a collision.
void emitProbe(Rewriter &Outside, const Probe &Test, bool IsSilent, Code &Out) {
    const Nest &N = *Test.Plan.N;
    const Unit &U = N.U;
    std::vector<std::string> Suspects;
    for (const Suspect &T : Test.Suspects)
        Suspects.push_back(describeSuspect(U, Test, T));
    Out.line(format("static hpf_probe_site hpf_here = {{{{{0}, 0}, {1}, 0, 0};",
                    siteOf(U, N.Mark.Loop->getForLoc()), IsSilent ? 1 : 0));
    declareTable("static const hpf_probed hpf_references", Suspects, Out);
    Out.line("hpf_level hpf_levels[1];");
    Out.line("hpf_hindered = 0;");
    Out.open(format("if (hpf_level_set(hpf_levels, {0}, &hpf_here.hpf_loop.hpf_at))",
                    levelArguments(Outside, N, Test.Plan.Levels[0])));
    describeInspector(Outside, Test.Plan, Out);
    Out.line(
        format("const hpf_collision_test hpf_test = {{&hpf_here, hpf_levels, {0}, hpf_failure.hpf_remedy, "
               "hpf_references, {1}, {2}, {3}};",
               stringLiteral(N.outermost().Head.Index->getName()), llvm::Log2_64(Test.Grain),
               Test.ListsAllInputs ? "&hpf_inspected" : "0",
               Outside.Out.M.regionAt(N.Mark.Loop) ? "&hpf_text" : "0"));
    Out.line("int hpf_probers;");
    Out.line("hpf_collisions_begin(&hpf_test);");
    Out.open("while ((hpf_probers = hpf_collisions_round(&hpf_test)))");
    if (U.Opts.Model.Threads) {
        Out.directive(ompPragma(U, "parallel num_threads(hpf_probers)"));
        Out.open();
    }
    emitIterations(Outside, Test, Out);
    if (U.Opts.Model.Threads)
        Out.close();
    Out.close();
    Out.line("if (hpf_collisions_found(&hpf_test))");
    Out.body("hpf_hindered = &hpf_failure;");
    Out.close();
}

void emitTrial(Rewriter &Outside, const Trial &T, Code &Out) {
    if (!T.Failure)
        return;
    Out.line("static const hpf_obstacle hpf_failure = " + obstacleText(*T.Failure) + ";");
    Out.line("hpf_hindered = &hpf_failure;");
    for (const Probe &Test : T.Probes) {
        Out.open("if (hpf_hindered)");
        emitProbe(Outside, Test, &Test != &T.Probes.back(), Out);
        Out.close();
    }
}

void emitTrials(Rewriter &Outside, const Nest &N, const CollisionCheck &Check, Code &Out) {
    auto addressOf = [&](const Access *A) { return "(hpf_bytes)" + rootText(Outside, N, A->Place.Base); };
    std::vector<std::string> Tests;
    for (const auto &[Roots, AreStarts] : Check.Separations)
        Tests.push_back(AreStarts ? addressOf(Roots.One) + " != " + addressOf(Roots.Other)
                                  : guardText(Outside, N, {Roots}));
    if (Tests.empty())
        return emitTrial(Outside, Check.IfSeparate, Out);
    if (!Check.IfSeparate.Failure && !Check.Otherwise.Failure)
        return;
    Out.open(format(Check.IfSeparate.Failure ? "if ({0})" : "if (!({0}))", llvm::join(Tests, " && ")));
    emitTrial(Outside, Check.IfSeparate, Out);
    if (Check.IfSeparate.Failure && Check.Otherwise.Failure)
        Out.reopen("else");
    emitTrial(Outside, Check.Otherwise, Out);
    Out.close();
}

void emitDistances(Rewriter &Outside, const Nest &N, ArrayRef<OpenDistance> Distances, Code &Out) {
    Out.line(format("HPF_NEST({0}, 1);", fileAndLine(N.U, N.Mark.Loop->getForLoc())));
    Out.open(
        format("if (HPF_LEVEL(0, {0}))", levelArguments(Outside, N, {&N.outermost(), true, std::nullopt})));
    for (const OpenDistance &D : Distances)
        emitHindrance(polyText(Outside, N, D.Closes) + " != 0", D.Failure, Out);
    Out.close();
}

} // namespace

void emitCollisionCheck(Rewriter &Outside, const Construct &C, Code &Out) {
    const CollisionCheck &Check = *C.Collisions;
    const std::vector<Guard> Guards = C.guardsOfText();
    Out.open("if (!hpf_hindered" + (Guards.empty() ? "" : " && " + guardText(Outside, *C.N, Guards)) + ")");
    emitTrials(Outside, *C.N, Check, Out);
    if (!Check.Distances.empty())
        emitDistances(Outside, *C.N, Check.Distances, Out);
    Out.close();
}

} // namespace hpf
