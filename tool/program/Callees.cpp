// Recognizes routines by their argument, and extrinsic functions by the mark that their directive leaves.
#include "program/Callees.h"
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

bool isRoutineArguments(QualType Type) {
    const RecordDecl *Record = Type->getAsRecordDecl();
    return Record && llvm::is_contained({"hpf_array_arguments", "hpf_number_arguments"}, Record->getName());
}

const InitListExpr *routineArguments(const CallExpr *Call) {
    const auto *Literal = Call->getNumArgs() == 1
                              ? dyn_cast<CompoundLiteralExpr>(Call->getArg(0)->IgnoreParenImpCasts())
                              : nullptr;
    return Literal && isRoutineArguments(Literal->getType())
               ? dyn_cast<InitListExpr>(Literal->getInitializer())
               : nullptr;
}

StringRef routineName(const CallExpr *Call) {
    const InitListExpr *List = routineArguments(Call);
    const auto *Name =
        List && List->getNumInits() ? dyn_cast<StringLiteral>(List->getInit(0)->IgnoreImpCasts()) : nullptr;
    return Name ? Name->getString() : "";
}

Extrinsic extrinsicKind(const FunctionDecl *Function) {
    if (!Function)
        return Extrinsic::No;
    for (const auto *Mark : Function->getCanonicalDecl()->specific_attrs<AnnotateAttr>())
        if (Mark->isImplicit() && Mark->getAnnotation().starts_with("extrinsic"))
            return Mark->getAnnotation().contains("local") ? Extrinsic::Local : Extrinsic::Serial;
    return Extrinsic::No;
}

std::string collectiveName(const Expr *E) {
    const auto *Call = dyn_cast<CallExpr>(E);
    if (Call && extrinsicKind(Call->getDirectCallee()) != Extrinsic::No)
        return Call->getDirectCallee()->getNameAsString();
    return Call && !routineName(Call).empty() ? "hpf_" + routineName(Call).str() : "";
}

} // namespace hpf
