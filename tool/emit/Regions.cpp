#include "emit/Regions.h"
#include "emit/AsWritten.h"
#include "emit/Invariants.h"
#include "emit/Loops.h"
#include "emit/Tables.h"

using namespace clang;
using namespace hpf::rt;

namespace hpf {
namespace {

/// An expression may come from a function that the loop calls, whose macros need not exist yet.
class EarlyRewriter : public Rewriter {
public:
    using Rewriter::Rewriter;

private:
    std::optional<std::string> rewrite(const Stmt *S) override {
        std::optional<std::string> Text = Rewriter::rewrite(S);
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        if (!Text && Name && Name->getLocation().isMacroID() &&
            !U.Context.getSourceManager().isInSystemMacro(Name->getLocation()))
            return Name->getDecl()->getName().str();
        return Text;
    }
};

class RegionDescriber {
public:
    RegionDescriber(Output &To, const Footprint &Print, Code &Out) : R(To), Print(Print), Out(Out) {
        R.IsAsWritten = true;
    }

    void run() {
        for (auto [Number, T] : llvm::drop_begin(llvm::enumerate(Print.Tallies))) {
            std::string Trips = T.Span        ? format("hpf_count_trips({0}, {1}, {2})", poly(T.Span->first),
                                                       poly(T.Span->second), poly(T.Step))
                                : T.IsInGuess ? "HPF_FEW_TRIPS"
                                              : "HPF_USUAL_TRIPS";
            Trips = unlessHuge(T, Trips);
            if (T.Parent > 0)
                Trips = format("hpf_runs{0} > 0 ? hpf_runs{0} * {1} : 0", T.Parent, Trips);
            Out.line(format("const double hpf_runs{0} = {1};", Number, Trips));
        }
        const bool Misses = !total(&Costs::Strides).empty() && !total(&Costs::Starts).empty();
        if (Misses)
            Out.line(format("const double hpf_misses = hpf_cost_of_strides({0}, {1});",
                            total(&Costs::Strides), total(&Costs::Starts)));
        std::vector<std::string> Needs, Fields{".hpf_site = &hpf_place"};
        llvm::transform(Print.Needs, std::back_inserter(Needs), [&](const Need &Each) { return need(Each); });
        if (!Needs.empty()) {
            declareTable("const hpf_need hpf_needs", Needs, Out);
            Fields.push_back(format(".hpf_needs = hpf_needs, .hpf_need_count = {0}", Needs.size()));
        }
        for (auto [Name, Member] :
             {std::pair("work", &Costs::Work), std::pair("elements", &Costs::Elements),
              std::pair("divisible", &Costs::Divisible), std::pair("starts", &Costs::Starts),
              std::pair("plans", &Costs::Plans), std::pair("overhead", &Costs::Overhead),
              std::pair("inspection", &Costs::Inspection), std::pair("sharing", &Costs::Sharing)})
            if (std::string Sum = total(Member); !Sum.empty())
                Fields.push_back(format(".hpf_{0} = {1}{2}", Name, Sum,
                                        Misses && (Member == &Costs::Work || Member == &Costs::Divisible)
                                            ? " + hpf_misses"
                                            : ""));
        Out.open("hpf_region hpf_text HPF_REGION =");
        for (const std::string &Field : Fields)
            Out.line(Field + ",");
        Out.close(";");
    }

private:
    std::string poly(const Poly &Value) { return polyText(R, *Print.N, Value); }

    /// Once a bound has been huge, `hpf_is_huge` says that no later loop's trips are known.
    std::string unlessHuge(const Tally &T, const std::string &Trips) {
        WideValues Wide;
        for (const Poly &End : T.Span ? std::vector{T.Span->first, T.Span->second} : std::vector<Poly>())
            addWideValues(End, Wide);
        if (Wide.empty())
            return MayBeHuge ? format("(hpf_is_huge ? HPF_USUAL_TRIPS : {0})", Trips) : Trips;
        if (!std::exchange(MayBeHuge, true))
            Out.line("int hpf_is_huge = 0;");
        return format("(hpf_is_huge || (hpf_is_huge = {0}) ? HPF_MANY_TRIPS : {1})",
                      hugeText(R, *Print.N, Wide), Trips);
    }

    std::string total(double Costs::*Member) const {
        std::vector<std::string> Terms;
        for (auto [Number, T] : llvm::enumerate(Print.Tallies))
            if (T.EachTrip.*Member > 0)
                Terms.push_back(
                    format(Number == 0 ? "{0:F2}" : "{0:F2} * hpf_runs{1}", T.EachTrip.*Member, Number));
        return llvm::join(Terms, " + ");
    }

