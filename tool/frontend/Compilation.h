// From a compiler's command line to a job.
#ifndef HPF_FRONTEND_COMPILATION_H
#define HPF_FRONTEND_COMPILATION_H

#include "frontend/Action.h"

namespace clang::tooling {
class CompilationDatabase;
}

namespace hpf {

struct Compilation {
    std::string Source;
    std::string Folder;             ///< Where the compiler runs; empty for here.
    std::vector<std::string> Flags; ///< Any compiler's, and ours.
};

/// The folder above the `bin` or `lib` that holds this program or library of ours.
std::string prefixOf(llvm::StringRef File);
/// Those of <hpf.h> and <mpi.h>.
std::vector<std::string> headerFolders(llvm::StringRef Prefix);

std::optional<Compilation> findCompilation(const clang::tooling::CompilationDatabase &Database,
                                           llvm::StringRef Source);

/// Makes Clang see the file as `hpfcc` has it compiled, and keep its warnings to itself.
void adaptInvocation(clang::CompilerInvocation &Invocation, llvm::StringRef Prefix);

/// `HPF_MODE`, and then the flags, override `Opts`.
llvm::Expected<Job> prepare(Compilation Command, Options Opts, llvm::StringRef Prefix);

} // namespace hpf

#endif
