// Prunes statements and expressions.
#include "emit/SliceText.h"

using namespace clang;

namespace hpf {

bool SliceText::isEvaluated(const Stmt *S) const {
    while (S && !Parts.Evaluated.count(S))
        S = Sliced.N->U.parentOf(S);
    return S;
}

/// A void expression that does what the slice needs of `E`.
std::string SliceText::skeleton(Rewriter &R, const Expr *E) const {
    if (!Parts.Reached.count(E))
        return "(void)0";
    if (Parts.Evaluated.count(E))
        return "(void)" + grouped(R.text(E));
    auto part = [&](const Expr *Part) { return skeleton(R, Part); };
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E); Choice && isEvaluated(Choice->getCond()))
        return format("(({0}) ? {1} : {2})", R.text(Choice->getCond()), part(Choice->getTrueExpr()),
                      part(Choice->getFalseExpr()));
    if (const auto *Logic = dyn_cast<BinaryOperator>(E);
        Logic && Logic->isLogicalOp() && isEvaluated(Logic->getLHS()))
        return format(Logic->getOpcode() == BO_LAnd ? "(({0}) ? {1} : (void)0)" : "(({0}) ? (void)0 : {1})",
                      R.text(Logic->getLHS()), part(Logic->getRHS()));
    std::vector<std::string> Texts = recordings(R, E, [&] { return R.text(E); });
    const bool Covers = !Texts.empty();
    for (const Stmt *Part : evaluatedChildren(E))
        if (Parts.Reached.count(Part) && !(Covers && Parts.Evaluated.count(Part)))
            Texts.push_back(part(cast<Expr>(Part)));
    return Texts.size() == 1 ? Texts[0] : "(" + llvm::join(Texts, ", ") + ")";
}

/// Declarations stay, since the slice may name their types.
std::optional<std::string> SliceText::initializer(Rewriter &R, const Expr *Value,
                                                  const DeclStmt *Declaration) const {
    for (const Decl *Member : Declaration->decls()) {
        const auto *Variable = dyn_cast<VarDecl>(Member);
        if (!Variable || Variable->getInit() != Value || !Variable->hasLocalStorage() ||
            isa<StringLiteral>(Value))
            continue;
        if (Variable->getType()->getContainedAutoType())
            return format("({0}, (HPF_VALUE_TYPE({1})){{0})", skeleton(R, Value), R.verbatim(Value));
        if (Parts.Reached.count(Value))
            return format(Value->getType()->isPointerType() ? "({0}, (void *)0)" : "({0}, 0)",
                          skeleton(R, Value));
        const auto *Array = R.U.Context.getAsConstantArrayType(Variable->getType());
        return Array && Array->getZExtSize() > 0 && Array->getElementType()->isScalarType()
                   ? format("{{[{0}] = 0}", Array->getZExtSize() - 1)
                   : "{0}";
    }
    return std::nullopt;
}

std::optional<std::string> SliceText::pruned(Rewriter &R, const Stmt *S) const {
    const Stmt *Outer = R.U.parentOf(S);
    const auto *E = dyn_cast<Expr>(S);
    if (Sliced.Omitted.count(S) || isa<DeclStmt>(S) || isa<Expr>(Outer))
        return std::nullopt;
    if (const auto *If = dyn_cast<IfStmt>(S); Parts.Unmasked.count(If) && Parts.Reached.count(If))
        return format("{{ (void){0}; {1} {2} }", skeleton(R, If->getCond()), R.asStatement(If->getThen()),
                      If->getElse() ? R.asStatement(If->getElse()) : "");
    if (!E)
        return Parts.Reached.count(S) ? std::nullopt : std::optional("(void)0;");
    if (const auto *Declaration = dyn_cast<DeclStmt>(Outer))
        return initializer(R, E, Declaration);
    const auto *If = dyn_cast<IfStmt>(Outer);
    return If && If->getCond() == E ? "(" + skeleton(R, E) + ", 0)" : skeleton(R, E);
}

} // namespace hpf
