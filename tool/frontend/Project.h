// The facts that a link would give, for the tools that see sources and no objects.
#ifndef HPF_FRONTEND_PROJECT_H
#define HPF_FRONTEND_PROJECT_H

#include "frontend/Compilation.h"
#include <chrono>

namespace hpf {

struct Project {
    std::vector<Compilation> Sources;
    Options Defaults;
    std::string Prefix;
    /// Lies over the disk, unless it is null.
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Unsaved = nullptr;
    /// Files that it would take longer to read are left out. Summaries are cached, so a later call gets
    /// further.
    std::chrono::seconds Patience = std::chrono::hours(24);

    /// Adds those of the database's C files that are not there yet, with these further flags.
    void add(const clang::tooling::CompilationDatabase &Database, llvm::ArrayRef<std::string> Flags);
    /// For each source; null if it gains nothing. Files with errors say nothing.
    std::vector<std::shared_ptr<const FileFacts>> facts() const;
};

/// As clangd does, it looks in each folder above `Start`, and in that folder's `build`. Null if none has the
/// source.
std::unique_ptr<clang::tooling::CompilationDatabase> databaseAbove(llvm::StringRef Source,
                                                                   llvm::StringRef Start);

/// Makes the job see these files in place of those on the disk.
void overlay(Job &Work, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Unsaved);

} // namespace hpf

#endif
