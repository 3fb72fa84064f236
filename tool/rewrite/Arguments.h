// The command line of hpf-c-rewrite.
#ifndef HPF_REWRITE_ARGUMENTS_H
#define HPF_REWRITE_ARGUMENTS_H

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace hpf {

struct Arguments {
    std::vector<std::string> Sources;
    std::vector<std::string> Others; ///< Further files of the program, which are only summarized.
    std::string OutputFile, BuildFolder, FixesFile, SarifFile;
    std::string CarryFile, DraftFile, FactsFile, AgainFolder, LinkFolder; ///< For hpfcc; see ForDriver.h.
    bool CheckOnly = false, Fix = false, FixNotes = false;
    bool Help = false, Version = false, ListGroups = false;
    std::vector<std::string> Flags; ///< The compiler's, and the options that may stand among them.
};

/// Our own options may stand on either side of `--`.
llvm::Expected<Arguments> parseArguments(llvm::ArrayRef<const char *> Words);

extern const char *const Usage;

} // namespace hpf

#endif
