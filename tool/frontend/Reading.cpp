// A file counts even if a guard keeps it out, or `__has_include` only asks for it.
#include "frontend/Reading.h"
#include <clang/Lex/HeaderSearch.h>

using namespace clang;

namespace hpf {

class Reading::Listener : public PPCallbacks {
public:
    explicit Listener(Reading &Notes) : Notes(Notes) {}

    void InclusionDirective(SourceLocation, const Token &, StringRef, bool, CharSourceRange,
                            OptionalFileEntryRef File, StringRef, StringRef, const clang::Module *, bool,
                            SrcMgr::CharacteristicKind Kind) override {
        add(File, Kind);
    }
    void HasInclude(SourceLocation, StringRef, bool, OptionalFileEntryRef File,
                    SrcMgr::CharacteristicKind Kind) override {
        add(File, Kind);
    }
    void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) override {
        const SourceManager &SM = Notes.PP.getSourceManager();
        if (Introducer == PIK___pragma || SM.isInSystemHeader(SM.getExpansionLoc(Loc)))
            return;
        // The current lexer is about to read the pragma's words.
        const StringRef Rest = static_cast<Lexer *>(Notes.PP.getCurrentLexer())->getBufferLocation();
        Notes.Pragmas.push_back(
            {Loc, Rest.split('\n').first.split("/*").first.split("//").first.trim().str()});
    }

private:
    void add(OptionalFileEntryRef File, SrcMgr::CharacteristicKind Kind) {
        if (File)
            Notes.Files.insert({File->getNameAsRequested(), Opened{*File, Kind == SrcMgr::C_User}});
    }

    Reading &Notes;
};

Reading::Reading(Preprocessor &PP) : PP(PP) { PP.addPPCallbacks(std::make_unique<Listener>(*this)); }

std::vector<OpenedFile> Reading::inputs() const {
    SourceManager &SM = PP.getSourceManager();
    auto isInSystemFolder = [&](StringRef Path) {
        return llvm::any_of(PP.getHeaderSearchInfo().search_dir_range(), [&](const DirectoryLookup &Folder) {
            return Folder.isSystemHeaderDirectory() && Path.starts_with(Folder.getName());
        });
    };
    std::vector<OpenedFile> All;
    auto add = [&](FileEntryRef File, bool IsUsers) {
        const StringRef Path = File.getNameAsRequested();
        if (const std::optional<llvm::MemoryBufferRef> Text = SM.getMemoryBufferForFileOrNone(File))
            All.push_back({Path.str(), std::to_string(File.getUID()), Text->getBuffer(),
                           !IsUsers && isInSystemFolder(Path)});
    };
    add(*SM.getFileEntryRefForID(SM.getMainFileID()), true);
    for (const auto &[Path, Each] : Files)
        add(Each.File, Each.IsUsers);
    return All;
}

} // namespace hpf