    std::string need(const Need &Each) {
        std::string Flags =
            flagsText(Each.Flags, {HPF_FLAG(HPF_WRITES), HPF_FLAG(HPF_TABLE), HPF_FLAG(HPF_GUARDED),
                                   HPF_FLAG(HPF_UNBOUNDED), HPF_FLAG(HPF_UNROOTED)});
        const bool IsTable = Each.Flags & HPF_TABLE;
        const std::string Everything = format("hpf_need_of(0, {0} | HPF_UNROOTED, 0, 0, 0, 0)", Flags);
        WideValues Wide;
        for (const auto &[Low, High] : Each.Hull) {
            addWideValues(Low, Wide);
            addWideValues(High, Wide);
        }
        if (!Wide.empty())
            Flags += format(" | ({0} ? {1} : 0)", hugeText(R, *Print.N, Wide),
                            IsTable ? "HPF_UNROOTED" : "HPF_UNBOUNDED");
        std::vector<std::string> Begin, End;
        for (size_t Dim = IsTable ? 1 : 0; Dim < Each.Hull.size(); ++Dim) {
            const std::string Size = "(hpf_index)sizeof " + dereferenced(Dim + 1, grouped(R.text(Each.Root)));
            const Poly High = Each.Hull[Dim].second + (Dim + 1 == Each.Hull.size() && !Each.Bytes ? 1 : 0);
            if (Each.Hull[Dim].first != 0)
                Begin.push_back(grouped(poly(Each.Hull[Dim].first)) + " * " + Size);
            if (High != 0)
                End.push_back(grouped(poly(High)) + " * " + Size);
        }
        if (Each.Bytes)
            End.push_back(grouped(poly(*Each.Bytes)));
        auto sum = [](const std::vector<std::string> &Terms) {
            return Terms.empty() ? "0" : llvm::join(Terms, " + ");
        };
        std::string Text =
            format("hpf_need_of({0}, {1}, {2}, {3}, {4}, {5})",
                   Each.Root ? rootText(R, *Print.N, {Each.Root}) : "0", Flags, sum(Begin), sum(End),
                   IsTable ? poly(Each.Hull[0].first) : "0", IsTable ? poly(Each.Hull[0].second) : "0");
        if (!Each.Guard)
            return Text;
        return format("{0}hpf_runs{1} > 0 ? {2} : hpf_need_of(0, 0, 0, 0, 0, 0)",
                      MayBeHuge ? "hpf_is_huge ? " + Everything + " : " : "", Each.Guard, Text);
    }

    EarlyRewriter R;
    const Footprint &Print;
    Code &Out;
    bool MayBeHuge = false;
};

} // namespace

std::string obstacleText(const Obstacle &Why) {
    return braced({stringLiteral(Why.Cause), stringLiteral(Why.Remedy)});
}

void describeRegion(Rewriter &Outside, const Stmt *Loop, const Region &R, Code &Out) {
    const std::string Flags =
        flagsText(R.Flags, {HPF_FLAG(HPF_IS_PARALLEL), HPF_FLAG(HPF_HOLDS_PARALLEL), HPF_FLAG(HPF_TRIES),
                            HPF_FLAG(HPF_OPEN_ENDED), HPF_FLAG(HPF_ONLY_TIMED), HPF_FLAG(HPF_QUIET)});
    Out.line(format("static hpf_region_site hpf_place = {{{0}, {1}, {2}, 0};",
                    siteOf(Outside.U, Loop->getBeginLoc()), Flags, R.Why ? obstacleText(*R.Why) : "{0, 0}"));
    Out.line("const hpf_bytes hpf_old_flags = hpf_flags_hold();");
    RegionDescriber(Outside.Out, R.Print, Out).run();
    Out.line("HPF_RELEASE_FLAGS(hpf_old_flags, &hpf_text);");
}

std::string emitRegion(Rewriter &Outside, const Stmt *Loop, const Region &R,
                       llvm::function_ref<std::string()> Usual) {
    const Printer &Print = Outside.Out.Print;
    const Printer::LoopPragmas &Pragmas = Outside.Out.MovedPragmas[Loop];
    // The threads of a team have their own copies of the variables, and cannot leave it by a jump.
    const bool TakesOver =
        !R.Print.HasCountedTrips && canResume(Loop) && Pragmas.All.empty() && !Outside.Out.Teams.count(Loop);
    const auto *For = dyn_cast<ForStmt>(Loop);
    Code Out = codeFor(Outside.U, Loop);
    const std::string Rest = TakesOver ? format("hpf_rest{0}", Outside.Out.LabelCount++) : "";
    Out.raw("{ HPF_BEGIN_LOOP");
    // A nest that waits may store to a member that the description reads.
    if (R.Flags & HPF_HOLDS_PARALLEL &&
        !(Outside.Out.Tiled.Scopes.empty() && Outside.Out.Tiled.Joiners.empty()))
        Out.line("const int hpf_settled = (hpf_chain_settle(HPF_SCALARS), 1);");
    describeRegion(Outside, Loop, R, Out);
    // Beside a function's parallel loops, this loop's own elements are not worth a copy.
    for (const FunctionDecl *Callee : R.Print.Outside)
        Out.line(
            format("hpf_text.hpf_elements *= !hpf_function_divides((hpf_function){0});", Callee->getName()));
    Out.line("HPF_END_LOOP");
    const Stmt *Start = TakesOver && For ? For->getInit() : nullptr;
    if (Start)
        Out.raw(Print.lineDirective(Start->getBeginLoc()) + Outside.asStatement(Start));
    Out.open("if (hpf_region_begin(&hpf_text, 0))");
    Out.line("HPF_BEGIN_LOOP");
    Out.line((TakesOver ? Rest + ": " : "") + PlainRewriter(Outside.Out).loop(Loop, Pragmas.All, TakesOver));
    Out.line("HPF_END_LOOP");
    Out.reopen("else");
    Out.raw(Pragmas.SharingWork + Print.lineDirective(Loop->getBeginLoc()) +
            (TakesOver ? resumedLoop(Outside, Loop, "HPF_TAKE_OVER(" + Rest + ")") : Usual()));
    Out.close();
    Out.close();
    return Out.Text;
}

} // namespace hpf
