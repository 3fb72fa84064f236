// The one run of the stages that all checks of a file share.
//
// It parses the file once more, with clang-tidy's flags. So the file is seen as `hpfcc` sees it, and other
// checks never meet the markers that stand for directives.
#ifndef HPF_TIDY_SHAREDRUN_H
#define HPF_TIDY_SHAREDRUN_H

#include "frontend/Findings.h"
#include "source/Options.h"

namespace hpf {

class SharedRun {
public:
    /// Asks for a group's diagnostics. Only the first call sets the mode.
    llvm::Error join(llvm::StringRef Group, llvm::StringRef Mode);
    llvm::StringRef mode() const { return Opts.Model.name(); }

    /// Before clang-tidy parses: lets it find <hpf.h>, and pass over the directives in silence.
    void attach(clang::Preprocessor &Host);

    const std::vector<Finding> &findings();
    /// In clang-tidy's parse.
    clang::CharSourceRange rangeOf(const TextRange &Where) const;

private:
    Options Opts;
    clang::Preprocessor *PP = nullptr;
    std::optional<std::vector<Finding>> Findings;
};

} // namespace hpf

#endif
