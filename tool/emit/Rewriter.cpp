// The recursion over the syntax tree, and loads and stores through accessors.
#include "emit/Rewriter.h"
#include "directive/Placement.h"
#include "emit/Parts.h"
#include "emit/Regions.h"
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace hpf {

std::string fileAndLine(const Unit &U, SourceLocation Loc) {
    const SourceManager &SM = U.Context.getSourceManager();
    PresumedLoc Place = SM.getPresumedLoc(SM.getExpansionLoc(Loc));
    SmallString<128> Name(Place.getFilename());
    U.Context.getLangOpts().remapPathPrefix(Name);
    return stringLiteral(Name) + ", " + std::to_string(Place.getLine());
}

std::string ompPragma(const Unit &U, const std::string &Text) {
    std::string Before, After;
    for (const char *Word : {"parallel", "num_threads", "simd", "private", "reduction", "firstprivate",
                             "schedule", "static", "min", "max"}) {
        if (!StringRef(Text).contains(Word) || !U.Log.PP.getIdentifierInfo(Word)->hadMacroDefinition())
            continue;
        Before += format("#pragma push_macro(\"{0}\")\n#undef {0}\n", Word);
        After += format("\n#pragma pop_macro(\"{0}\")", Word);
    }
    return Before + "#pragma omp " + Text + After;
}

namespace {

/// Lets Clang print one node, with other text for its parts.
struct PartPrinter : PrinterHelper {
    PartPrinter(const Stmt *Whole, llvm::function_ref<std::string(const Stmt *)> Text)
        : Whole(Whole), Text(Text) {}
    bool handledStmt(Stmt *S, llvm::raw_ostream &To) override {
        if (S != Whole)
            To << Text(S);
        return S != Whole;
    }
    const Stmt *Whole;
    llvm::function_ref<std::string(const Stmt *)> Text;
};

} // namespace

/// For a node without tokens. `Part` gives the text of its children.
static std::string madeUpText(const Unit &U, const Stmt *S,
                              llvm::function_ref<std::string(const Stmt *)> Part) {
    if (isa<NullStmt>(S))
        return ";";
    for (const VarDecl *Variable : variablesDeclaredBy(S))
        return format("{0} {1} = {2};", builtinName(Variable->getType()), Variable->getName(),
                      Part(Variable->getInit()));
    std::string Text;
    if (isa<CompoundStmt>(S)) {
        // In C89, declarations open their block.
        std::string Ends = "}";
        bool FollowsStatement = false;
        for (const Stmt *Child : S->children()) {
            if (std::exchange(FollowsStatement, !isa<DeclStmt>(Child)) && isa<DeclStmt>(Child)) {
                Text += "{ ";
                Ends += " }";
            }
            Text += Part(Child) + (isa<Expr>(Child) ? "; " : " ");
        }
        return "{ " + Text + Ends;
    }
    llvm::raw_string_ostream To(Text);
    PartPrinter Parts(S, Part);
    S->printPretty(To, &Parts, U.Context.getPrintingPolicy());
    return Text;
}

std::string Rewriter::print(TokenRange Range, Replacements Edits) const {
    for (auto D = Out.Directives.lower_bound(Range.Begin); D != Out.Directives.end() && D->first < Range.End;
         ++D)
        Edits.push_back(D->second);
    return Out.Print.print(Range, std::move(Edits));
}

std::optional<std::string> Rewriter::replacement(const Stmt *S) {
    return IsStatic ? rewrite(S) : Out.Instrument.around(*this, S, rewrite(S));
}

/// A macro may look like a name and stand for a sum, as after `#define NEXT i + 1`.
static std::string withHiddenOperator(const Stmt *S, const std::string &Text) {
    const Expr *E = isa<Expr>(S) ? cast<Expr>(S)->IgnoreImpCasts() : nullptr;
    const bool Hides =
        isa_and_nonnull<BinaryOperator, AbstractConditionalOperator, UnaryOperator, CStyleCastExpr>(E) &&
        E->getExprLoc().isMacroID() && !StringRef(Text).starts_with("HPF_") && grouped(Text) == Text;
    return Hides ? "(" + Text + ")" : Text;
}

std::string Rewriter::text(const Stmt *S) {
    const std::optional<std::string> New = replacement(S);
    return New ? *New : withHiddenOperator(S, withParts(S));
}

std::string Rewriter::asStatement(const Stmt *S) { return text(S) + (isa<Expr>(S) ? ";" : ""); }

std::string Rewriter::verbatim(const Expr *E) const {
    if (const auto StandIn = Out.StandIns.find(E); StandIn != Out.StandIns.end())
        return StandIn->second;
    if (U.MadeUp.count(E))
        return madeUpText(U, E, [&](const Stmt *Part) { return verbatim(cast<Expr>(Part)); });
    Replacements Edits;
    forEachPart(U.MadeUp.empty() ? nullptr : E, [&](const Stmt *Part) {
        if (U.MadeUp.count(Part) && !U.MadeUp.count(U.parentOf(Part)))
            Edits.push_back({tokensOf(Part), verbatim(cast<Expr>(Part))});
    });
    return withHiddenOperator(E, Out.Print.print(tokensOf(E), std::move(Edits)));
}

std::string Rewriter::withParts(const Stmt *S, Replacements Edits) {
    if (const std::optional<std::string> Own = IsStatic ? std::nullopt : Out.Instrument.parts(*this, S))
        return *Own;
    if (U.MadeUp.count(S))
        return madeUpText(U, S, [&](const Stmt *Part) { return text(Part); });
    collectParts(S, Edits);
    return print(tokensOf(S), std::move(Edits));
}

std::string Rewriter::callOf(const CallExpr *Call, const std::string &Name,
                             std::vector<std::string> Arguments) {
    for (const Expr *Argument : Call->arguments())
        Arguments.push_back(text(Argument));
    return Name + "(" + llvm::join(Arguments, ", ") + ")";
}

std::string Rewriter::callPlainCopy(const CallExpr *Call) {
    Out.Copied.push_back(Call->getDirectCallee()->getDefinition());
    return callOf(Call, "hpf_plain_" + Call->getDirectCallee()->getName().str());
}

void Rewriter::collect(const Stmt *S, Replacements &Edits) {
    if (U.MadeUp.count(S))
        return Edits.push_back({tokensOf(S), text(S)});
    if (isFiller(S))
        return;
    std::optional<std::string> New = replacement(S);
    if (!New)
        return collectParts(S, Edits);
    // The parentheses around a load may be a macro's own.
    const TokenRange Range = tokensOf(loadedBy(S) ? loadedBy(S) : S);
    if (Range.End == 0)
        U.Report.error(S->getBeginLoc(), "cannot rewrite this code, since part of it is in a system header");
    Edits.push_back({Range, std::move(*New)});
}

void Rewriter::collectParts(const Stmt *S, Replacements &Edits) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    const auto *Last = Declaration ? dyn_cast<VarDecl>(*std::prev(Declaration->decl_end())) : nullptr;
    Out.Instrument.insert(*this, S, Edits);
    llvm::SaveAndRestore Guard(IsStatic, IsStatic || (Last && Last->isStaticLocal()));
    for (const Stmt *Part : evaluatedChildren(S))
        collect(Part, Edits);
}

