// The pragma handler, and the markers that it hands to the parser.
#include "directive/Reader.h"
#include "directive/Parser.h"
#include "directive/Placement.h"
#include <clang/AST/ASTContext.h>
#include <clang/Sema/IdentifierResolver.h>
#include <clang/Sema/Ownership.h>

using namespace clang;

namespace hpf {

class Handler : public PragmaHandler {
public:
    Handler(StringRef Name, DirectiveReader &Reader) : PragmaHandler(Name), Reader(Reader) {}

    void HandlePragma(Preprocessor &, PragmaIntroducer Introducer, Token &First) override {
        if (getName() != "hpf")
            Reader.Report.error(First.getLocation(), "directives begin with 'hpf' in lower case",
                                FixItHint::CreateReplacement(First.getLocation(), "hpf"));
        Reader.read(Introducer, First);
    }

private:
    DirectiveReader &Reader;
};

DirectiveReader::DirectiveReader(TokenLog &Log, ASTContext &Context, Reporter &Report)
    : Log(Log), PP(Log.PP), Context(Context), Report(Report),
      OpenMP(Log, [this](StringRef Text) { return lookUp(Text, false); }) {
    for (const char *Name : {"hpf", "HPF"})
        PP.AddPragmaHandler(new Handler(Name, *this));
}

Token DirectiveReader::make(tok::TokenKind Kind, SourceLocation Loc, StringRef Text) const {
    Token Tok;
    Tok.startToken();
    Tok.setKind(Kind);
    Tok.setLocation(Loc);
    if (tok::isLiteral(Kind))
        PP.CreateString(Text, Tok, Loc, Loc);
    else if (const char *Keyword = tok::getKeywordSpelling(Kind))
        Tok.setIdentifierInfo(PP.getIdentifierInfo(Keyword));
    return Tok;
}

void DirectiveReader::enter(const std::vector<Token> &Tokens) {
    auto Copy = std::make_unique<Token[]>(Tokens.size());
    llvm::copy(Tokens, Copy.get());
    Remaining += Tokens.size();
    PP.EnterTokenStream(std::move(Copy), Tokens.size(), /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
}

void DirectiveReader::read(PragmaIntroducer Introducer, const Token &First) {
    const SourceManager &SM = PP.getSourceManager();
    Directive &D = All.emplace_back();
    std::vector<Token> Tokens;
    do {
        PP.LexUnexpandedToken(Tokens.emplace_back());
        if (Tokens.back().isNot(tok::eod))
            D.Spelling += (Tokens.back().hasLeadingSpace() ? " " : "") + PP.getSpelling(Tokens.back());
    } while (Tokens.back().isNot(tok::eod));
    SourceLocation End = Tokens.back().getLocation();
    D.EndLoc = Tokens.size() > 1 && End.isFileID() ? Tokens[Tokens.size() - 2].getEndLoc() : End;

    Text = Introducer.Kind == PIK_HashPragma ? CharSourceRange::getCharRange(Introducer.Loc, End)
                                             : SM.getExpansionRange(First.getLocation());
    Texts.push_back({Text.getAsRange(), {}});
    for (const Token &Tok : Tokens)
        if (Tok.is(tok::identifier))
            Texts.back().Words.push_back(Tok.getIdentifierInfo()->getName().str());

    std::vector<Token> Marker;
    if (SM.isInSystemHeader(SM.getExpansionLoc(Introducer.Loc)))
        Report.error(First.getLocation(),
                     "a directive cannot stand in a system header; use -I, not -isystem");
    else if (parseDirective(PP, Report, std::move(Tokens), D))
        Marker = marker(D, First.getLocation());
    if (D.marksLoop() || D.Kind == DirectiveKind::OnHome)
        Texts.back().Words.clear();
    if (Marker.empty())
        return All.pop_back();

    D.Tokens.Begin = Log.size();
    ByMarker[First.getLocation()] = &D;
    NeedsOperands = true;
    enter(Marker);
}

std::vector<Token> DirectiveReader::marker(const Directive &D, SourceLocation Loc) {
    auto tokens = [&](std::initializer_list<tok::TokenKind> Kinds) {
        std::vector<Token> Result;
        for (tok::TokenKind Kind : Kinds)
            Result.push_back(make(Kind, Loc, Kind == tok::string_literal ? "\"\"" : "1"));
        return Result;
    };
    bool InBraces = Brackets.empty() || Brackets.back() == tok::l_brace;
    bool BetweenItems = llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, Previous);
    bool BeforeBody = llvm::is_contained({tok::r_paren, tok::kw_else, tok::kw_do, tok::colon}, Previous);
    bool PrecedesStatement = D.marksLoop() || D.Kind == DirectiveKind::OnHome;
    std::vector<Token> Assertion = tokens({tok::kw__Static_assert, tok::l_paren, tok::numeric_constant,
                                           tok::comma, tok::string_literal, tok::r_paren, tok::semi});
    if (InBraces && BetweenItems)
        return Assertion;
    if (InBraces && !Brackets.empty() && BeforeBody && PrecedesStatement)
        return tokens({tok::kw_if, tok::l_paren, tok::numeric_constant, tok::r_paren, tok::l_brace,
                       tok::r_brace, tok::kw_else});
    if (InBraces && Previous == tok::colon) {
        Assertion.insert(Assertion.begin(), make(tok::semi, D.Loc));
        return Assertion;
    }
    if (InBraces && !Brackets.empty() && BeforeBody)
        Report.error(D.Loc,
                     "the " + quoted(D.Keyword) + " directive cannot be a whole body; put it in braces");
    else
        Report.error(D.Loc, "a directive cannot stand inside a declaration or an expression");
    return {};
}

void DirectiveReader::watch(const Token &Tok) {
    // Clang 19 never returns from `(::` in C. The parser is about to read this very token.
    if (Tok.is(tok::coloncolon) && Previous == tok::l_paren)
        const_cast<Token &>(Tok).setKind(tok::colon);
    bool InMarker = Remaining > 0;
    Log.record(Tok, InMarker ? Text : CharSourceRange());
    if (!Tok.isAnnotation() && Tok.isNot(tok::eof))
        Previous = Tok.getKind();
    if (!InMarker) {
        if (Tok.isOneOf(tok::l_brace, tok::l_paren, tok::l_square))
            Brackets.push_back(Tok.getKind());
        else if (Tok.isOneOf(tok::r_brace, tok::r_paren, tok::r_square) && !Brackets.empty())
            Brackets.pop_back();
        return;
    }
    --Remaining;
    All.back().Tokens.End = Log.size();
    if (NeedsOperands && Tok.is(tok::numeric_constant)) {
        NeedsOperands = false;
        insertOperands(All.back(), Log[Log.size() - 2].Tok.getLocation());
    }
}

/// The innermost declaration of a variable, function, constant or type, or of a member of an open struct.
const NamedDecl *DirectiveReader::lookUp(StringRef Text, bool Members) const {
    IdentifierResolver Resolver(PP);
    for (auto It = Resolver.begin(PP.getIdentifierInfo(Text)); It != Resolver.end(); ++It) {
        const auto *Field = dyn_cast<FieldDecl>(*It);
        if (Field ? Members && Field->getParent()->isBeingDefined() : isa<ValueDecl, TypedefNameDecl>(*It))
            return *It;
    }
    return nullptr;
}

void DirectiveReader::resolve(Name &Id, bool Members) const {
    Id.Decl = lookUp(Id.Text, Members);
    // As in Clang, a third of the letters may be wrong.
    unsigned Limit = Id.Decl ? 0 : Id.Text.size() / 3, Least = Limit + 1;
    if (Limit == 0)
        return;
    for (const auto &[Text, Identifier] : PP.getIdentifierTable()) {
        unsigned Distance =
            Identifier->getFETokenInfo() ? Text.edit_distance(Id.Text, true, Limit) : Limit + 1;
        if (Distance > Limit || Distance > Least ||
            !isa_and_nonnull<VarDecl, FieldDecl>(lookUp(Text, Members)))
            continue;
        Id.Nearest = Distance < Least ? Text : "";
        Least = Distance;
    }
}

std::optional<Token> DirectiveReader::standIn(Directive &D, const Token &Identifier, bool InHome) {
    StringRef Text = Identifier.getIdentifierInfo()->getName();
    const NamedDecl *Decl = lookUp(Text, true);
    bool IsDummy = llvm::any_of(D.Entities, [&](const Entity &E) {
        return llvm::any_of(E.Dims, [&](const Dimension &Dim) { return Dim.Dummy == Text; });
    });
    const auto *Sibling = IsDummy ? nullptr : dyn_cast_or_null<FieldDecl>(Decl);
    if (!IsDummy && !Sibling && (Decl || !InHome || Text.starts_with("__builtin")))
        return std::nullopt;

    Expr *Value = new (Context)
        OpaqueValueExpr(Identifier.getLocation(), Sibling ? Sibling->getType() : Context.LongTy, VK_LValue);
    D.StandIns[Value] = {Text.str(), Identifier.getLocation(), Sibling};
    Token Tok = make(tok::annot_primary_expr, Identifier.getLocation());
    Tok.setAnnotationValue(ExprResult(Value).getAsOpaquePointer());
    Tok.setAnnotationEndLoc(Identifier.getLocation());
    return Tok;
}

void DirectiveReader::insertOperands(Directive &D, SourceLocation Loc) {
    for (Entity &E : D.Entities)
        resolve(E.Id, true);
    if (D.Target)
        resolve(D.Target->Id, true);
    for (Name &N : D.New)
        resolve(N, false);

    std::vector<Token> Tokens;
    auto add = [&](std::initializer_list<tok::TokenKind> Kinds) {
        for (tok::TokenKind Kind : Kinds)
            Tokens.push_back(make(Kind, Loc, "1"));
    };
    for (const Operand &O : D.Operands) {
        bool InHome = D.OnHome && llvm::none_of(D.Reductions, [&](const ReductionClause &C) {
                          return llvm::is_contained(C.Items, &O);
                      });
        add({tok::pipe, tok::kw__Generic, tok::l_paren, tok::l_paren});
        for (const Token &Tok : O.Tokens) {
            bool Names =
                Tok.is(tok::identifier) &&
                !Tokens.back().isOneOf(tok::period, tok::arrow, tok::kw_struct, tok::kw_union, tok::kw_enum);
            Tokens.push_back(Names ? standIn(D, Tok, InHome).value_or(Tok) : Tok);
        }
        // Clang complains here if the expression is cut short.
        const Token &Last = O.Tokens.back();
        Tokens.push_back(make(tok::r_paren, Last.getLocation().isFileID() ? Last.getEndLoc() : Loc));
        add({tok::comma, tok::kw_default, tok::colon, tok::numeric_constant, tok::r_paren});
    }
    if (!Tokens.empty())
        enter(Tokens);
}

const DirectiveText *DirectiveReader::textAround(SourceLocation Loc) const {
    // The places of one file are numbered in order, apart from those of any other.
    SourceLocation InFile = PP.getSourceManager().getExpansionLoc(Loc);
    auto Found = llvm::find_if(Texts, [&](const DirectiveText &T) { return T.Range.fullyContains(InFile); });
    return Found == Texts.end() ? nullptr : &*Found;
}

Directives &DirectiveReader::finish() {
    placeDirectives(Context, Log, ByMarker, Report);
    if (!Report.failed())
        OpenMP.apply(All);
    return All;
}

} // namespace hpf
