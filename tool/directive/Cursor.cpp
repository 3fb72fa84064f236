// Reads a directive's tokens.
#include "directive/Cursor.h"

using namespace clang;

namespace hpf {

std::string Cursor::word() const {
    const IdentifierInfo *Id = peek().getIdentifierInfo();
    return Id ? Id->getName().lower() : "";
}

bool Cursor::accept(tok::TokenKind Kind) {
    bool Found = at(Kind);
    At += Found ? 1 : 0;
    return Found;
}

bool Cursor::acceptDoubleColon() {
    if (at(tok::colon) && peek(1).is(tok::colon)) {
        At += 2;
        return true;
    }
    return accept(tok::coloncolon);
}

void Cursor::expect(tok::TokenKind Kind) {
    if (!accept(Kind))
        fail("expected " + quoted(tok::getPunctuatorSpelling(Kind)));
}

void Cursor::fail(const Twine &Text, const FixItHint &Fix) {
    if (!Failed)
        Report.error(loc(), Text, Fix);
    Failed = true;
    At = Tokens.size() - 1;
}

/// Replaces the macro invocation here, if there is one, by its full expansion.
bool Cursor::expandMacro() {
    const IdentifierInfo *Id = peek().getIdentifierInfo();
    const MacroInfo *Macro = Id && At >= ExpandedEnd ? PP.getMacroInfo(Id) : nullptr;
    if (!Macro || (Macro->isFunctionLike() && peek(1).isNot(tok::l_paren)))
        return false;
    // Parentheses go along in any case: an object-like macro may name a function-like one.
    size_t Length = 1;
    bool TakesArguments = Macro->isFunctionLike() || llvm::any_of(Macro->tokens(), [&](const Token &T) {
                              const MacroInfo *Inner =
                                  T.getIdentifierInfo() ? PP.getMacroInfo(T.getIdentifierInfo()) : nullptr;
                              return Inner && Inner->isFunctionLike();
                          });
    for (int Depth = 0; TakesArguments && (Depth > 0 || (Length == 1 && peek(1).is(tok::l_paren)));
         ++Length) {
        if (peek(Length).is(tok::eod)) {
            fail("expected ')' after the arguments of " + quoted(Id->getName()));
            return false;
        }
        Depth +=
            static_cast<int>(peek(Length).is(tok::l_paren)) - static_cast<int>(peek(Length).is(tok::r_paren));
    }

    auto Input = std::make_unique<Token[]>(Length + 1);
    std::copy_n(&Tokens[At], Length, Input.get());
    Input[Length] = Tokens.back();
    PP.EnterTokenStream(std::move(Input), Length + 1, /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
    std::vector<Token> Output;
    for (Token Tok; PP.Lex(Tok), !Tok.isOneOf(tok::eod, tok::eof);)
        Output.push_back(Tok);

    auto Place = Tokens.begin() + static_cast<ptrdiff_t>(At);
    Tokens.insert(Tokens.erase(Place, Place + static_cast<ptrdiff_t>(Length)), Output.begin(), Output.end());
    ExpandedEnd = At + Output.size();
    return true;
}

std::optional<size_t> Cursor::keyword(ArrayRef<StringRef> Choices, StringRef What) {
    if (!llvm::is_contained(Choices, word()))
        expandMacro();
    std::string Word = word();
    if (const auto *It = llvm::find(Choices, Word); It != Choices.end()) {
        advance();
        return It - Choices.begin();
    }
    if (Word.empty()) {
        fail("expected a " + What);
        return std::nullopt;
    }
    StringRef Nearest = *llvm::min_element(
        Choices, [&](StringRef A, StringRef B) { return A.edit_distance(Word) < B.edit_distance(Word); });
    std::string Unknown = "unknown " + What.str() + " " + quoted(peek().getIdentifierInfo()->getName());
    if (Nearest.edit_distance(Word) > Word.size() / 3 + 1)
        fail(Unknown + "; expected one of " + llvm::join(Choices, ", "));
    else
        fail(Unknown + "; did you mean " + quoted(Nearest) + "?",
             FixItHint::CreateReplacement(loc(), Nearest));
    return std::nullopt;
}

Name Cursor::name(StringRef What) {
    expandMacro();
    Name Result{"", loc(), nullptr};
    if (at(tok::identifier))
        Result.Text = peek().getIdentifierInfo()->getName();
    else
        fail("expected the name of " + What);
    advance();
    if (at(tok::period) || at(tok::arrow))
        fail("a member cannot be named here; the directives that map one stand inside its struct");
    return Result;
}

std::vector<Token> Cursor::expression() {
    std::vector<Token> Result;
    std::vector<tok::TokenKind> Closers;
    int Conditions = 0;
    for (;; advance()) {
        while (expandMacro())
            ;
        const Token &Tok = peek();
        bool Closes = Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace, tok::eod, tok::semi);
        if (Closers.empty() && (Closes || Tok.is(tok::comma) || (Tok.is(tok::colon) && Conditions-- == 0)))
            break;
        if (Tok.is(tok::coloncolon)) {
            fail("'::' cannot stand in an expression");
            break;
        }
        if (Closes && Tok.isNot(Closers.back())) {
            expect(Closers.back());
            break;
        }
        if (Closes)
            Closers.pop_back();
        else if (Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
            Closers.push_back(static_cast<tok::TokenKind>(Tok.getKind() + 1));
        else if (Tok.is(tok::question) && Closers.empty())
            ++Conditions;
        Result.push_back(Tok);
    }
    if (Result.empty())
        fail("expected an expression");
    return Result;
}

} // namespace hpf
