// Turns Clang's diagnostics into values.
#include "frontend/Findings.h"
#include "source/Reporter.h"
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace hpf {

static Position positionOf(FileID File, unsigned Offset, const SourceManager &SM) {
    Position Result{SM.getLineNumber(File, Offset) - 1, 0};
    for (unsigned char Byte :
         SM.getBufferData(File).take_front(Offset).take_back(SM.getColumnNumber(File, Offset) - 1))
        Result.Column += columnsOfByte(Byte);
    return Result;
}

TextRange spanOf(CharSourceRange Range, const SourceManager &SM, const LangOptions &Language) {
    if (Range.isInvalid())
        return {};
    CharSourceRange Text = Lexer::makeFileCharRange(Range, SM, Language);
    // The operand of a _Pragma is read from a buffer that is no file.
    if (Text.isInvalid() || !SM.getFileEntryRefForID(SM.getFileID(Text.getBegin())))
        Text = Lexer::getAsCharRange(SM.getExpansionRange(Range), SM, Language);
    if (Text.isInvalid())
        return {};
    auto [File, Begin] = SM.getDecomposedLoc(Text.getBegin());
    OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
    if (!Entry)
        return {};
    unsigned End =
        SM.getFileID(Text.getEnd()) == File ? std::max(Begin, SM.getFileOffset(Text.getEnd())) : Begin;
    SmallString<256> Path(Entry->getName());
    SM.getFileManager().makeAbsolutePath(Path);
    llvm::sys::path::remove_dots(Path);
    return {Path.str().str(), Begin, End, positionOf(File, Begin, SM), positionOf(File, End, SM)};
}

std::vector<const Message *> Finding::fixes() const {
    std::vector<const Message *> Result;
    if (!Main.Fix.empty())
        Result.push_back(&Main);
    for (const Message &Note : Notes)
        if (!Note.Fix.empty())
            Result.push_back(&Note);
    return Result;
}

void Collector::BeginSourceFile(const LangOptions &Options, const Preprocessor *PP) {
    Language = Options;
    if (Printer)
        Printer->BeginSourceFile(Options, PP);
}

void Collector::EndSourceFile() {
    if (Printer)
        Printer->EndSourceFile();
}

/// The Reporter's diagnostics have their text and their group as arguments.
static bool isOurs(const Diagnostic &Info) {
    return Info.getID() >= diag::DIAG_UPPER_LIMIT && Info.getNumArgs() == 2;
}

static Message messageOf(const Diagnostic &Info, const LangOptions &Language) {
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Message Result{{}, isOurs(Info) ? Info.getArgStdStr(0) : Text.str().str(), {}, false};
    if (Info.getLocation().isInvalid())
        return Result;
    const SourceManager &SM = Info.getSourceManager();
    bool HasRange = Info.getNumRanges() > 0 && Info.getRange(0).getBegin() == Info.getLocation();
    Result.Where = spanOf(HasRange ? Info.getRange(0) : CharSourceRange::getTokenRange(Info.getLocation()),
                          SM, Language);
    // An edit inside a macro would change its other uses too.
    if (llvm::all_of(Info.getFixItHints(), [](const FixItHint &Hint) {
            return Hint.RemoveRange.getBegin().isFileID() && Hint.RemoveRange.getEnd().isFileID() &&
                   Hint.InsertFromRange.isInvalid();
        }))
        for (const FixItHint &Hint : Info.getFixItHints())
            Result.Fix.push_back({spanOf(Hint.RemoveRange, SM, Language), Hint.CodeToInsert});
    if (llvm::any_of(Result.Fix, [](const Edit &E) { return E.Where.File.empty(); }))
        Result.Fix.clear();
    return Result;
}

static TextRange inclusionOf(const Diagnostic &Info, const LangOptions &Language) {
    if (Info.getLocation().isInvalid())
        return {};
    const SourceManager &SM = Info.getSourceManager();
    SourceLocation Outermost;
    for (SourceLocation At = SM.getExpansionLoc(Info.getLocation());
         At = SM.getIncludeLoc(SM.getFileID(At)), At.isValid();)
        Outermost = At;
    return spanOf(CharSourceRange::getTokenRange(Outermost), SM, Language);
}

void Collector::HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    if (Printer)
        Printer->HandleDiagnostic(Level, Info);
    Message Said = messageOf(Info, Language);
    std::string Group = isOurs(Info) ? Info.getArgStdStr(1) : "";
    Said.IsSure = Level != DiagnosticsEngine::Note || Group == Reporter::Remedy;
    if (Level >= DiagnosticsEngine::Error)
        Errors.push_back(Info.getLocation());
    if (Level != DiagnosticsEngine::Note)
        Findings.push_back({Level, Group, std::move(Said), {}, inclusionOf(Info, Language)});
    else if (!Findings.empty())
        Findings.back().Notes.push_back(std::move(Said));
}

} // namespace hpf
