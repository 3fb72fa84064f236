// What is known of the compiler that will build the output, and how Clang is set up to read C as it does.
#ifndef HPF_FRONTEND_REALCOMPILER_H
#define HPF_FRONTEND_REALCOMPILER_H

#include <llvm/Support/Error.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace clang {
class HeaderSearchOptions;
}

namespace hpf {

/// Each part may be empty. Its macros are in `Options::Predefines`.
struct RealCompiler {
    std::vector<std::string> Command; ///< With the flags that bear on preprocessing.
    std::vector<std::string> Folders; ///< Where it looks for headers, in order.
};

/// Returns whether the word is `-search-list=` or `-ask-compiler=`.
llvm::Expected<bool> parseOption(llvm::StringRef Word, RealCompiler &Real);

/// The flags that give Clang the compiler's standard, and keep it from folders that the compiler lacks. The
/// program's own flags must follow them.
std::vector<std::string> flagsToImitate(const RealCompiler &Real, llvm::StringRef Predefines);

/// Adds the compiler's folders to the search. In the files that are returned, Clang's own folder holds the
/// headers that the compiler's own does.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
shareHeaders(const RealCompiler &Real, clang::HeaderSearchOptions &Search,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

} // namespace hpf

#endif
