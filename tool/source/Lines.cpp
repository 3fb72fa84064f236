// Reads the preprocessor's lines with a raw lexer.
#include "source/Lines.h"
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace hpf {

/// The line that a `_Pragma` with this string literal stands for.
static std::string pragmaIn(StringRef Literal) {
    SmallVector<StringRef> Words;
    llvm::SplitString(Literal.split('"').second.rsplit('"').first, Words);
    return "pragma " + llvm::join(Words, " ");
}

namespace {

struct Line {
    std::string Words;
    bool IsOperator;
    size_t Begin, End;
};

/// The text must be followed by a null character.
class RawLexer {
public:
    RawLexer(StringRef Text, size_t From)
        : Text(Text), Raw({}, language(), Text.begin(), Text.begin() + From, Text.end()) {}

    /// Returns false at the end of the text, or of a `#` line.
    bool next() {
        Raw.LexFromRawLexer(Tok);
        return !Tok.isOneOf(tok::eod, tok::eof);
    }

    size_t end() const { return Raw.getBufferLocation() - Text.begin(); }
    size_t begin() const { return end() - Tok.getLength(); }

    /// Without escaped line breaks.
    std::string spelling() const {
        std::string Result;
        for (const char *At = Text.begin() + begin(); At < Text.begin() + end();) {
            const Lexer::SizedChar Next = Lexer::getCharAndSizeNoWarn(At, language());
            Result += Next.Char;
            At += Next.Size;
        }
        return Result;
    }

    /// The lines that start before this offset.
    std::vector<Line> lines(size_t Limit) {
        std::vector<Line> Result;
        while (next() && begin() < Limit) {
            Line New{"", Tok.is(tok::raw_identifier), begin(), end()};
            if (Tok.is(tok::hash) && Tok.isAtStartOfLine()) {
                Raw.setParsingPreprocessorDirective(true);
                for (; next(); New.End = end())
                    New.Words += (New.Words.empty() ? "" : " ") + spelling();
            } else if (New.IsOperator && Tok.getRawIdentifier() == "_Pragma" && next() && next()) {
                New.Words = pragmaIn(spelling());
            }
            if (!New.Words.empty())
                Result.push_back(std::move(New));
        }
        return Result;
    }

    Token Tok;

private:
    static const LangOptions &language() {
        static const LangOptions Options = [] {
            LangOptions Result;
            Result.LineComment = Result.Digraphs = true;
            return Result;
        }();
        return Options;
    }

    StringRef Text;
    Lexer Raw;
};

} // namespace

static bool startsAs(StringRef Words, ArrayRef<StringRef> Starts) {
    return llvm::any_of(Starts, [&](StringRef Start) { return Words.starts_with(Start); });
}

/// The lines between two tokens, but those of skipped branches; none if the tokens are of different files.
static std::vector<Line> linesBetween(const TokenLog &Log, const TokenLog::Entry &First,
                                      const TokenLog::Entry &Last) {
    if (First.File != Last.File)
        return {};
    const SourceManager &SM = Log.PP.getSourceManager();
    std::vector<Line> Lines = RawLexer(SM.getBufferData(First.File), First.EndOffset).lines(Last.BeginOffset);
    llvm::erase_if(Lines, [&](const Line &L) {
        const SourceLocation Start = SM.getComposedLoc(First.File, L.Begin);
        return llvm::any_of(Log.Skipped, [&](SourceRange Range) {
            return Range.getBegin() < Start && Start < Range.getEnd();
        });
    });
    return Lines;
}

bool holdsLine(const TokenLog &Log, TokenRange Tokens, ArrayRef<StringRef> Starts) {
    std::vector<std::string> Lines;
    for (unsigned First = Tokens.Begin, K = First; K < Tokens.End; ++K) {
        if (K + 1 < Tokens.End && Log[K + 1].File == Log[K].File)
            continue;
        for (const Line &L : linesBetween(Log, Log[First], Log[K]))
            Lines.push_back(L.Words);
        if (K + 1 < Tokens.End)
            Lines.emplace_back("include");
        First = K + 1;
    }
    for (auto It = Log.Pragmas.upper_bound(Tokens.Begin); It != Log.Pragmas.end() && It->first < Tokens.End;
         ++It)
        Lines.push_back(pragmaIn(It->second));
    return llvm::any_of(Lines, [&](StringRef Words) { return startsAs(Words, Starts); });
}

bool followsPragmaLine(const TokenLog &Log, unsigned Token) {
    return !Log.Pragmas.count(Token) &&
           llvm::any_of(linesBetween(Log, Log[Token - 1], Log[Token]),
                        [](const Line &L) { return !L.IsOperator && startsAs(L.Words, {"pragma"}); });
}

bool followsPragmaOperator(const TokenLog &Log, unsigned Token, ArrayRef<StringRef> Starts) {
    return llvm::any_of(linesBetween(Log, Log[Token - 1], Log[Token]),
                        [&](const Line &L) { return L.IsOperator && startsAs(L.Words, Starts); });
}

std::vector<std::string> namesIn(StringRef Text) {
    const std::string Terminated = Text.str();
    std::vector<std::string> Names;
    for (RawLexer Raw(Terminated, 0); Raw.next();)
        if (Raw.Tok.is(tok::raw_identifier))
            Names.push_back(Raw.spelling());
    return Names;
}

std::string withoutLines(const std::string &Text, ArrayRef<StringRef> Starts) {
    std::string Result;
    size_t At = 0;
    for (const Line &L : RawLexer(Text, 0).lines(Text.size())) {
        if (L.IsOperator || !startsAs(L.Words, Starts))
            continue;
        Result.append(Text, At, L.Begin - At).append(StringRef(Text).slice(L.Begin, L.End).count('\n'), '\n');
        At = L.End;
    }
    return Result.append(Text, At);
}

bool isPlainText(const TokenLog &Log, const Stmt *S, ArrayRef<StringRef> Starts) {
    const TokenRange Range = Log.range(S->getSourceRange());
    return Range.End > 0 && Log[Range.Begin].File == Log[Range.End - 1].File &&
           !holdsLine(Log, Range, Starts);
}

} // namespace hpf
