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
    return stringLiteral(Place.getFilename()) + ", " + std::to_string(Place.getLine());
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

/// Whether a statement of its own ends with a semicolon that is not in its source range.
static bool lacksSemicolon(const Stmt *S) {
    if (isa<ForStmt, WhileStmt, IfStmt, SwitchStmt, SwitchCase, LabelStmt, AttributedStmt>(S))
        return lacksSemicolon(evaluatedChildren(S).back());
    return !isa<CompoundStmt, NullStmt, DeclStmt>(S);
}

TokenRange Rewriter::tokensOf(const Stmt *S) const {
    TokenRange Range = U.Log.range(S->getSourceRange());
    Range.End += Range.End > 0 && !isa<Expr>(S) && lacksSemicolon(S) ? 1 : 0;
    return Range;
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
    const auto StandIn = Out.StandIns.find(E);
    return StandIn != Out.StandIns.end()
               ? StandIn->second
               : withHiddenOperator(E, Out.Print.print(U.Log.range(E->getSourceRange())));
}

std::string Rewriter::withParts(const Stmt *S, Replacements Edits) {
    if (const std::optional<std::string> Own = IsStatic ? std::nullopt : Out.Instrument.parts(*this, S))
        return *Own;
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
