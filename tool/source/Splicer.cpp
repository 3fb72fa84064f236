// Turns token replacements into edits of file text, and splices headers.
#include "source/Splicer.h"
#include "source/Layout.h"

using namespace clang;

namespace hpf {
namespace {

class Splicer {
public:
    Splicer(const Printer &Print, Reporter &Report)
        : Print(Print), Log(Print.Log), SM(Log.PP.getSourceManager()), Report(Report) {}

    std::string run(Replacements Edits) {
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
        return printFile(SM.getMainFileID());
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
        for (const auto &[File, InFile] : Changes) {
            FileID Outermost = File;
            while (SM.getIncludeLoc(Outermost).isValid())
                Outermost = SM.getFileID(SM.getIncludeLoc(Outermost));
            if (Outermost != SM.getMainFileID())
                Report.error(SM.getComposedLoc(File, InFile.begin()->first),
                             "cannot rewrite a file given with -include; name it in an #include");
        }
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
            SmallString<128> Path(I->Path);
            SM.getFileManager().makeAbsolutePath(Path);
            if (isOwn(I->Entered) || I->Entered.isInvalid())
                change(File, L.Begin, L.End, "#include \"" + Path.str().str() + "\"");
        }
    }

    /// Branches that Clang skipped were not rewritten, so the real compiler must not take them in silence.
    void changeLines(FileID File) {
        for (const FileText::Line &L : Print.text(File).lines()) {
            // Plans hold the numbers that macros had for Clang.
            if (isSkippedDirective(L) ||
                (L.IsSkipped && L.Keyword == "define" && L.HasNumber && HasDirectives))
                change(File, L.Begin, L.End, "HPF_NOT_REWRITTEN");
            else if (L.IsDropped || (!L.IsSkipped && L.Keyword == "pragma" && L.Word == "once" &&
                                     File != SM.getMainFileID()))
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

std::string printProgram(const Printer &Print, Replacements Edits, Reporter &Report) {
    return Splicer(Print, Report).run(std::move(Edits));
}

} // namespace hpf
