// The recursion over the syntax tree, and loads and stores through accessors.
#include "emit/Rewriter.h"
#include "directive/Placement.h"
#include "emit/Arrays.h"
#include "emit/Chains.h"
#include "emit/Checks.h"
#include "emit/Loops.h"
#include "emit/Orders.h"
#include "emit/Outside.h"
#include "emit/Profile.h"
#include "emit/Regions.h"
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace hpf {

std::string siteOf(const Unit &U, SourceLocation Loc) {
    const SourceManager &SM = U.Context.getSourceManager();
    PresumedLoc Place = SM.getPresumedLoc(SM.getExpansionLoc(Loc));
    return braced({stringLiteral(Place.getFilename()), std::to_string(Place.getLine())});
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
    if (IsStatic)
        return rewrite(S);
    auto plain = [&] { return withParts(S); };
    return withOutsideWorld(
        *this, S, Out.Checking ? Out.Checking->add(*this, S, rewrite(S), plain) : rewrite(S), plain);
}

std::string Rewriter::text(const Stmt *S) {
    std::optional<std::string> New = replacement(S);
    return New ? *New : withParts(S);
}

std::string Rewriter::asStatement(const Stmt *S) { return text(S) + (isa<Expr>(S) ? ";" : ""); }

std::string Rewriter::withParts(const Stmt *S) {
    if (auto Bounded = Out.Checking && !IsStatic ? Out.Checking->bounded(*this, S) : std::nullopt)
        return *Bounded;
    Replacements Edits;
    takeOrder(*this, S, Edits);
    for (const Stmt *Part : evaluatedChildren(S))
        collect(Part, Edits);
    return print(tokensOf(S), std::move(Edits));
}

void Rewriter::collect(const Stmt *S, Replacements &Edits) {
    if (isFiller(S))
        return;
    if (std::optional<std::string> New = replacement(S)) {
        // The parentheses around a load may be a macro's own.
        TokenRange Range = tokensOf(loadedBy(S) ? loadedBy(S) : S);
        if (Range.End == 0)
            U.Report.error(S->getBeginLoc(),
                           "cannot rewrite this code, since part of it is in a system header");
        Edits.push_back({Range, std::move(*New)});
        return;
    }
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    const auto *First = Declaration ? dyn_cast<VarDecl>(*std::prev(Declaration->decl_end())) : nullptr;
    if (Declaration)
        declareArrays(Out, Declaration, Edits);
    takeOrder(*this, S, Edits);
    llvm::SaveAndRestore Guard(IsStatic, IsStatic || (First && First->isStaticLocal()));
    for (const Stmt *Part : evaluatedChildren(S))
        collect(Part, Edits);
}

Replacements rewriteGlobal(Rewriter &R, const VarDecl *Variable) {
    Replacements Edits;
    llvm::SaveAndRestore Guard(R.IsStatic, true);
    if (Variable->getInit())
        R.collect(Variable->getInit(), Edits);
    return Edits;
}

bool Rewriter::needsAccessor(const Expr *Lvalue) const {
    return Processes && !IsStatic && P.Pointers.mayBeMapped(Lvalue);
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
    if (S != Chained && !IsInLoop && concernsChains(Out.Tiled, S)) {
        llvm::SaveAndRestore Guard(Chained, S);
        return emitInChain(*this, S, text(S));
    }
    if (const Construct *C = Out.Constructs.lookup(S))
        return emitConstruct(*this, *C);
    const auto Spanned = Out.Teams.find(S);
    auto usual = [&] {
        return Spanned == Out.Teams.end() ? withParts(S) : emitTeam(*this, *Spanned->second, withParts(S));
    };
    if (const Region *Second = IsInLoop ? nullptr : Out.Safe.at(S))
        return emitRegion(*this, S, *Second, usual);
    return Spanned == Out.Teams.end() ? std::nullopt : std::optional(usual());
}

std::optional<std::string> Rewriter::rewrite(const Stmt *S) {
    if (std::optional<std::string> Text = IsAsWritten ? std::nullopt : loopForms(S))
        return Text;
    const auto *E = dyn_cast<Expr>(S);
    if (!E)
        return std::nullopt;
    std::optional<std::string> Ordered = emitInOrder(*this, E, [&] {
        std::optional<std::string> Text = operation(E);
        return Text ? *Text : withParts(E);
    });
    return Ordered ? Ordered : operation(E);
}

std::optional<std::string> Rewriter::operation(const Expr *E) {
    if (const Expr *Lvalue = loadedBy(E); Lvalue && needsAccessor(Lvalue))
        return load(Lvalue);
    if (std::optional<std::string> Mode = storedBy(E) ? storeMode(E) : std::nullopt)
        return (isUnusedInList(U, E) ? "(void)" : "") + store(E, *Mode);
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
        return name(Name);
    const auto *Call = dyn_cast<CallExpr>(E);
    if (!Call)
        return std::nullopt;
    std::optional<std::string> Text = call(Call);
    return isProfiled(*this, Call) ? profiled(Call, Text ? *Text : withParts(Call)) : Text;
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
