// Wraps calls for input, output and copying in HPF_PROFILED.
#include "instrument/Parts.h"
#include "program/LibraryCalls.h"

using namespace clang;

namespace hpf {

bool isProfiled(const Rewriter &R, const CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    // A compound literal would not outlive the wrapper's block.
    if (!R.Processes || R.IsInLoop || !Callee || Callee->isNoReturn() ||
        anyPart(Call, [](const Stmt *S) { return isa<CompoundLiteralExpr>(S); }))
        return false;
    if (const WorldCall *World = worldCall(Callee))
        return World->Kind == WorldCall::Once || World->Kind == WorldCall::OnceMapped;
    return llvm::is_contained({"memcpy", "memmove", "memcmp", "realloc"}, libraryName(Callee)) &&
           llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
               return Argument->getType()->isPointerType() && R.P.Pointers.pointsToMapped(Argument);
           });
}

std::string profiled(const CallExpr *Call, const std::string &Text) {
    return format("HPF_PROFILED({0}, {1})", stringLiteral(libraryName(Call->getDirectCallee())), Text);
}

} // namespace hpf
