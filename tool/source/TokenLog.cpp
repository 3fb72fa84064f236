// Records tokens and preprocessor events while Clang parses.
#include "source/TokenLog.h"
#include "source/Lines.h"
#include <clang/Basic/CharInfo.h>
#include <clang/Lex/MacroArgs.h>

using namespace clang;

namespace hpf {

class LogCallbacks : public PPCallbacks {
public:
    explicit LogCallbacks(TokenLog &Log) : Log(Log), SM(Log.PP.getSourceManager()) {}

    void MacroExpands(const Token &Name, const MacroDefinition &Definition, SourceRange,
                      const MacroArgs *Args) override {
        SourceLocation InFile = SM.getExpansionLoc(Name.getLocation());
        if (SM.isInSystemHeader(InFile))
            return;
        Log.Expanded.emplace(InFile, Name.getIdentifierInfo());
        const MacroInfo *Info = Definition.getMacroInfo();
        if (Info->isBuiltinMacro() || !SM.isInSystemHeader(Info->getDefinitionLoc()) ||
            SM.isWrittenInCommandLineFile(Info->getDefinitionLoc()))
            return;
        TokenLog::SystemMacro Macro{Name.getIdentifierInfo()->getName().str(), Info, {}};
        for (unsigned K = 0; Args && K < Args->getNumMacroArguments(); ++K) {
            std::string &Text = Macro.Arguments.emplace_back();
            for (const Token *Tok = Args->getUnexpArgument(K); Tok->isNot(tok::eof); ++Tok)
                Text += (!Text.empty() && Tok->hasLeadingSpace() ? " " : "") + Log.PP.getSpelling(*Tok);
        }
        Log.SystemMacros.emplace(Name.getLocation(), std::move(Macro));
    }

    void MacroDefined(const Token &Name, const MacroDirective *) override { changed(Name); }
    void MacroUndefined(const Token &Name, const MacroDefinition &, const MacroDirective *) override {
        changed(Name);
    }

    void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool Angled, CharSourceRange,
                            OptionalFileEntryRef File, StringRef, StringRef, const Module *, bool,
                            SrcMgr::CharacteristicKind) override {
        if (File && !SM.isInSystemHeader(Hash))
            Log.Includes.push_back({Hash, File->getName().str(), !Angled, {}});
    }

    void LexedFileChanged(FileID File, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind, FileID From,
                          SourceLocation) override {
        if (Reason == LexedFileChangeReason::EnterFile && !Log.Includes.empty() &&
            SM.getFileID(Log.Includes.back().Hash) == From)
            Log.Includes.back().Entered = File;
    }

    void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
        if (!SM.isInSystemHeader(Range.getBegin()))
            Log.Skipped.push_back(Range);
    }

    void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) override {
        if (Introducer != PIK__Pragma || !Loc.isMacroID() || SM.isInSystemMacro(Loc))
            return;
        // The operand, already unquoted, is the line that the current lexer is about to read.
        const char *Start = static_cast<Lexer *>(Log.PP.getCurrentLexer())->getBufferLocation();
        StringRef Text = StringRef(Start).split('\n').first.trim();
        if (const std::vector<std::string> Names = namesIn(Text); !Names.empty() && Names[0] == "hpf")
            return;
        Log.Pragmas.emplace(Log.size(), "_Pragma(\"" + Lexer::Stringify(Text) + "\")");
    }

private:
    void changed(const Token &Name) {
        if (Log.Depth > 0)
            Log.DefinedInBraces.insert(Name.getIdentifierInfo());
    }

    TokenLog &Log;
    const SourceManager &SM;
};

TokenLog::TokenLog(Preprocessor &PP) : PP(PP) { PP.addPPCallbacks(std::make_unique<LogCallbacks>(*this)); }

void TokenLog::record(const Token &Tok, CharSourceRange Directive) {
    const SourceManager &SM = PP.getSourceManager();
    bool InDirective = Directive.isValid();
    // The parser reads the argument of `#pragma unroll` as if it were code.
    InLoopHint = Tok.is(tok::annot_pragma_loop_hint) ||
                 (InLoopHint && !InDirective && !Tok.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do));
    if (InLoopHint)
        return;
    if (Tok.isOneOf(tok::eof, tok::eod) || (Tok.isAnnotation() && !InDirective))
        return;
    CharSourceRange Text = InDirective ? Directive : SM.getExpansionRange(Tok.getLocation());
    if (SM.isInSystemHeader(Text.getBegin()))
        return;
    auto [File, Begin] = SM.getDecomposedLoc(Text.getBegin());
    unsigned End = SM.getFileOffset(Text.getEnd());
    if (Text.isTokenRange())
        End += Lexer::MeasureTokenLength(Text.getEnd(), SM, PP.getLangOpts());
    Depth += static_cast<int>(Tok.is(tok::l_brace)) - static_cast<int>(Tok.is(tok::r_brace));
    Numbers.try_emplace(Tok.getLocation(), Entries.size());
    Entries.push_back({Tok, File, Begin, End, InDirective});
}

std::optional<unsigned> TokenLog::find(SourceLocation Loc) const {
    auto It = Loc.isValid() ? Numbers.find(Loc) : Numbers.end();
    return It == Numbers.end() ? std::nullopt : std::optional(It->second);
}

TokenRange TokenLog::range(SourceRange Range) const {
    std::optional<unsigned> First = find(Range.getBegin()), Last = find(Range.getEnd());
    return First && Last && *First <= *Last ? TokenRange{*First, *Last + 1} : TokenRange{};
}

bool TokenLog::isStable(unsigned Index) const {
    const Entry &E = Entries[Index];
    auto [First, Last] = Expanded.equal_range(PP.getSourceManager().getComposedLoc(E.File, E.BeginOffset));
    return !counts(Index) &&
           std::none_of(First, Last, [&](const auto &Use) { return DefinedInBraces.count(Use.second); });
}

bool TokenLog::counts(unsigned Index) const {
    const Entry &E = Entries[Index];
    const SourceManager &SM = PP.getSourceManager();
    // The macros in its arguments are noted at their own places.
    return std::any_of(Expanded.lower_bound(SM.getComposedLoc(E.File, E.BeginOffset)),
                       Expanded.lower_bound(SM.getComposedLoc(E.File, E.EndOffset)),
                       [](const auto &Use) { return Use.second->isStr("__COUNTER__"); });
}

} // namespace hpf
