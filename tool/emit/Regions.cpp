// The costs and needs of a region, and its text.
#include "emit/Regions.h"
#include "emit/Body.h"
#include "emit/Parts.h"
#include "emit/RootedTable.h"
#include "emit/Tree.h"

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

class PlainTreePrinter : public TreePrinter {
public:
    PlainTreePrinter(Output &Out, const Partials &Private, bool IsPrincipal)
        : TreePrinter(Out, Private, IsPrincipal, false) {
        IsAsWritten = IsPlain = true;
    }

private:
    std::optional<std::string> rewrite(const Stmt *S) override {
        std::optional<std::string> New = inPlaceOf(S);
        return New ? New : Rewriter::rewrite(S);
    }
};

class PlainRewriter : public Rewriter {
public:
    PlainRewriter(Output &Out, bool IsPrincipal) : Rewriter(Out), IsPrincipal(IsPrincipal) {
        IsAsWritten = IsPlain = true;
    }

    /// For a marked loop that has a form of its own here. One that is in doubt must keep its order.
    std::optional<std::string> alone(const Stmt *S) {
        const auto Found = Out.Constructs.find(S);
        if (Found == Out.Constructs.end() || Found->second->isInDoubt())
            return std::nullopt;
        const Kernel &Plan = Found->second->Versions.back().Steps.front();
        if (Plan.Alone.Children.empty())
            return std::nullopt;
        const Partials Private(*this, Plan);
        Code To(S->getBeginLoc(), IsPrincipal);
        PlainTreePrinter(Out, Private, IsPrincipal).print(Plan.Alone, To, false);
        return To.text();
    }

private:
    const bool IsPrincipal;

    /// A copy of a function has another name.
    std::optional<std::string> rewrite(const Stmt *S) override {
        const auto *Own = dyn_cast<PredefinedExpr>(S);
        if (Own && Own->getIdentKind() != PredefinedIdentKind::PrettyFunction &&
            !U.Context.getSourceManager().isInSystemMacro(Own->getLocation()))
            return stringLiteral(Own->getFunctionName()->getString());
        std::optional<std::string> Loop = isa<ForStmt>(S) ? alone(S) : std::nullopt;
        return Loop ? Loop : Rewriter::rewrite(S);
    }
};

class RegionDescriber {
public:
    RegionDescriber(Output &To, const Footprint &Print, Code &Out)
        : R(To), Print(Print), Out(Out), Needs(Print.Needs.size()) {
        R.IsAsWritten = true;
    }

    /// Returns the initializers of the hpf_region.
    std::string run() {
        for (const Tally &T : llvm::drop_begin(Print.Tallies))
            Trips.push_back(count(T));
        for (const Need &Each : Print.Needs)
            add(Each);
        Fields All;
        Needs.declare("need", All, Out);
        for (auto [Name, Member] : {std::pair("work", &Costs::Work),
                                    {"elements", &Costs::Elements},
                                    {"divisible", &Costs::Divisible},
                                    {"starts", &Costs::Starts},
                                    {"plans", &Costs::Plans},
                                    {"overhead", &Costs::Overhead},
                                    {"inspection", &Costs::Inspection},
                                    {"sharing", &Costs::Sharing},
                                    {"exchanges", &Costs::Exchanges},
                                    {"strided", &Costs::Strides}})
            All.set(Name, total(Member, 0).text());
        return All.text() == "0" ? ".hpf_work = 0" : All.text();
    }

private:
    std::string poly(const Poly &Value) { return polyText(R, *Print.N, Value); }

    /// A number, or the name of a variable. It is 0 unless the loops around have trips too.
    std::string count(const Tally &T) {
        const std::string &Outer = Trips[T.Parent];
        std::string Own = T.IsInGuess ? "HPF_FEW_TRIPS" : "HPF_USUAL_TRIPS";
        if (T.Span && T.Span->first == T.Span->second && T.Span->first.constant() >= 0 &&
            T.Step.constant() > 0)
            Own = std::to_string(T.Span->first.constantTerm() / T.Step.constantTerm() + 1);
        else if (T.Span && T.Span->first == T.Span->second)
            Own = format("hpf_count_trips({0}, {1})", poly(T.Span->first), poly(T.Step));
        else if (T.Span)
            Own = format("hpf_mean_trips({0}, {1}, {2})", poly(T.Span->first), poly(T.Span->second),
                         poly(T.Step));
        Own = unlessHuge(T, Own);
        Own = llvm::isDigit(Outer[0]) ? Own : format("{0} ? {1} : 0", Outer, Own);
        if (llvm::isDigit(Own[0]))
            return Own;
        const auto [Known, IsNew] = Names.try_emplace(Own, format("hpf_runs{0}", Names.size() + 1));
        if (IsNew)
            Out.line(format("const hpf_index {0} = {1};", Known->second, Own));
        return Known->second;
    }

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

