// Spells the names in summaries.
#include "program/Symbols.h"
#include "program/LibraryTable.h"
#include <clang/AST/Attr.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace hpf {

std::string symbolOf(const Unit &U, const ValueDecl *D) {
    if (isa<FieldDecl>(D))
        return "." + D->getName().str();
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(D))
        return "<" + symbolOf(U, cast<FunctionDecl>(D->getDeclContext())) + "@" +
               std::to_string(Parameter->getFunctionScopeIndex());
    std::string Symbol = D->getName().str();
    // Two files of one name share their static names, which at worst keeps a loop undivided.
    const SourceManager &SM = U.Context.getSourceManager();
    if (!D->isExternallyVisible())
        Symbol +=
            "@" +
            llvm::sys::path::filename(SM.getBufferName(SM.getLocForStartOfFile(SM.getMainFileID()))).str();
    std::replace(Symbol.begin(), Symbol.end(), ' ', '_');
    return Symbol;
}

std::string symbolOf(QualType FunctionType) {
    auto letterOf = [](QualType Type) {
        return Type->isVoidType() ? 'v' : Type->isPointerType() ? 'p' : Type->isIntegerType() ? 'i' : 'x';
    };
    std::string Symbol{'(', letterOf(FunctionType->castAs<clang::FunctionType>()->getReturnType())};
    if (const auto *Prototype = FunctionType->getAs<FunctionProtoType>())
        llvm::transform(Prototype->param_types(), std::back_inserter(Symbol), letterOf);
    else
        Symbol += '?';
    return Symbol + ")";
}

std::string calleeSymbol(const Program &P, const Expr *Callee) {
    const FunctionDecl *Function = functionOf(Callee);
    if (Function)
        return (P.Calls.isDeclaredPure(Function) || libraryFunction(Function) ? "?" : "") +
               symbolOf(P.U, Function);
    const QualType Type = Callee->getType()->getPointeeType();
    return !Type.isNull() && Type->isFunctionProtoType() ? symbolOf(Type) : "()";
}

std::string listOf(const std::set<std::string> &Symbols) {
    std::string List;
    for (const std::string &Symbol : Symbols)
        List += Symbol + " ";
    return List;
}

} // namespace hpf
