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

/// Adds the lines that start in the text from one token to another of the same file.
static void addLines(const TokenLog &Log, const TokenLog::Entry &First, const TokenLog::Entry &Last,
                     std::vector<std::string> &Lines) {
    const SourceManager &SM = Log.PP.getSourceManager();
    StringRef Text = SM.getBufferData(First.File);
    Lexer Raw(SM.getLocForStartOfFile(First.File), Log.PP.getLangOpts(), Text.begin(),
              Text.begin() + First.EndOffset, Text.end());
    Token Tok;
    auto next = [&] {
        Raw.LexFromRawLexer(Tok);
        return !Tok.isOneOf(tok::eod, tok::eof);
    };
    while (next() && SM.getFileOffset(Tok.getLocation()) < Last.BeginOffset) {
        const SourceLocation Start = Tok.getLocation();
        std::string Line;
        if (Tok.is(tok::hash) && Tok.isAtStartOfLine()) {
            Raw.setParsingPreprocessorDirective(true);
            while (next())
                Line += (Line.empty() ? "" : " ") + Log.PP.getSpelling(Tok);
        } else if (Tok.is(tok::raw_identifier) && Tok.getRawIdentifier() == "_Pragma" && next() && next()) {
            Line = pragmaIn(Log.PP.getSpelling(Tok));
        }
        auto skips = [&](SourceRange Range) { return Range.getBegin() < Start && Start < Range.getEnd(); };
        if (!Line.empty() && !(StringRef(Line).starts_with("pragma") && llvm::any_of(Log.Skipped, skips)))
            Lines.push_back(Line);
    }
}

bool holdsLine(const TokenLog &Log, TokenRange Tokens, ArrayRef<StringRef> Starts) {
    std::vector<std::string> Lines;
    for (unsigned First = Tokens.Begin, K = First; K < Tokens.End; ++K) {
        if (K + 1 < Tokens.End && Log[K + 1].File == Log[K].File)
            continue;
        addLines(Log, Log[First], Log[K], Lines);
        if (K + 1 < Tokens.End)
            Lines.emplace_back("include");
        First = K + 1;
    }
    for (auto It = Log.Pragmas.upper_bound(Tokens.Begin); It != Log.Pragmas.end() && It->first < Tokens.End;
         ++It)
        Lines.push_back(pragmaIn(It->second));
    return llvm::any_of(Lines, [&](StringRef Line) {
        return llvm::any_of(Starts, [&](StringRef Start) { return Line.starts_with(Start); });
    });
}

} // namespace hpf
