// Turns token replacements into edits of file text, and splices headers.
#include "source/Splicer.h"
#include "source/ForcedIncludes.h"
#include "source/Layout.h"

#include <llvm/Support/Path.h>

using namespace clang;

namespace hpf {
namespace {

class Splicer {
public:
    Splicer(const Printer &Print, Reporter &Report)
        : Print(Print), Log(Print.Log), SM(Log.PP.getSourceManager()), Report(Report) {}

    std::string run(Replacements Edits, bool IsForCompiler) {
        for (unsigned Index = 0; Index < Log.size(); ++Index)
            HasDirectives |= Log[Index].InDirective;
        freezeCounter(Edits);
        normalize(Edits);
        for (ArrayRef<Replacement> Rest = Edits; !Rest.empty();)
            Rest = Rest.drop_front(addStretch(Rest));
        for (const auto &[Index, Text] : Print.Respelled)
            if (!Log[Index].InDirective)
                addStretch(Replacement{{Index, Index}, ""});
        chooseHeaders();
        const std::string Forced = printForcedIncludes(IsForCompiler);
        return Forced + printFile(SM.getMainFileID());
    }

private:
    struct Change {
        unsigned End;
        std::string Text;
    };

    /// Changed text holds the values of `__COUNTER__`, since it may be printed several times. The compiler
    /// then counts differently, so all other uses are expanded too.
    void freezeCounter(Replacements &Edits) const {
        std::vector<TokenRange> Uses;
        for (unsigned Index = 0; Index < Log.size();) {
            const TokenRange Unit = Print.unit(Index);
            if (!Log[Index].InDirective && Log.counts(Index))
                Uses.push_back(Unit);
            Index = Unit.End;
        }
        auto isChanged = [&](TokenRange Use) {
            return llvm::any_of(Edits, [&](const Replacement &Edit) {
                return Use.contains(Edit.Tokens.Begin) || Edit.Tokens.contains(Use.Begin);
            });
        };
        if (llvm::any_of(Uses, isChanged))
            for (TokenRange Use : Uses)
                Edits.push_back({{Use.Begin, Use.Begin}, ""});
    }

    /// Takes the first replacement and those that share text with it; returns how many.
    size_t addStretch(ArrayRef<Replacement> Edits) {
        TokenRange Range = Print.unit(Edits.front().Tokens.Begin);
        size_t Count = 0;
        for (; Count < Edits.size() && Edits[Count].Tokens.Begin < Range.End; ++Count)
            if (Edits[Count].Tokens.End > Range.End)
                Range.End = Print.unit(Edits[Count].Tokens.End - 1).End;
        const TokenLog::Entry &First = Log[Range.Begin], &Last = Log[Range.End - 1];
        if (First.File != Last.File)
            Report.error(First.Tok.getLocation(),
                         "cannot rewrite code that begins and ends in different files");
        else
            change(First.File, First.BeginOffset, Last.EndOffset,
                   Print.print(Range, Edits.take_front(Count).vec()) +
                       Print.text(First.File).lasting(First.BeginOffset + 1, Last.EndOffset));
        return Count;
    }

    void change(FileID File, unsigned Begin, unsigned End, std::string Text) {
        Changes[File].try_emplace(Begin, Change{End, std::move(Text)});
    }

    bool isOwn(FileID File) const {
        return File.isValid() && !SM.isInSystemHeader(SM.getLocForStartOfFile(File));
    }

    static bool isSkippedDirective(const FileText::Line &L) {
        return L.IsSkipped && L.Keyword == "pragma" && L.Word == "hpf";
    }

    /// A header is spliced if it changes, or includes one that is spliced, even if that had no effect there.
    void chooseHeaders() {
        for (const TokenLog::Include &I : Log.Includes)
            if (isOwn(I.Entered) && (Changes.count(I.Entered) || Print.text(I.Entered).hasBlanks() ||
                                     llvm::any_of(Print.text(I.Entered).lines(), isSkippedDirective)))
                Spliced.insert(I.Entered);
        for (size_t Before = 0; Before != Spliced.size();) {
            Before = Spliced.size();
            for (const TokenLog::Include &I : Log.Includes)
                if (namesSpliced(I))
                    Spliced.insert(SM.getFileID(I.Hash));
        }
    }