    /// A constant, and multiples of the variables that count trips.
    struct Sum {
        double Constant = 0;
        std::map<std::string, Sum> Multiples;

        void add(const Sum &Other, double Factor) {
            Constant += Factor * Other.Constant;
            for (const auto &[Name, Each] : Other.Multiples)
                Multiples[Name].add(Each, Factor);
        }

        std::string text() const {
            std::vector<std::string> Terms;
            if (Constant > 0)
                Terms.push_back(format("{0:F2}", Constant));
            for (const auto &[Name, Each] : Multiples)
                if (const std::string Factor = Each.text(); Factor != "0")
                    Terms.push_back(Name + " * " + grouped(Factor));
            return Terms.empty() ? "0" : llvm::join(Terms, " + ");
        }
    };

    /// Of one trip of a tally.
    Sum total(double Costs::*Member, unsigned Of) const {
        Sum Result{Print.Tallies[Of].EachTrip.*Member, {}};
        for (auto [Number, T] : llvm::drop_begin(llvm::enumerate(Print.Tallies))) {
            if (T.Parent == Of && llvm::isDigit(Trips[Number][0]))
                Result.add(total(Member, Number), std::stod(Trips[Number]));
            else if (T.Parent == Of)
                Result.Multiples[Trips[Number]].add(total(Member, Number), 1);
        }
        return Result;
    }

    void add(const Need &Each) {
        std::string Flags =
            flagsText(Each.Flags, {HPF_FLAG(HPF_WRITES), HPF_FLAG(HPF_TABLE), HPF_FLAG(HPF_GUARDED),
                                   HPF_FLAG(HPF_UNBOUNDED), HPF_FLAG(HPF_UNROOTED)});
        const unsigned Tables = tablesIn(Each.Flags);
        Flags += depthText(Tables);
        const std::string Everything = format("hpf_need_of(0, {0} | HPF_UNROOTED, 0, 0, 0)", Flags);
        WideValues Wide;
        for (const auto &[Low, High] : Each.Hull) {
            addWideValues(Low, Wide);
            addWideValues(High, Wide);
        }
        if (!Wide.empty())
            Flags += format(" | ({0} ? {1} : 0)", hugeText(R, *Print.N, Wide),
                            Tables ? "HPF_UNROOTED" : "HPF_UNBOUNDED");
        std::vector<std::string> Begin, End;
        for (size_t Dim = Tables; Dim < Each.Hull.size(); ++Dim) {
            const std::string Size =
                "(hpf_index)sizeof " +
                dereferenced(Dim + 1, Needs.like(Each.Root->getType(), grouped(R.text(Each.Root))));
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
        const std::string Root = Each.Root ? rootText(R, *Print.N, {Each.Root}) : "0";
        std::vector<std::string> Rows;
        for (const auto &[Low, High] : ArrayRef(Each.Hull).take_front(Tables))
            Rows.push_back(poly(Low) + ", " + poly(High));
        const std::string Rest = format("{0}, {1}, {2}, {3}", Flags, sum(Begin), sum(End),
                                        Tables ? "(const hpf_index[])" + braced(Rows) : "0");
        if (!Each.Guard)
            return Needs.add(Root, Rest);
        Needs.addWhole(format("{0}{1} ? hpf_need_of({2}, {3}) : hpf_need_of(0, 0, 0, 0, 0)",
                              MayBeHuge ? "hpf_is_huge ? " + Everything + " : " : "", Trips[Each.Guard], Root,
                              Rest));
    }

    EarlyRewriter R;
    const Footprint &Print;
    Code &Out;
    RootedTable Needs;
    std::vector<std::string> Trips{"1"};      ///< Of each tally.
    std::map<std::string, std::string> Names; ///< Of the variables that hold those, by their values.
    bool MayBeHuge = false;
};

} // namespace

std::string obstacleText(const Obstacle &Why) {
    return braced({stringLiteral(Why.Cause), stringLiteral(Why.Remedy)});
}

void emitHindrance(const std::string &Test, const Obstacle &Why, Code &Out) {
    Out.open("if (" + Test + ")");
    Out.line("static const hpf_obstacle hpf_cause = " + obstacleText(Why) + ";");
    Out.line("hpf_hindered = &hpf_cause;");
    Out.close();
}

void describeRegion(Rewriter &Outside, const Stmt *Loop, const Region &R, Code &Out) {
    const std::string Flags =
        flagsText(R.Flags, {HPF_FLAG(HPF_IS_PARALLEL), HPF_FLAG(HPF_HOLDS_PARALLEL), HPF_FLAG(HPF_TRIES),
                            HPF_FLAG(HPF_OPEN_ENDED), HPF_FLAG(HPF_ONLY_TIMED), HPF_FLAG(HPF_QUIET),
                            HPF_FLAG(HPF_MAY_RECUR)});
    const std::string Costs = RegionDescriber(Outside.Out, R.Print, Out).run();
    Out.line(format("HPF_REGION({0}, {1}, {2}, {3});", fileAndLine(Outside.U, Loop->getBeginLoc()), Flags,
                    R.Why ? stringLiteral(R.Why->Cause) + ", " + stringLiteral(R.Why->Remedy) : "0, 0",
                    Costs));
}

