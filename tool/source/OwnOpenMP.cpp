// Finds the program's OpenMP pragmas, in either form and in macros, and takes them out of the text.
#include "source/OwnOpenMP.h"
#include "source/Lines.h"
#include <clang/Lex/PreprocessorOptions.h>

using namespace clang;

namespace hpf {
namespace {

bool isGiven(const Preprocessor &PP, const char *Definition) {
    return llvm::is_contained(PP.getPreprocessorOpts().Macros, std::pair(std::string(Definition), false));
}

class PragmaCollector : public PPCallbacks {
public:
    PragmaCollector(Preprocessor &PP, std::vector<SourceLocation> &Pragmas) : PP(PP), Pragmas(Pragmas) {}

    void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) override {
        const SourceManager &SM = PP.getSourceManager();
        if (Introducer == PIK___pragma || SM.isInSystemHeader(SM.getExpansionLoc(Loc)))
            return;
        // The current lexer is about to read the pragma's words.
        const auto *Current = static_cast<Lexer *>(PP.getCurrentLexer());
        const char *Start = Current->getBufferLocation();
        Lexer Raw(SourceLocation(), PP.getLangOpts(), Start, Start, Current->getBuffer().end());
        Raw.setParsingPreprocessorDirective(true);
        auto next = [&] {
            Token Tok;
            Raw.LexFromRawLexer(Tok);
            return Tok.is(tok::raw_identifier) ? Tok.getRawIdentifier() : "";
        };
        if (next() == "omp" &&
            !(isGiven(PP, OpenMPSimdMacro) && llvm::is_contained({"simd", "declare", "scan"}, next())))
            Pragmas.push_back(Loc);
    }

private:
    Preprocessor &PP;
    std::vector<SourceLocation> &Pragmas;
};

/// The end of the `#pragma` line, or of the `_Pragma` operator, that starts at this offset.
unsigned endOfPragma(const Preprocessor &PP, FileID File, unsigned Begin) {
    const SourceManager &SM = PP.getSourceManager();
    const StringRef Text = SM.getBufferData(File);
    Lexer Raw(SM.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(), Text.begin() + Begin,
              Text.end());
    Token Tok;
    Raw.LexFromRawLexer(Tok);
    const bool IsLine = Tok.is(tok::hash);
    Raw.setParsingPreprocessorDirective(IsLine);
    for (int Depth = 0; Raw.LexFromRawLexer(Tok), !Tok.isOneOf(tok::eod, tok::eof);) {
        Depth += static_cast<int>(Tok.is(tok::l_paren)) - static_cast<int>(Tok.is(tok::r_paren));
        if (!IsLine && Depth == 0 && Tok.is(tok::r_paren))
            return SM.getFileOffset(Tok.getEndLoc());
    }
    return SM.getFileOffset(Tok.getLocation());
}

} // namespace

bool hasOwnOpenMP(const Preprocessor &PP) { return isGiven(PP, OpenMPMacro); }

bool holdsOpenMP(const TokenLog &Log, TokenRange Tokens) {
    return (hasOwnOpenMP(Log.PP) || isGiven(Log.PP, OpenMPSimdMacro)) &&
           holdsLine(Log, Tokens, {"pragma omp"});
}

bool holdsActivePragma(const TokenLog &Log, TokenRange Tokens) {
    return holdsOpenMP(Log, Tokens) ||
           holdsLine(Log, Tokens, {"pragma GCC", "pragma clang", "pragma unroll", "pragma nounroll"});
}

void collectIdlePragmas(Preprocessor &PP, std::vector<SourceLocation> &Pragmas) {
    if (!hasOwnOpenMP(PP))
        PP.addPPCallbacks(std::make_unique<PragmaCollector>(PP, Pragmas));
}

Replacements omitPragmas(Printer &Print, ArrayRef<SourceLocation> Pragmas) {
    const TokenLog &Log = Print.Log;
    const SourceManager &SM = Log.PP.getSourceManager();
    std::map<std::pair<FileID, unsigned>, unsigned> FirstTokens;
    for (unsigned Index = 0; Index < Log.size() && !Pragmas.empty(); ++Index)
        FirstTokens.try_emplace({Log[Index].File, Log[Index].BeginOffset}, Index);
    Replacements Edits;
    for (SourceLocation Pragma : Pragmas) {
        const CharSourceRange Written = SM.getExpansionRange(Pragma);
        const auto [File, Begin] = SM.getDecomposedLoc(Written.getBegin());
        if (Pragma.isFileID()) {
            Print.blank(File, Begin, endOfPragma(Log.PP, File, Begin));
        } else if (auto First = FirstTokens.find({File, Begin}); First != FirstTokens.end()) {
            Print.expandWithoutOpenMP(First->second);
            Edits.push_back({{First->second, First->second}, ""});
        } else {
            Print.blank(File, Begin,
                        SM.getFileOffset(Written.getEnd()) +
                            Lexer::MeasureTokenLength(Written.getEnd(), SM, Log.PP.getLangOpts()));
        }
    }
    return Edits;
}

} // namespace hpf
