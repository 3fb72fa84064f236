// Wraps the operands of comparisons, so that the statements themselves keep their text.
#include "emit/Watches.h"
#include "emit/Operators.h"

using namespace clang;

namespace hpf {

std::string iterationMark(const Kernel &Plan, const std::string &When, bool IsReversed) {
    std::string Text = When + "[0] = 1";
    for (auto [Number, L] : llvm::enumerate(Plan.Levels)) {
        const int Direction = L.L->direction();
        const std::string Sign = Direction == 0 ? format("(hpf_levels[{0}].hpf_step {1} 0 ? -1 : 0) ^ ",
                                                         Number, IsReversed ? ">" : "<")
                                 : (Direction < 0) != IsReversed ? "~"
                                                                 : "";
        Text +=
            format(", {0}[{1}] = {2}(hpf_index){3}{4}", When, Number + 1, Sign, L.L->Head.Index->getName(),
                   isWide(L.L->Head.Index->getType()) ? " ^ HPF_INDEX_MIN" : "");
    }
    return Text;
}

Watches::Watches(Rewriter &Outside, const Kernel &Plan) : Outside(Outside), Plan(Plan) {
    const bool Repeats = Plan.N->IsRepeatable;
    for (const Reduction &R : Plan.N->Reductions) {
        auto add = [&](Watch::KindType Kind) {
            const QualType Type = Kind == Watch::Overflow ? R.Picks.Offers.front().Type : R.Element;
            All.push_back({Kind, &R, format("hpf_met{0}", All.size()), builtinName(Type)});
        };
        const bool IsScalar = R.Storage == Reduction::Scalar;
        if (R.mindsNaN())
            add(Repeats ? Watch::NaN : Watch::Last);
        if (R.mindsZeros())
            add(Repeats ? Watch::NegativeZero : Watch::WinningZero);
        if (R.Picks.MayOverflow)
            add(Watch::Overflow);
        if (R.Picks.OnNaN == Selection::TakesNumber && IsScalar && !startsFromValue(R) &&
            !(R.Op == ReductionOp::Max && R.Picks.IsOfMagnitudes))
            add(Watch::FarEnd);
    }
}

std::string Watches::note(const Watch &W) const {
    const Reduction &R = *W.Of;
    const std::string Stored = "(" + builtinName(R.Element) + ")hpf_offer";
    auto flag = [&](const std::string &Test) { return format("{0} = {1} ? 1 : {0}", W.Name, Test); };
    auto keep = [&](bool IsReversed) {
        return format("{0} = {1}, {2}", W.Name, Stored, iterationMark(Plan, W.when(), IsReversed));
    };
    switch (W.Kind) {
    case Watch::NaN:
        return flag("hpf_offer != hpf_offer");
    case Watch::NegativeZero:
        return flag("HPF_IS_NEGATIVE_ZERO(" + Stored + ")");
    case Watch::Overflow:
        // A value beyond the other end never wins.
        return flag(R.Picks.Foreign.isNull() ? isBetter(R, "hpf_offer", Stored)
                                             : "hpf_offer != (__typeof__(hpf_offer))" + Stored);
    case Watch::FarEnd:
        return flag(Stored + " == " + identityOf(Outside, R));
    case Watch::Last:
        return keep(false);
    case Watch::WinningZero:
        return format("{0} == 0{1} ? (void)({2}) : (void)0", Stored,
                      R.Picks.LastWins ? "" : " && !" + W.when() + "[0]", keep(!R.Picks.LastWins));
    }
    llvm_unreachable("all kinds are handled");
}

const Expr *coreOf(const Expr *Operand) {
    Operand = Operand->IgnoreParens();
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Operand);
    return Cast && !loadedBy(Cast) ? coreOf(Cast->getSubExpr()) : Operand;
}

std::optional<std::string> Watches::rewrite(const Expr *E, llvm::function_ref<std::string()> Usual) const {
    for (const Reduction &R : Plan.N->Reductions) {
        for (const Selection::Offer &Offer : R.Picks.Offers) {
            std::vector<std::string> Notes;
            for (const Watch &W : E == coreOf(Offer.Candidate) ? ArrayRef(All) : ArrayRef<Watch>())
                if (W.Of == &R)
                    Notes.push_back(note(W));
            if (!Notes.empty())
                return format("HPF_WATCH({0}, ({1}), {2})", builtinName(Offer.Type), llvm::join(Notes, ", "),
                              Usual());
        }
    }
    return std::nullopt;
}

std::string Watches::simdClauses(const Reduction &R) const {
    std::string Text;
    for (const Watch &W : All)
        if (W.Of->Item == R.Item)
            Text += " reduction(max : " + W.Name + ")";
    return Text;
}

std::string Watches::needsRepeat(const Reduction &R, const std::string &Initial,
                                 const std::string &Merged) const {
    std::vector<std::string> Tests;
    for (const Watch &W : All) {
        if (W.Of != &R || !W.isFlag() || W.Kind == Watch::FarEnd)
            continue;
        const std::string Met = "hpf_all." + W.Name + " != 0";
        Tests.push_back(W.Kind == Watch::NegativeZero ? format("({0} && {1} == 0)", Met, Merged) : Met);
        // Any candidate replaces a NaN, also one that leaves no trace in a copy.
        if (W.Kind == Watch::NaN && R.Storage == Reduction::Scalar && !startsFromValue(R))
            Tests.push_back(format("({0} != {0} && {1} == {2})", Initial, Merged, identityOf(Outside, R)));
    }
    return llvm::join(Tests, " || ");
}

void Watches::correct(const Reduction &R, const std::string &Initial, Code &Out) const {
    const std::string Value = grouped(Outside.value(R.Item));
    for (const Watch &W : llvm::reverse(All)) {
        const std::string Met = "hpf_all." + W.Name;
        auto assign = [&](const std::string &Test, const std::string &New) {
            Out.line("if (" + Test + ")");
            Out.body(Outside.assignment(R.Item, New) + ";");
        };
        if (W.Of != &R)
            continue;
        if (W.Kind == Watch::FarEnd)
            assign(format("{0} != 0 && {1} != {1}", Met, Value), identityOf(Outside, R));
        else if (W.Kind == Watch::Last)
            assign(format("hpf_all.{0}[0] && ({1} != {1} || {2} != {2})", W.when(), Met, Value), Met);
        else if (W.Kind == Watch::WinningZero)
            assign(format("hpf_all.{0}[0] && {1} == 0{2}", W.when(), Value,
                          R.Picks.LastWins ? "" : " && " + Initial + " != 0"),
                   Met);
    }
}

} // namespace hpf
