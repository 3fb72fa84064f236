// Prints sets from the program's own expressions, so they hold for any size and any number of processors.
#include "report/Sets.h"
#include <clang/Lex/Lexer.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;
using llvm::formatv;

namespace hpf {

std::string writtenText(const Unit &U, const Expr *E) {
    for (const Stmt *S = E; S; S = dyn_cast_or_null<ParenExpr>(U.parentOf(S))) {
        StringRef Text = Lexer::getSourceText(CharSourceRange::getTokenRange(S->getSourceRange()),
                                              U.Context.getSourceManager(), U.Context.getLangOpts());
        if (!Text.empty() && Text.find_first_of("\r\n") == StringRef::npos)
            return Text.str();
    }
    return describe(E, U.Context);
}

std::string operandText(const Unit &U, const Operand *O) {
    std::string Text = O ? "" : "*";
    for (const Token &Tok : O ? ArrayRef(O->Tokens) : ArrayRef<Token>())
        Text += (Tok.hasLeadingSpace() && !Text.empty() ? " " : "") + U.Log.PP.getSpelling(Tok);
    return Text;
}

std::string subscriptedText(const Unit &U, const std::string &Name, ArrayRef<Dimension> Dims) {
    std::string Text = Name;
    for (const Dimension &Dim : Dims)
        Text += "[" + (Dim.Dummy.empty() ? operandText(U, Dim.Value) : Dim.Dummy) + "]";
    return Text;
}

static std::string ownerCondition(const Unit &U, const Dimension &Dim, size_t Number,
                                  const std::string &Axis) {
    std::string Size = operandText(U, Dim.Value);
    if (Dim.Value && Dim.Value->Tokens.size() > 1)
        Size = "(" + Size + ")";
    const char *Pattern = "{2}[i{0}] = p{1}";
    if (Dim.Kind == Format::Block)
        Pattern = Dim.Value ? "floor(i{0} / max({2}, ceil(n{0} / P{1}))) = p{1}"
                            : "floor(i{0} / ceil(n{0} / P{1})) = p{1}";
    else if (Dim.Kind == Format::Cyclic)
        Pattern = Dim.Value ? "floor(i{0} / {2}) mod P{1} = p{1}" : "i{0} mod P{1} = p{1}";
    else if (Dim.Kind == Format::GenBlock)
        Pattern = "sum({2}[q] : q < p{1}) <= i{0} < sum({2}[q] : q <= p{1})";
    return formatv(Pattern, Number, Axis, Size);
}

std::string ownedSet(const Unit &U, Clause C) {
    if (C.aligns())
        return "own(p) = { " + subscriptedText(U, C.E->Id.Text, C.E->Dims) + " : " +
               subscriptedText(U, C.D->Target->Id.Text, C.D->Target->Dims) + " in own(p) }";
    auto isDistributed = [](const Dimension &Dim) { return Dim.Kind != Format::Whole; };
    bool HasGrid = llvm::count_if(C.E->Dims, isDistributed) > 1;
    std::string Element = C.E->Id.Text;
    std::vector<std::string> Conditions;
    for (auto [Number, Dim] : llvm::enumerate(C.E->Dims)) {
        Element += formatv("[i{0}]", Number);
        if (isDistributed(Dim))
            Conditions.push_back(
                ownerCondition(U, Dim, Number, HasGrid ? std::to_string(Conditions.size()) : ""));
    }
    return "own(p) = { " + Element + (Conditions.empty() ? "" : " : ") + llvm::join(Conditions, " and ") +
           " }";
}

static std::string term(const Unit &U, const Expr *E) {
    E = E->IgnoreImpCasts();
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    bool BindsWeakly = isa<AbstractConditionalOperator>(E) || (Binary && Binary->getOpcode() > BO_Shr);
    return BindsWeakly ? "(" + writtenText(U, E) + ")" : writtenText(U, E);
}

static std::string rangeOf(const Unit &U, const Loop &L) {
    const Header &Head = L.Head;
    std::string Index = Head.Index->getName().str(), First = term(U, Head.First), Bound = term(U, Head.Bound);
    const char *Sign = Head.Relation == BO_LE || Head.Relation == BO_GE ? " <= " : " < ";
    std::string Text =
        L.direction() < 0 ? Bound + Sign + Index + " <= " + First : First + " <= " + Index + Sign + Bound;
    return L.Step == 1 || L.Step == -1 || !Head.Step ? Text : Text + " by " + term(U, Head.Step);
}

static std::string tupleOf(const Kernel &Plan) {
    std::vector<StringRef> Indices;
    for (const Level &L : Plan.Levels)
        Indices.push_back(L.L->Head.Index->getName());
    return "[" + llvm::join(Indices, ", ") + "]";
}

/// The bounds of the loops around `In` that the runtime does not divide.
static std::string innerRanges(const Kernel &Plan, const Loop *In) {
    if (!In || Plan.levelOf(In) >= 0)
        return "";
    return innerRanges(Plan, In->Parent) + (In->Head.Index ? " and " + rangeOf(Plan.N->U, *In) : "");
}

std::string iterationSet(const Kernel &Plan, const std::string &Home) {
    std::string Text = "run(p) = { " + tupleOf(Plan) + " : ";
    for (const Level &L : Plan.Levels)
        Text += rangeOf(Plan.N->U, *L.L) + " and ";
    if (Home.empty())
        return Text + Plan.Levels[0].L->Head.Index->getName().str() + " in block p of P }";
    const Expr *Element = Plan.Views[Plan.Homes[0]].References[0].Of->Source;
    std::vector<StringRef> Free;
    for (const Loop &L : Plan.N->Loops)
        if (!Plan.N->Home && Plan.levelOf(&L) < 0 && L.Head.Index && mentions(Element, L.Head.Index) &&
            !llvm::is_contained(Free, L.Head.Index->getName()))
            Free.push_back(L.Head.Index->getName());
    return Text + Home + " in own(p)" + (Free.empty() ? "" : " for some ") + llvm::join(Free, ", ") + " }";
}

std::string communicationSet(const Kernel &Plan, const Access &A) {
    std::string Sides =
        std::string(A.Reads || !A.Store ? "receive(p) = " : "") + (A.Store ? "send(p) = " : "");
    return Sides + "{ " + writtenText(Plan.N->U, A.Source) + " : " + tupleOf(Plan) + " in run(p)" +
           innerRanges(Plan, A.In) + " } - own(p)";
}

} // namespace hpf