bool Rewriter::needsAccessor(const Expr *Lvalue) const {
    return Processes && !IsStatic && !IsPlain && Out.Instrument.mayBeMapped(Lvalue);
}

std::optional<std::string> Rewriter::storeMode(const Expr *Store) const {
    return needsAccessor(storedBy(Store)) ? std::optional("HPF_DIRECT") : std::nullopt;
}

/// Whether this is an operand of a comma whose value goes nowhere. Clang warns of a macro's value there.
static bool isUnusedInList(const Unit &U, const Stmt *S) {
    const auto *List = dyn_cast_or_null<BinaryOperator>(U.parentOf(S));
    return List && List->isCommaOp() && U.isDiscarded(cast<Expr>(S));
}

std::optional<std::string> Rewriter::loopForms(const Stmt *S) {
    if (S != Chained && concernsChains(Out.M.Tiled, S)) {
        llvm::SaveAndRestore Guard(Chained, S);
        return emitInChain(*this, S, text(S));
    }
    if (const auto Parallel = Out.Constructs.find(S); Parallel != Out.Constructs.end())
        return emitConstruct(*this, *Parallel->second);
    const auto Spanned = Out.Teams.find(S);
    auto usual = [&] {
        return Spanned == Out.Teams.end() ? withParts(S) : emitTeam(*this, *Spanned->second);
    };
    if (const Region *Second = Out.M.regionAt(S))
        return emitRegion(*this, S, *Second, usual);
    return Spanned == Out.Teams.end() ? std::nullopt : std::optional(usual());
}

