// Reads the lists of variables in OpenMP's clauses with a raw lexer.
#include "directive/OpenMP.h"
#include "source/Syntax.h"

using namespace clang;

namespace hpf {

class PragmaListener : public PPCallbacks {
public:
    explicit PragmaListener(OpenMPPragmas &Pragmas) : Pragmas(Pragmas), PP(Pragmas.Log.PP) {}

    /// For either form of a pragma, the current lexer stands at its first word.
    void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind) override {
        auto *Current = static_cast<Lexer *>(PP.getCurrentLexer());
        if (!Current)
            return;
        const StringRef Text = Current->getBuffer();
        Lexer Raw(PP.getSourceManager().getLocForStartOfFile(Current->getFileID()), PP.getLangOpts(),
                  Text.begin(), Current->getBufferLocation(), Text.end());
        Raw.setParsingPreprocessorDirective(true);
        std::vector<Token> Tokens;
        for (Token Tok; Raw.LexFromRawLexer(Tok), !Tok.isOneOf(tok::eod, tok::eof);)
            Tokens.push_back(Tok);
        Pragmas.read(Tokens, Loc);
    }

private:
    OpenMPPragmas &Pragmas;
    Preprocessor &PP;
};

OpenMPPragmas::OpenMPPragmas(const TokenLog &Log, LookUp Find) : Log(Log), Find(std::move(Find)) {
    Log.PP.addPPCallbacks(std::make_unique<PragmaListener>(*this));
}

static StringRef wordOf(const Token &Tok) {
    return Tok.is(tok::raw_identifier) ? Tok.getRawIdentifier() : "";
}

void OpenMPPragmas::read(ArrayRef<Token> Tokens, SourceLocation Loc) {
    if (Tokens.empty() || wordOf(Tokens[0]) != "omp")
        return;
    StringRef Clause;
    ReductionOp Op = ReductionOp::Inferred;
    int Depth = 0;
    for (size_t K = 1; K + 1 < Tokens.size(); ++K) {
        Clause = Depth == 0 && Tokens[K].is(tok::l_paren) ? wordOf(Tokens[K - 1]) : Clause;
        Depth +=
            Tokens[K].isOneOf(tok::l_paren, tok::l_square) - Tokens[K].isOneOf(tok::r_paren, tok::r_square);
        Op = Depth == 0 ? ReductionOp::Inferred : Op;
        // A word before a colon is an operator or a modifier.
        if (Depth == 1 && Tokens[K + 1].is(tok::colon))
            Op = wordOf(Tokens[K]) == "max"   ? ReductionOp::Max
                 : wordOf(Tokens[K]) == "min" ? ReductionOp::Min
                                              : Op;
        if (Depth == 1 && !wordOf(Tokens[K]).empty() && Tokens[K + 1].isNot(tok::colon))
            Items.emplace(Log.size(),
                          Item{Clause.str(), Op, {wordOf(Tokens[K]).str(), Loc, Find(wordOf(Tokens[K]))}});
    }
}

static bool isOnlyLoaded(const Stmt *Code, const VarDecl *Variable) {
    int Others = 0;
    forEachPart(Code, [&](const Stmt *S) {
        Others += (isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Variable) -
                  (loadedBy(S) && objectOf(loadedBy(S)) == Variable);
    });
    return Others == 0;
}

static void takeOver(Directive &D, StringRef Clause, ReductionOp Op, Name Id) {
    const auto *Use = cast_or_null<DeclRefExpr>(findPart(D.Loop, [&](const Stmt *S) {
        const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
        return Variable && Id.Decl && Variable == Id.Decl->getCanonicalDecl();
    }));
    auto isReduced = [&](const ReductionClause &Own) {
        return llvm::any_of(Own.Items, [&](const Operand *O) { return mentions(O->Value, variableOf(Use)); });
    };
    if (!Use || llvm::any_of(D.Reductions, isReduced) ||
        llvm::any_of(D.New, [&](const Name &Own) { return Own.Text == Id.Text; }))
        return;
    const bool MayChange = Use->getType()->isPointerType() ? changes(D.Loop, variableOf(Use))
                                                           : !isOnlyLoaded(D.Loop, variableOf(Use));
    if (Clause.ends_with("private") && MayChange)
        D.New.push_back(std::move(Id));
    else if (Clause == "reduction" && !Use->getType()->isRecordType())
        D.Reductions.push_back({Op, false, {&D.Operands.emplace_back(Operand{{}, Use})}});
}

void OpenMPPragmas::apply(Directives &All) const {
    for (const auto &[Position, Each] : Items) {
        const auto *Variable = dyn_cast_or_null<VarDecl>(Each.Id.Decl);
        if (Variable && Each.Clause == "threadprivate")
            for (VarDecl *Declaration : Variable->redecls())
                Declaration->setTSCSpec(TSCS__Thread_local);
    }
    for (Directive &D : All) {
        if (D.Kind != DirectiveKind::Independent || !D.Loop)
            continue;
        for (auto It = Items.lower_bound(D.Tokens.Begin); It != Items.upper_bound(D.Tokens.End); ++It)
            if (It->second.Clause != "threadprivate")
                takeOver(D, It->second.Clause, It->second.Op, It->second.Id);
    }
}

} // namespace hpf