    /// The files of `-include`, which then must not be given to the compiler again. For a reader they are
    /// left out unless one changes.
    std::string printForcedIncludes(bool Always) {
        std::string Result;
        for (const TokenLog::Include &I : Log.Includes) {
            const StringRef Name = forcedName(Log.PP, I);
            if (Name.empty() || I.Entered.isInvalid())
                continue;
            if (!Spliced.count(I.Entered)) {
                const std::string Path = isOwn(I.Entered) ? absolutePath(I) : Name.str();
                Result += marks::directive() + "#include " +
                          (llvm::sys::path::is_absolute(Path) ? "\"" + Path + "\"" : "<" + Path + ">");
                continue;
            }
            Always = true;
            const bool IsQuiet = llvm::any_of(Print.text(I.Entered).lines(), [&](const FileText::Line &L) {
                return isHeaderPragma(I.Entered, L) && L.Word != "once";
            });
            Result += (IsQuiet ? marks::generated(0) + "HPF_AS_SYSTEM_HEADER" : "") + printFile(I.Entered) +
                      "\n" + (IsQuiet ? marks::generated(0) + "HPF_WARNINGS_ON" : "");
        }
        return Always ? Result : "";
    }

    /// One that is out of place once its header is spliced.
    bool isHeaderPragma(FileID File, const FileText::Line &L) const {
        return !L.IsSkipped && L.Keyword == "pragma" && File != SM.getMainFileID() &&
               (L.Word == "once" || marksSystemHeader(Print.text(File).slice(L.Begin, L.End)));
    }

    std::string absolutePath(const TokenLog::Include &I) const {
        SmallString<128> Path(I.Path);
        SM.getFileManager().makeAbsolutePath(Path);
        return Path.str().str();
    }

    bool namesSpliced(const TokenLog::Include &I) const {
        if (I.Entered.isValid())
            return Spliced.count(I.Entered);
        OptionalFileEntryRef Named = SM.getFileManager().getOptionalFileRef(I.Path);
        return llvm::any_of(Spliced, [&](FileID File) { return SM.getFileEntryRefForID(File) == Named; });
    }

    void changeInclude(FileID File, const FileText::Line &L) {
        SourceLocation Hash = SM.getComposedLoc(File, L.Begin);
        auto I = llvm::find_if(Log.Includes, [&](const TokenLog::Include &I) { return I.Hash == Hash; });
        if (I == Log.Includes.end())
            return;
        if (namesSpliced(*I)) {
            change(File, L.Begin, L.End, I->Entered.isValid() ? printFile(I->Entered) + "\n" : "");
        } else if (I->Quoted && File != SM.getMainFileID() && !StringRef(I->Path).contains('"')) {
            // The header's own folder is no longer the one that is searched first.
            if (isOwn(I->Entered) || I->Entered.isInvalid())
                change(File, L.Begin, L.End, "#include \"" + absolutePath(*I) + "\"");
        }
    }

    /// Branches that Clang skipped were not rewritten, so the real compiler must not take them in silence.
    void changeLines(FileID File) {
        for (const FileText::Line &L : Print.text(File).lines()) {
            // Plans hold the numbers that macros had for Clang.
            if (isSkippedDirective(L) ||
                (L.IsSkipped && L.Keyword == "define" && L.HasNumber && HasDirectives))
                change(File, L.Begin, L.End, "HPF_NOT_REWRITTEN");
            else if (L.IsDropped || isHeaderPragma(File, L))
                change(File, L.Begin, L.End, "");
            else if (!L.IsSkipped && L.Keyword == "include")
                changeInclude(File, L);
            if (L.SkippedCode && !Changes.empty() && L.Word != "0" && L.Word != "__cplusplus")
                change(File, *L.SkippedCode, *L.SkippedCode, "HPF_NOT_REWRITTEN ");
        }
    }

    std::string printFile(FileID File) {
        changeLines(File);
        const FileText &Text = Print.text(File);
        unsigned At = Text.slice(0, 3) == "\xEF\xBB\xBF" ? 3 : 0;
        std::string Result = marks::resume(SM.getLocForStartOfFile(File));
        for (const auto &[Begin, C] : Changes.count(File) ? Changes[File] : std::map<unsigned, Change>()) {
            if (Begin < At)
                continue;
            Result += Text.slice(At, Begin).str() + C.Text;
            size_t Had = Text.slice(Begin, C.End).count('\n'), Has = StringRef(C.Text).count('\n');
            if (Has > Had || StringRef(C.Text).contains("\n#") || marks::areIn(C.Text))
                Result += marks::resume(SM.getComposedLoc(File, C.End));
            else
                Result.append(Had - Has, '\n');
            At = C.End;
        }
        return Result + Text.slice(At, Text.size()).str();
    }

    const Printer &Print;
    const TokenLog &Log;
    const SourceManager &SM;
    Reporter &Report;
    std::map<FileID, std::map<unsigned, Change>> Changes;
    std::set<FileID> Spliced;
    bool HasDirectives = false;
};

} // namespace

std::string printProgram(const Printer &Print, Replacements Edits, Reporter &Report, bool IsForCompiler) {
    return Splicer(Print, Report).run(std::move(Edits), IsForCompiler);
}

} // namespace hpf
