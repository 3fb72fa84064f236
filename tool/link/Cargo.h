// Packs the inputs of a translation, and lays them out again in a folder of their own.
#ifndef HPF_LINK_CARGO_H
#define HPF_LINK_CARGO_H

#include "link/Summary.h"
#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace hpf {

/// A file that the preprocessor opened, or asked for.
struct OpenedFile {
    std::string Path;
    std::string Identity; ///< Equal for paths to one file.
    llvm::StringRef Text;
    bool IsSystems = false; ///< A system header, which lies in one of the system's folders.
};

/// Fills in the files and the rest from `To.Flags`. The source comes first. Paths are carried as
/// `-ffile-prefix-map` has them, so that an object need not tell where it was built.
void pack(llvm::ArrayRef<OpenedFile> Inputs, llvm::StringRef Predefines, bool HasProcesses, Cargo &To);

/// Writes the files below the folder, and returns the arguments with which `hpfcc` compiles them there.
llvm::Expected<std::vector<std::string>> unpack(const Cargo &Inputs, llvm::StringRef Folder);

/// Text that was made from unpacked files, with the names that those had at first.
std::string withFirstNames(llvm::StringRef Text, llvm::StringRef Folder);

llvm::Error writeFile(const llvm::Twine &Path, llvm::StringRef Bytes);

} // namespace hpf

#endif
