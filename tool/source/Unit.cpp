// Indexes the program's own declarations and statements.
#include "source/Unit.h"
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/TypeSwitch.h>

using namespace clang;

namespace hpf {

void forEachInitializedField(const InitListExpr *List,
                             llvm::function_ref<void(const FieldDecl *, const Expr *)> Visit) {
    const RecordDecl *Record = List->getType()->getAsRecordDecl();
    if (!Record || List->getNumInits() == 0)
        return;
    if (const FieldDecl *Chosen = List->getInitializedFieldInUnion())
        return Visit(Chosen, List->getInit(0));
    unsigned Number = 0;
    for (const FieldDecl *Field : Record->fields())
        if (!Field->isUnnamedBitField() && Number < List->getNumInits())
            Visit(Field, List->getInit(Number++));
}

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
    reindex();
}

void Unit::reindex() {
    Bindings.clear();
    Bound.clear();
    RareUses.clear();
    Names.clear();
    Parents.clear();
    for (const VarDecl *Variable : Globals) {
        if (Variable->getInit())
            bind(Variable, Variable->getInit(), nullptr);
        forEachPart(Variable->getInit(), [&](const Stmt *S) { index(S, nullptr); });
    }
    // The inline functions of system headers have summaries too, and so are indexed where they are named.
    llvm::SetVector<const FunctionDecl *> Indexed(Functions.begin(), Functions.end());
    for (size_t K = 0; K < Indexed.size(); ++K)
        forEachPart(Indexed[K]->getBody(), [&](const Stmt *S) {
            index(S, Indexed[K]);
            if (functionAt(S) && functionAt(S)->getDefinition())
                Indexed.insert(functionAt(S)->getDefinition());
        });
}

void Unit::bind(const ValueDecl *To, const Expr *Value, const Stmt *At) {
    To = To ? cast<ValueDecl>(To->getCanonicalDecl()) : nullptr;
    Bound[To].push_back(Bindings.emplace_back(Binding{To, Value, At}));
}

void Unit::index(const Stmt *S, const FunctionDecl *Function) {
    for (const Stmt *Child : evaluatedChildren(S))
        Parents[Child] = S;
    if (const Expr *Lvalue = operandOf(S, UO_AddrOf))
        RareUses[objectOf(Lvalue)].push_back(S);
    if (isa<GotoStmt>(S))
        RareUses[Function].push_back(S);
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
        Names[Name->getDecl()->getCanonicalDecl()].push_back(S);
    if (const FunctionDecl *Named = functionAt(S)) {
        const auto *Call = dyn_cast_or_null<CallExpr>(userOf<ImplicitCastExpr>(S));
        if (!Call || Call->getCallee()->IgnoreParenImpCasts() != S)
            AddressTaken.insert(Named->getCanonicalDecl());
    }
    for (const VarDecl *Variable : variablesDeclaredBy(S)) {
        if (!Variable->hasExternalStorage())
            Declarations[Variable] = cast<DeclStmt>(S);
        if (Variable->getInit())
            bind(Variable, Variable->getInit(), S);
    }
    if (const BinaryOperator *Assignment = asBinary(S, BO_Assign); storedBy(S))
        bind(variableOrMemberOf(storedBy(S)), Assignment ? Assignment->getRHS() : nullptr, S);
    if (const auto *Return = dyn_cast<ReturnStmt>(S); Return && Return->getRetValue())
        bind(Function, Return->getRetValue(), S);
    if (const auto *List = dyn_cast<InitListExpr>(S))
        forEachInitializedField(List,
                                [&](const FieldDecl *Field, const Expr *Value) { bind(Field, Value, S); });
    if (const FunctionDecl *Callee = calleeOf(S)) {
        Callee = Callee->isDefined() ? Callee->getDefinition() : Callee->getMostRecentDecl();
        for (auto [Parameter, Argument] : llvm::zip(Callee->parameters(), cast<CallExpr>(S)->arguments()))
            bind(Parameter, Argument, S);
    }
}

const FunctionDecl *Unit::functionAround(const Stmt *S) const {
    while (parentOf(S))
        S = parentOf(S);
    auto Found = llvm::find_if(Functions, [&](const FunctionDecl *F) { return F->getBody() == S; });
    return Found == Functions.end() ? nullptr : *Found;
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

/// Whether a statement of its own ends with a semicolon that is not in its source range.
static bool lacksSemicolon(const Stmt *S) {
    if (isa<ForStmt, WhileStmt, IfStmt, SwitchStmt, SwitchCase, LabelStmt, AttributedStmt>(S))
        return lacksSemicolon(evaluatedChildren(S).back());
    return !isa<CompoundStmt, NullStmt, DeclStmt>(S);
}

TokenRange Unit::tokensOf(const Stmt *S) const {
    if (const auto Made = MadeUp.find(S); Made != MadeUp.end())
        return Made->second;
    TokenRange Range = Log.range(S->getSourceRange());
    Range.End += Range.End > 0 && !isa<Expr>(S) && lacksSemicolon(S) ? 1 : 0;
    return Range;
}

bool Unit::spells(const Stmt *S, const NamedDecl *D) const {
    if (!MadeUp.empty() &&
        anyVariable(S, [&](const VarDecl *V) { return V->getDeclName() == D->getDeclName(); }))
        return true;
    const TokenRange Range = S ? tokensOf(S) : TokenRange();
    for (unsigned At = Range.Begin; At < Range.End; ++At)
        if (Log[At].Tok.is(tok::identifier) && Log[At].Tok.getIdentifierInfo() == D->getIdentifier())
            return true;
    return false;
}

bool Unit::isDiscarded(const Expr *E) const {
    const Stmt *User = parentOf(E);
    if (!User)
        return false;
    if (const BinaryOperator *Comma = asBinary(User, BO_Comma))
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
