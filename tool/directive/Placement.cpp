// Finds the directives' markers in the syntax tree.
#include "directive/Placement.h"
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>

using namespace clang;

namespace hpf {
namespace {

bool precedesFunction(const Directive &D) {
    return D.Kind == DirectiveKind::Pure || D.Kind == DirectiveKind::Extrinsic;
}

class Placer {
public:
    Placer(const TokenLog &Log, const std::map<SourceLocation, Directive *> &ByMarker, Reporter &Report)
        : Log(Log), ByMarker(ByMarker), Report(Report) {}

    void visit(DeclContext *Scope) {
        std::vector<Directive *> BeforeFunction;
        for (Decl *Member : Scope->decls()) {
            if (Directive *D = take(Member)) {
                D->Record = dyn_cast<RecordDecl>(Scope);
                if (precedesFunction(*D))
                    BeforeFunction.push_back(D);
            } else if (auto *Record = dyn_cast<RecordDecl>(Member)) {
                visit(Record);
            } else if (isa<DeclaratorDecl>(Member) && !Member->isImplicit()) {
                Function = dyn_cast<FunctionDecl>(Member);
                for (Directive *D : std::exchange(BeforeFunction, {}))
                    D->Function = Function;
                if (Function && Function->doesThisDeclarationHaveABody())
                    visit(Function->getBody());
                Function = nullptr;
            }
        }
    }

    void check(Directive &D) {
        if (precedesFunction(D) && (D.Block || !D.Function))
            Report.error(D.Loc, quoted(D.Keyword) +
                                    " must stand before the declaration or definition of a function");
        else if (D.Kind == DirectiveKind::Extrinsic)
            markExtrinsic(D);
        if (D.Kind == DirectiveKind::OnHome && !D.Block)
            Report.error(D.Loc, "'on home' must stand before a statement");
        if (!D.marksLoop())
            return;
        auto Loop = Loops.find(D.Tokens.End);
        if (Loop != Loops.end()) {
            D.Loop = Loop->second;
            return;
        }
        Report.error(D.Loc, quoted(D.Keyword) + " must stand right before a 'for' loop");
    }

private:
    /// The mark is an attribute of the first declaration, so that a call shows it without the directives at
    /// hand.
    void markExtrinsic(const Directive &D) {
        auto *First = const_cast<FunctionDecl *>(D.Function->getCanonicalDecl());
        for (const auto *Mark : First->specific_attrs<AnnotateAttr>())
            if (Mark->isImplicit() && Mark->getAnnotation() != D.Keyword)
                Report.error(D.Loc,
                             quoted(First->getName()) + " is " + quoted(Mark->getAnnotation()) + " already");
        if (First->isMain())
            Report.error(D.Loc, "'main' cannot be extrinsic");
        First->addAttr(AnnotateAttr::CreateImplicit(First->getASTContext(), D.Keyword, nullptr, 0));
    }

    void visit(Stmt *S) {
        if (const auto *Loop = dyn_cast<ForStmt>(S))
            Loops[Log.position(Loop->getForLoc())] = Loop;
        const CompoundStmt *Outer = Block;
        if (const auto *Compound = dyn_cast<CompoundStmt>(S))
            Block = Compound;
        bool FollowsStatement = false;
        for (Stmt *&Child : S->children()) {
            if (!Child)
                continue;
            while (unwrap(Child))
                ;
            if (auto *Declaration = dyn_cast<DeclStmt>(Child))
                visitDeclarations(Declaration, FollowsStatement);
            else
                FollowsStatement = true;
            visit(Child);
        }
        Block = Outer;
        if (const auto *Loop = dyn_cast<ForStmt>(S))
            attachHome(Loop);
    }

    void visitDeclarations(DeclStmt *Declaration, bool FollowsStatement) {
        for (Decl *Member : Declaration->decls()) {
            if (Directive *D = take(Member)) {
                D->Block = Block;
                D->FollowsStatement = FollowsStatement;
            } else if (auto *Record = dyn_cast<RecordDecl>(Member)) {
                const FunctionDecl *Enclosing = Function;
                visit(Record);
                Function = Enclosing;
            }
        }
    }

    /// `on home` belongs to a loop if only the body's brace stands between them.
    void attachHome(const ForStmt *Loop) {
        unsigned Next = Log.position(Loop->getRParenLoc()) + 1;
        Next += Next < Log.size() && Log[Next].Tok.is(tok::l_brace) ? 1 : 0;
        auto Marker = Next < Log.size() ? ByMarker.find(Log[Next].Tok.getLocation()) : ByMarker.end();
        if (Marker != ByMarker.end() && Marker->second->Kind == DirectiveKind::OnHome)
            Marker->second->Loop = Loop;
    }

    /// Takes away a marker, or the attributes that `#pragma unroll` leaves.
    bool unwrap(Stmt *&Child) {
        if (auto *Hinted = dyn_cast<AttributedStmt>(Child);
            Hinted && isa<LoopHintAttr>(Hinted->getAttrs().front())) {
            Child = Hinted->getSubStmt();
            return true;
        }
        auto *If = dyn_cast<IfStmt>(Child);
        Directive *D = If ? take(If->getIfLoc(), If->getCond()) : nullptr;
        if (D) {
            D->Block = Block;
            Child = If->getElse();
        }
        return D;
    }

    Directive *take(const Decl *Member) {
        const auto *Assertion = dyn_cast<StaticAssertDecl>(Member);
        return Assertion ? take(Assertion->getLocation(), Assertion->getAssertExpr()) : nullptr;
    }

    Directive *take(SourceLocation Loc, const Expr *Chain) {
        auto Marker = ByMarker.find(Loc);
        if (Marker == ByMarker.end())
            return nullptr;
        Directive *D = Marker->second;
        D->Function = Function;
        D->IsPlaced = true;
        for (Operand &O : llvm::reverse(D->Operands)) {
            // An error in an expression leaves another tree.
            const auto *Or = dyn_cast<BinaryOperator>(Chain->IgnoreImpCasts());
            const auto *Choice =
                Or ? dyn_cast<GenericSelectionExpr>(Or->getRHS()->IgnoreImpCasts()) : nullptr;
            const auto *Wrapped =
                Choice ? dyn_cast<ParenExpr>(Choice->getControllingExpr()->IgnoreImpCasts()) : nullptr;
            if (!Wrapped)
                break;
            O.Value = Wrapped->getSubExpr();
            Chain = Or->getLHS();
        }
        return D;
    }

    const TokenLog &Log;
    const std::map<SourceLocation, Directive *> &ByMarker;
    Reporter &Report;
    std::map<unsigned, const ForStmt *> Loops; ///< By the number of their first token.
    const FunctionDecl *Function = nullptr;
    const CompoundStmt *Block = nullptr;
};

} // namespace

void placeDirectives(ASTContext &Context, const TokenLog &Log,
                     const std::map<SourceLocation, Directive *> &ByMarker, Reporter &Report) {
    Placer Place(Log, ByMarker, Report);
    Place.visit(Context.getTranslationUnitDecl());
    bool HadErrors = Report.failed();
    for (const auto &[Loc, D] : ByMarker) {
        if (D->IsPlaced && llvm::all_of(D->Operands, [](const Operand &O) { return O.Value; }))
            Place.check(*D);
        else if (!HadErrors)
            Report.error(D->Loc, "a directive cannot stand here");
    }
}

bool isFiller(const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    return isa<NullStmt>(S) || (Declaration && Declaration->isSingleDecl() &&
                                isa<StaticAssertDecl>(Declaration->getSingleDecl()));
}

} // namespace hpf