/// The loop without its first clause, and with `Between` evaluated between its trips, if there is any.
static std::string resumed(Rewriter &R, const Stmt *Loop, const std::string &Between) {
    Replacements Edits;
    auto replace = [&](const Stmt *Part, const char *Pattern) {
        Edits.push_back({R.tokensOf(Part), format(Pattern, R.text(Part), Between)});
    };
    const auto *For = dyn_cast<ForStmt>(Loop);
    if (For && For->getInit())
        Edits.push_back({R.tokensOf(For->getInit()), isa<Expr>(For->getInit()) ? "" : ";"});
    if (Between.empty())
        return R.withParts(Loop, Edits);
    if (const auto *Do = dyn_cast<DoStmt>(Loop))
        replace(Do->getCond(), "({0}) && ({1}, 1)");
    else if (!For)
        replace(cast<WhileStmt>(Loop)->getCond(), "({1}, 1) && ({0})");
    else if (For->getInc())
        replace(For->getInc(), "(void)({0}), {1}");
    else
        Edits.push_back(
            {{R.U.Log.position(For->getRParenLoc()), R.U.Log.position(For->getRParenLoc())}, Between});
    return R.withParts(Loop, Edits);
}

void emitAsWritten(Output &To, const Stmt *Loop, bool IsPrincipal, Code &Out, const std::string &Pragmas,
                   bool Resumes) {
    PlainRewriter Plain(To, IsPrincipal);
    const bool HasLabels = declareLabels(Loop, Out);
    Out.mute(!IsPrincipal);
    if (!Pragmas.empty())
        Out.directive(StringRef(Pragmas).ltrim());
    const std::optional<std::string> Own = Plain.alone(Loop);
    Out.source(Loop->getBeginLoc(), Own ? *Own : Resumes ? resumed(Plain, Loop, "") : Plain.withParts(Loop));
    if (HasLabels)
        Out.close();
}

std::string plainCopyOf(Output &To, const FunctionDecl *Function) {
    PlainRewriter Plain(To, false);
    const TokenRange Range{To.U.Log.position(Function->getLocation()) + 1,
                           Plain.tokensOf(Function->getBody()).End};
    Replacements Edits;
    Plain.collect(Function->getBody(), Edits);
    return format("static {0} hpf_plain_{1}{2}",
                  Function->getReturnType().getAsString(To.U.Context.getPrintingPolicy()),
                  Function->getName(), Plain.print(Range, std::move(Edits)));
}

std::string emitRegion(Rewriter &Outside, const Stmt *Loop, const Region &R,
                       llvm::function_ref<std::string()> Usual) {
    const Printer::LoopPragmas &Pragmas = Outside.Out.MovedPragmas[Loop];
    const Chains &Tiled = Outside.Out.M.Tiled;
    // The threads of a team have their own copies of the variables, and cannot leave it by a jump.
    const bool TakesOver = !R.Print.HasCountedTrips && !Loop->getBeginLoc().isMacroID() &&
                           Pragmas.All.empty() && !Outside.Out.Teams.count(Loop);
    const std::string Rest = TakesOver ? format("hpf_rest{0}", Outside.Out.LabelCount++) : "";
    Code Out(Loop->getBeginLoc());
    Out.open();
    // A deferred nest may store to a member that the description reads.
    if (R.Flags & HPF_HOLDS_PARALLEL && !(Tiled.Scopes.empty() && Tiled.Joiners.empty()))
        Out.line("hpf_chain_flush(HPF_SCALARS);");
    describeRegion(Outside, Loop, R, Out);
    // Beside a function's parallel loops, this loop's own elements are not worth a copy.
    for (const FunctionDecl *Callee : R.Print.Outside)
        Out.line(
            format("hpf_text.hpf_elements *= !hpf_function_divides((hpf_function){0});", Callee->getName()));
    if (const Stmt *Start = TakesOver && isa<ForStmt>(Loop) ? cast<ForStmt>(Loop)->getInit() : nullptr)
        Out.source(Start->getBeginLoc(), Outside.asStatement(Start));
    Out.open("if (hpf_region_begin(&hpf_text, 0))");
    if (TakesOver)
        Out.line(Rest + ":");
    emitAsWritten(Outside.Out, Loop, false, Out, Pragmas.All, TakesOver);
    Out.reopen("else");
    Out.mute(false);
    if (!Pragmas.SharingWork.empty())
        Out.directive(StringRef(Pragmas.SharingWork).ltrim());
    Out.source(Loop->getBeginLoc(),
               TakesOver ? resumed(Outside, Loop, "HPF_TAKE_OVER(" + Rest + ")") : Usual());
    Out.close();
    Out.close();
    return Out.text();
}

} // namespace hpf
