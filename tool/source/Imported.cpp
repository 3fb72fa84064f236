// Tells imported text from the file's own.
#include "source/Imported.h"
#include "link/Summary.h"

using namespace clang;

namespace hpf {

bool isImported(SourceLocation Loc, const SourceManager &SM, const Options &Opts) {
    if (!Opts.Linked || Opts.Linked->Imports.empty() || Loc.isInvalid())
        return false;
    const auto [File, Offset] = SM.getDecomposedExpansionLoc(Loc);
    return File == SM.getMainFileID() && Offset + Opts.Linked->Imports.size() > SM.getBufferData(File).size();
}

std::string renameImported(const Options &Opts) {
    std::string Lines;
    if (Opts.Linked)
        for (const std::string &Name : Opts.Linked->Imported)
            Lines += "#pragma redefine_extname " + Name + " " + Name + "_hpf_" + Opts.Linked->Importer + "\n";
    return Lines;
}

} // namespace hpf
