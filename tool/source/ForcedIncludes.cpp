// Clang writes an `#include` for each such file among its predefined macros.
#include "source/ForcedIncludes.h"
#include "source/Lines.h"

using namespace clang;

namespace hpf {
namespace {

class PragmaSkipper : public PPCallbacks {
public:
    explicit PragmaSkipper(Preprocessor &PP) : PP(PP) {}

    void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) override {
        const SourceManager &SM = PP.getSourceManager();
        const auto [File, Offset] = SM.getDecomposedLoc(Loc);
        if (Introducer != PIK_HashPragma || SM.getFileID(SM.getIncludeLoc(File)) != PP.getPredefinesFileID())
            return;
        // The lexer goes on after the pragma's last word, and so finds an empty one.
        constexpr StringRef Last = "system_header";
        const StringRef Line = SM.getBufferData(File).substr(Offset).split('\n').first;
        if (marksSystemHeader(Line))
            static_cast<Lexer *>(PP.getCurrentLexer())->seek(Offset + Line.find(Last) + Last.size(), false);
    }

private:
    Preprocessor &PP;
};

} // namespace

void keepForcedIncludesOwn(Preprocessor &PP) { PP.addPPCallbacks(std::make_unique<PragmaSkipper>(PP)); }

bool marksSystemHeader(StringRef Line) {
    const std::vector<std::string> Names = namesIn(Line);
    return Names.size() >= 3 && Names[0] == "pragma" && (Names[1] == "GCC" || Names[1] == "clang") &&
           Names[2] == "system_header";
}

StringRef forcedName(const Preprocessor &PP, const TokenLog::Include &Inclusion) {
    const SourceManager &SM = PP.getSourceManager();
    const auto [File, Offset] = SM.getDecomposedLoc(Inclusion.Hash);
    StringRef Line = SM.getBufferData(File).substr(Offset);
    return File == PP.getPredefinesFileID() && Line.consume_front("#include \"") ? Line.split('"').first : "";
}

} // namespace hpf
