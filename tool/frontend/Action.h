// Runs the stages over one file. The rewriter, the clang-tidy module and the language server all start here.
#ifndef HPF_FRONTEND_ACTION_H
#define HPF_FRONTEND_ACTION_H

#include "frontend/Findings.h"
#include "source/Options.h"
#include <llvm/Support/VirtualFileSystem.h>

namespace clang {
class CompilerInvocation;
}

namespace hpf {

struct Construct;
struct Program;
struct Record;

struct Job {
    Options Opts;
    std::shared_ptr<clang::CompilerInvocation> Invocation;
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
    llvm::raw_ostream *Messages = nullptr; ///< Gets the diagnostics in Clang's form.
    /// Sees the plans while the syntax tree lives. After errors, they leave out the parts that have them.
    std::function<void(const Program &, const std::vector<Construct> &)> Inspect;
    std::vector<std::string> RealCommand = {}; ///< Answers `__has_builtin` and its kin, unless it is empty.
    std::vector<std::string> Flags = {};       ///< The real compiler's.
    /// Unless it is null, it gets the file's summary and inputs. It may have flags and the source's name
    /// already.
    Record *Carried = nullptr;
    bool OnlySummarizes = false;
    std::string ConfinedTo =
        {}; ///< Unless it is empty, the folder that must hold all the program's own headers.
};

struct Outcome {
    std::vector<Finding> Findings;
    std::optional<std::string> Text; ///< The C, or the explanation; none after an error.
};

Outcome run(const Job &Work);

} // namespace hpf

#endif
