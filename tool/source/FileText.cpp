// Finds the preprocessor lines of a file with a raw lexer.
#include "source/FileText.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {

bool FileText::Line::isConditional() const {
    StringRef Name = Keyword;
    return Name.starts_with("if") || Name.starts_with("el") || Name == "endif";
}

FileText::FileText(const TokenLog &Log, FileID File) {
    const SourceManager &SM = Log.PP.getSourceManager();
    Text = SM.getBufferData(File);
    for (SourceRange Range : Log.Skipped)
        if (SM.getFileID(Range.getBegin()) == File)
            Skipped[SM.getFileOffset(Range.getBegin())] = SM.getFileOffset(Range.getEnd());

    Lexer Raw(File, SM.getBufferOrFake(File), SM, Log.PP.getLangOpts());
    Token Tok;
    Raw.LexFromRawLexer(Tok);
    while (Tok.isNot(tok::eof)) {
        if (Tok.isNot(tok::hash) || !Tok.isAtStartOfLine()) {
            Raw.LexFromRawLexer(Tok);
            continue;
        }
        unsigned Begin = SM.getFileOffset(Tok.getLocation());
        Line L{Begin, Begin, "", "", isSkipped(Begin), std::nullopt};
        Raw.setParsingPreprocessorDirective(true);
        for (int Count = 0; Raw.LexFromRawLexer(Tok), !Tok.isOneOf(tok::eod, tok::eof); ++Count) {
            if (Count < 2)
                (Count ? L.Word : L.Keyword) = Lexer::getSpelling(Tok, SM, Log.PP.getLangOpts());
            L.HasNumber |= Tok.is(tok::numeric_constant);
        }
        L.End = SM.getFileOffset(Tok.getLocation());
        Raw.LexFromRawLexer(Tok);
        unsigned Next = SM.getFileOffset(Tok.getLocation());
        if (!Tok.isOneOf(tok::hash, tok::eof) && isSkipped(Next))
            L.SkippedCode = Next;
        Lines.push_back(std::move(L));
    }
}

bool FileText::isSkipped(unsigned Offset) const {
    auto After = Skipped.upper_bound(Offset);
    return After != Skipped.begin() && Offset < std::prev(After)->second;
}

ArrayRef<FileText::Line> FileText::linesWithin(unsigned Begin, unsigned End) const {
    auto firstAt = [&](unsigned Offset) {
        return llvm::partition_point(Lines, [&](const Line &L) { return L.Begin < Offset; }) - Lines.begin();
    };
    return ArrayRef(Lines).slice(firstAt(Begin), firstAt(End) - firstAt(Begin));
}

std::vector<FileText::Line> FileText::dropLoopPragmas(unsigned Begin, unsigned End) {
    auto needsLoop = [](StringRef Name) {
        return llvm::is_contained(
            {"for", "simd", "loop", "taskloop", "ivdep", "unroll", "nounroll", "vector", "novector"}, Name);
    };
    std::vector<Line> Dropped;
    for (const Line &L : linesWithin(Begin, End)) {
        if (L.Keyword == "pragma" && L.Word != "hpf" && !L.IsSkipped &&
            llvm::any_of(namesIn(slice(L.Begin, L.End)), needsLoop)) {
            Lines[&L - Lines.data()].IsDropped = true;
            Dropped.push_back(L);
        }
    }
    return Dropped;
}

void FileText::blank(unsigned Begin, unsigned End) {
    if (Blanked.empty())
        Text = Blanked = Text.str();
    std::replace_if(&Blanked[Begin], &Blanked[End], [](char C) { return C != '\n'; }, ' ');
    llvm::erase_if(Lines, [&](const Line &L) { return Begin <= L.Begin && L.Begin < End; });
}

std::string FileText::portable(unsigned Begin, unsigned End) const {
    std::string Result;
    auto copy = [&](unsigned To, bool Keep) {
        StringRef Part = slice(Begin, To);
        Result += Keep ? Part.str() : std::string(Part.count('\n'), '\n');
        Begin = To;
    };
    for (const Line &L : linesWithin(Begin, End)) {
        copy(L.Begin, !isSkipped(Begin));
        copy(L.End, L.Keyword == "pragma" && !L.IsSkipped && !L.IsDropped);
    }
    copy(End, true);
    return Result;
}

std::string FileText::lasting(unsigned Begin, unsigned End) const {
    std::string Result;
    for (const Line &L : linesWithin(Begin, End)) {
        if (L.isConditional() || L.Keyword == "define" || L.Keyword == "undef")
            Result += "\n" + slice(L.Begin, L.End).str();
        if (L.SkippedCode && L.Word != "0")
            Result += "\nHPF_NOT_REWRITTEN";
    }
    return Result;
}

} // namespace hpf
