#include "emit/AsWritten.h"

using namespace clang;

namespace hpf {

std::string resumedLoop(Rewriter &R, const Stmt *Loop, const std::string &Between) {
    auto text = [&](const Stmt *Part) { return Part ? R.text(Part) : ""; };
    auto body = [&](const Stmt *Body) {
        return R.Out.Print.lineDirective(Body->getBeginLoc()) + R.asStatement(Body);
    };
    if (const auto *Do = dyn_cast<DoStmt>(Loop))
        return format(Between.empty() ? "do {0} while ({1});" : "do {0} while (({1}) && ({2}, 1));",
                      body(Do->getBody()), text(Do->getCond()), Between);
    if (const auto *While = dyn_cast<WhileStmt>(Loop))
        return format("for (; {0}; {1}) {2}", text(While->getCond()), Between, body(While->getBody()));
    const auto *For = cast<ForStmt>(Loop);
    const std::string Step =
        For->getInc() && !Between.empty() ? "(void)(" + text(For->getInc()) + "), " : text(For->getInc());
    return format("for (; {0}; {1}{2}) {3}", text(For->getCond()), Step, Between, body(For->getBody()));
}

std::string PlainRewriter::loop(const Stmt *Loop, const std::string &Pragmas, bool Resumes) {
    std::string Labels;
    forEachPart(Loop, [&](const Stmt *S) {
        if (const auto *Label = dyn_cast<LabelStmt>(S))
            Labels += format(" __label__ {0};", Label->getName());
    });
    return "{" + Labels + Pragmas + Out.Print.lineDirective(Loop->getBeginLoc()) +
           (Resumes ? resumedLoop(*this, Loop, "") : withParts(Loop)) + " }";
}

std::string PlainRewriter::copyOf(const FunctionDecl *Function) {
    const TokenRange Range{U.Log.position(Function->getLocation()) + 1, tokensOf(Function->getBody()).End};
    Replacements Edits;
    collect(Function->getBody(), Edits);
    return format("{0}static {1} hpf_plain_{2} {3}", Out.Print.lineDirective(Function->getLocation()),
                  Function->getReturnType().getAsString(U.Context.getPrintingPolicy()), Function->getName(),
                  print(Range, std::move(Edits)));
}

std::optional<std::string> PlainRewriter::rewrite(const Stmt *S) {
    const auto *Own = dyn_cast<PredefinedExpr>(S);
    if (Own && Own->getIdentKind() != PredefinedIdentKind::PrettyFunction &&
        !U.Context.getSourceManager().isInSystemMacro(Own->getLocation()))
        return stringLiteral(Own->getFunctionName()->getString());
    const auto *Call = dyn_cast<CallExpr>(S);
    if (Call && Out.Safe.Text.takesPlainPointers(Call))
        return std::nullopt;
    if (!Call || !Out.Safe.Text.isCopied(Call))
        return Rewriter::rewrite(S);
    std::vector<std::string> Arguments;
    for (const Expr *Argument : Call->arguments())
        Arguments.push_back(text(Argument));
    Out.Copied.push_back(Call->getDirectCallee()->getDefinition());
    return format("hpf_plain_{0}({1})", Call->getDirectCallee()->getName(), llvm::join(Arguments, ", "));
}

} // namespace hpf
