// Follows calls from the parallel loops, and from the functions that other files can call.
#include "instrument/LastWords.h"
#include "program/LibraryCalls.h"
#include "program/LibraryTable.h"

using namespace clang;

namespace hpf {

static bool maySpeak(const Program &P, const Stmt *S) {
    const FunctionDecl *Callee = calleeOf(S);
    if (!Callee || !P.U.isDiscarded(cast<Expr>(S)) ||
        P.U.Context.getSourceManager().isInSystemMacro(S->getBeginLoc()))
        return false;
    const bool IsLibrarys = isFromSystem(Callee) || worldCall(Callee) || Callee->getBuiltinID();
    return (IsLibrarys ? worldCall(Callee) && !Callee->isNoReturn()
                       : !Callee->getName().starts_with("hpf_")) &&
           P.Calls.precedesStop(S);
}

LastWords::LastWords(const Program &P) {
    if (P.U.Opts.Model.isSerial())
        return;
    llvm::SetVector<const Stmt *> Code;
    for (const auto &[Loop, Mark] : P.Marks)
        Code.insert(Loop);
    for (const FunctionDecl *Function : P.U.Functions)
        if (!Function->isMain() && (Function->isExternallyVisible() || P.U.isAddressTaken(Function)))
            Code.insert(Function->getBody());
    for (size_t K = 0; K < Code.size(); ++K)
        forEachPart(Code[K], [&](const Stmt *S) {
            if (const FunctionDecl *Callee = definitionCalledBy(S))
                Code.insert(Callee->getBody());
            if (maySpeak(P, S))
                Calls.insert(S);
        });
}

bool LastWords::mayGoToOutput() const {
    auto namesOutput = [](const Stmt *S) {
        return llvm::is_contained({"printf", "vprintf", "puts", "putchar"}, calleeName(S)) ||
               (variableAt(S) && variableAt(S)->getName() == "stdout");
    };
    return llvm::any_of(Calls, [&](const Stmt *Call) {
        return anyPart(Call, namesOutput) || llvm::any_of(calleesOf(Call), [&](const FunctionDecl *F) {
                   return anyPart(F->getBody(), namesOutput);
               });
    });
}

} // namespace hpf
