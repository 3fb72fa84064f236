// Sets aside the parts of a file that have errors.
#include "frontend/Recovery.h"
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

using namespace clang;

namespace hpf {

/// Clang says nothing about a use of what it has refused before, but marks the tree.
static bool isMarkedInvalid(const Stmt *S) {
    if (!S || isa<Expr>(S))
        return S && cast<Expr>(S)->containsErrors();
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    if (Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) { return D->isInvalidDecl(); }))
        return true;
    return llvm::any_of(S->children(), isMarkedInvalid);
}

void dropBrokenCode(ASTContext &Context, const DirectiveReader &Reader, ArrayRef<SourceLocation> Errors) {
    const SourceManager &SM = Context.getSourceManager();
    auto holdsError = [&](const Decl *D) {
        CharSourceRange Text = SM.getExpansionRange(D->getSourceRange());
        return Text.isInvalid() || llvm::any_of(Errors, [&](SourceLocation Loc) {
                   return Loc.isValid() && !Reader.textAround(Loc) &&
                          SM.isPointWithin(SM.getExpansionLoc(Loc), Text.getBegin(), Text.getEnd());
               });
    };
    for (Decl *Member : Context.getTranslationUnitDecl()->decls()) {
        auto *Function = dyn_cast<FunctionDecl>(Member);
        auto *Variable = dyn_cast<VarDecl>(Member);
        if (Function && Function->doesThisDeclarationHaveABody() &&
            (Function->isInvalidDecl() || holdsError(Function) || isMarkedInvalid(Function->getBody()))) {
            Function->setBody(nullptr);
            for (FunctionDecl *Each : Function->redecls())
                Each->addAttr(ConstAttr::CreateImplicit(Context));
        } else if (Variable && isMarkedInvalid(Variable->getInit())) {
            Variable->setInit(nullptr);
        }
    }
}

static bool isBroken(const Directive &D) {
    auto isInvalid = [](const Name &Id) { return Id.Decl && Id.Decl->isInvalidDecl(); };
    return !D.IsPlaced || (D.marksLoop() && !D.Loop) || (D.Record && D.Record->isInvalidDecl()) ||
           (D.Target && isInvalid(D.Target->Id)) || llvm::any_of(D.New, isInvalid) ||
           llvm::any_of(D.Entities, [&](const Entity &E) { return isInvalid(E.Id); }) ||
           llvm::any_of(D.Operands, [](const Operand &O) { return !O.Value || O.Value->containsErrors(); });
}

bool dropBrokenDirectives(Directives &All, const DirectiveReader &Reader, ArrayRef<SourceLocation> Errors) {
    // What a dropped directive may have declared or mapped.
    std::set<std::string> Lost;
    std::set<const DirectiveText *> Wrong;
    for (SourceLocation Loc : Errors) {
        if (const DirectiveText *Text = Reader.textAround(Loc)) {
            Wrong.insert(Text);
            Lost.insert(Text->Words.begin(), Text->Words.end());
        }
    }
    auto needsLost = [&](const Directive &D) {
        bool NeedsMore = D.Kind != DirectiveKind::Template && D.Kind != DirectiveKind::Processors;
        return (D.Target && Lost.count(D.Target->Id.Text)) || (D.OnHome && Lost.count(D.OnHome->Name)) ||
               (NeedsMore &&
                llvm::any_of(D.Entities, [&](const Entity &E) { return Lost.count(E.Id.Text); }));
    };
    Directives Kept;
    size_t Count = All.size();
    for (Directive &D : All) {
        if (!isBroken(D) && !Wrong.count(Reader.textAround(D.Loc)) && !needsLost(D))
            Kept.push_back(std::move(D));
        else
            for (const Entity &E : D.Entities)
                Lost.insert(E.Id.Text);
    }
    All = std::move(Kept);
    return All.size() < Count;
}

} // namespace hpf