std::optional<std::string> Rewriter::rewrite(const Stmt *S) {
    if (std::optional<std::string> Text = IsAsWritten || IsInLoop ? std::nullopt : loopForms(S))
        return Text;
    const auto *E = dyn_cast<Expr>(S);
    return E ? Out.Instrument.expression(*this, E, [&] { return accessor(E); }) : std::nullopt;
}

std::optional<std::string> Rewriter::accessor(const Expr *E) {
    if (const Expr *Lvalue = loadedBy(E); Lvalue && needsAccessor(Lvalue))
        return load(Lvalue);
    const std::optional<std::string> Mode = storedBy(E) ? storeMode(E) : std::nullopt;
    return Mode ? std::optional((isUnusedInList(U, E) ? "(void)" : "") + store(E, *Mode)) : std::nullopt;
}

std::string Rewriter::value(const Expr *E) {
    bool Loads = E->isLValue() && !E->getType()->isArrayType() && needsAccessor(E->IgnoreParens());
    return Loads ? load(E->IgnoreParens()) : text(E);
}

std::string Rewriter::assignment(const Expr *Target, const std::string &Value) {
    return needsAccessor(Target) ? format("HPF_SET(HPF_DIRECT, {0}, {1})", text(Target), Value)
                                 : text(Target) + " = " + Value;
}

/// The struct that holds a bit-field.
std::string Rewriter::record(const MemberExpr *Field) {
    const auto *Inner = dyn_cast<MemberExpr>(Field->getBase());
    if (Inner && cast<FieldDecl>(Inner->getMemberDecl())->isAnonymousStructOrUnion())
        return record(Inner);
    return Field->isArrow() ? "*" + grouped(text(Field->getBase())) : text(Field->getBase());
}

std::string Rewriter::load(const Expr *Lvalue) {
    if (const auto *Field = Lvalue->refersToBitField() ? dyn_cast<MemberExpr>(Lvalue) : nullptr)
        return format("HPF_GET({0}).{1}", record(Field), Field->getMemberDecl()->getName());
    return "HPF_GET(" + text(Lvalue) + ")";
}

std::string Rewriter::store(const Expr *Store, const std::string &Mode) {
    const Expr *Target = storedBy(Store);
    const auto *Binary = dyn_cast<BinaryOperator>(Store);
    const auto *Unary = dyn_cast<UnaryOperator>(Store);
    std::string Operand = Binary ? text(Binary->getRHS()) : "1";
    std::string Op = Binary ? Binary->getOpcodeStr().str() : Unary->isIncrementOp() ? "+=" : "-=";
    std::string Postfix =
        Unary && Unary->isPostfix() ? UnaryOperator::getOpcodeStr(Unary->getOpcode()).str() : "";
    if (const auto *Field = Target->refersToBitField() ? dyn_cast<MemberExpr>(Target) : nullptr)
        return format(
            "HPF_CHANGE_FIELD({0}, ({1}), ({2}), hpf_inverse.{3} = {5}hpf_record.{3}, hpf_record.{3} {4})",
            Mode, record(Field), Operand, Field->getMemberDecl()->getName(),
            Postfix.empty() ? Op + " hpf_operand" : Postfix, Field->getType()->isBooleanType() ? "!" : "~");
    std::string Lvalue = text(Target);
    if (StringRef(Lvalue).contains(','))
        Lvalue = "(" + Lvalue + ")";
    if (!Postfix.empty())
        return format("HPF_POSTFIX({0}, {1}, {2})", Mode, Lvalue, Postfix);
    return Op == "=" ? format("HPF_SET({0}, {1}, {2})", Mode, Lvalue, Operand)
                     : format("HPF_UPDATE({0}, {1}, {2}, {3})", Mode, Lvalue, Op, Operand);
}

} // namespace hpf
