// Indexes the program's own declarations and statements.
#include "source/Unit.h"
#include <llvm/ADT/TypeSwitch.h>

using namespace clang;

namespace hpf {

Unit::Unit(ASTContext &Context, const TokenLog &Log, Reporter &Report, const Options &Opts)
    : Context(Context), Log(Log), Report(Report), Opts(Opts) {
    for (const Decl *Member : Context.getTranslationUnitDecl()->decls()) {
        if (!Log.find(Member->getLocation()))
            continue;
        if (const auto *Function = dyn_cast<FunctionDecl>(Member);
            Function && Function->doesThisDeclarationHaveABody())
            Functions.push_back(Function);
        else if (const auto *Variable = dyn_cast<VarDecl>(Member))
            Globals.push_back(Variable);
    }
    forEachPartOfProgram([&](const Stmt *S) {
        for (const Stmt *Child : evaluatedChildren(S))
            Parents[Child] = S;
        if (const auto *Unary = dyn_cast<UnaryOperator>(S); Unary && Unary->getOpcode() == UO_AddrOf)
            RareUses[objectOf(Unary->getSubExpr())].push_back(S);
        if (const auto *Goto = dyn_cast<GotoStmt>(S))
            RareUses[Decl::castFromDeclContext(Goto->getLabel()->getDeclContext())].push_back(S);
        if (const auto *Declaration = dyn_cast<DeclStmt>(S))
            for (const Decl *Member : Declaration->decls())
                if (const auto *Variable = dyn_cast<VarDecl>(Member);
                    Variable && !Variable->hasExternalStorage())
                    Declarations[Variable] = Declaration;
    });
}

ArrayRef<const Stmt *> Unit::usesOf(const Decl *D) const {
    auto Found = RareUses.find(D);
    if (Found == RareUses.end())
        return {};
    return Found->second;
}

void Unit::forEachPartOfProgram(llvm::function_ref<void(const Stmt *)> Visit) const {
    for (const VarDecl *Variable : Globals)
        forEachPart(Variable->getInit(), Visit);
    for (const FunctionDecl *Function : Functions)
        forEachPart(Function->getBody(), Visit);
}

bool Unit::isVisibleIn(const VarDecl *Global, const FunctionDecl *Function) const {
    auto hides = [&](const Decl *Local) {
        return isa<NamedDecl>(Local) && cast<NamedDecl>(Local)->getDeclName() == Global->getDeclName();
    };
    return Global->isFileVarDecl() &&
           Log.position(Global->getLocation()) < Log.position(Function->getLocation()) &&
           llvm::none_of(Function->decls(), hides) && llvm::none_of(Function->parameters(), hides);
}

bool Unit::isWithin(const Stmt *Inner, const Stmt *Outer) const {
    while (Inner && Inner != Outer)
        Inner = parentOf(Inner);
    return Inner;
}

bool Unit::isDiscarded(const Expr *E) const {
    const Stmt *User = parentOf(E);
    if (!User)
        return false;
    if (const auto *Comma = dyn_cast<BinaryOperator>(User); Comma && Comma->isCommaOp())
        return Comma->getLHS() == E || isDiscarded(Comma);
    if (const auto *Outer = dyn_cast<Expr>(User))
        return isa<ParenExpr, CastExpr>(Outer) && isDiscarded(Outer);
    if (const auto *Block = dyn_cast<CompoundStmt>(User)) {
        const auto *Value = dyn_cast_or_null<StmtExpr>(parentOf(Block));
        return !Value || Block->body_back() != E || isDiscarded(Value);
    }
    auto tests = [&](const auto *Statement) { return Statement->getCond() == E; };
    return !llvm::TypeSwitch<const Stmt *, bool>(User)
                .Case<IfStmt, SwitchStmt, ForStmt, WhileStmt, DoStmt>(tests)
                .Default(isa<DeclStmt, ReturnStmt>(User));
}

} // namespace hpf
