// Swaps the macros that name a compiler whenever the preprocessor enters or leaves a system header.
#include "source/Identity.h"
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace hpf {
namespace {

constexpr const char *Names[] = {"__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__",
                                 "__llvm__",  "__GNUC__",        "__GNUC_MINOR__",  "__GNUC_PATCHLEVEL__",
                                 "_OPENMP"};
constexpr StringRef Prefix = "hpf_real";

class Swapper : public PPCallbacks {
public:
    explicit Swapper(Preprocessor &PP) : PP(PP) {}

    void LexedFileChanged(FileID File, LexedFileChangeReason, SrcMgr::CharacteristicKind Kind, FileID,
                          SourceLocation) override {
        bool Ready = PP.isMacroDefined(Prefix);
        if (!Ready || Posing == (Kind == SrcMgr::C_User))
            return;
        Posing = !Posing;
        SourceLocation Loc = PP.getSourceManager().getLocForStartOfFile(File);
        for (const char *Name : Names) {
            IdentifierInfo *Id = PP.getIdentifierInfo(Name);
            MacroInfo *Own = Clangs.try_emplace(Id, PP.getMacroInfo(Id)).first->second;
            if (MacroInfo *Wanted = Posing ? PP.getMacroInfo(PP.getIdentifierInfo(Prefix.str() + Name)) : Own)
                PP.appendDefMacroDirective(Id, Wanted, Loc);
            else if (PP.getMacroInfo(Id))
                PP.appendMacroDirective(Id, new (PP.getPreprocessorAllocator()) UndefMacroDirective(Loc));
        }
    }

private:
    Preprocessor &PP;
    bool Posing = false;
    llvm::DenseMap<IdentifierInfo *, MacroInfo *> Clangs;
};

} // namespace

void poseAsRealCompiler(Preprocessor &PP, StringRef Predefines) {
    std::string Definitions;
    for (StringRef Line : llvm::split(Predefines, '\n'))
        if (Line.consume_front("#define ") && llvm::is_contained(Names, Line.split(' ').first))
            Definitions += ("#define " + Prefix + Line + "\n").str();
    PP.setPredefines(PP.getPredefines() + Definitions + "#define " + Prefix.str() + "\n");
    PP.addPPCallbacks(std::make_unique<Swapper>(PP));
}

} // namespace hpf
