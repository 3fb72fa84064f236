// The step before the linker: joins what the objects carry, and translates again those that gain.
#ifndef HPF_LINK_LINK_H
#define HPF_LINK_LINK_H

#include <llvm/Support/Error.h>

namespace hpf {

/// Reads the file `request` in the folder, and writes `answer`; both hold words that end with null
/// characters. The answer has a word for each file of the request, which is empty or names its replacement,
/// and then further arguments for the linker. Returns false if a warning has been made an error.
llvm::Expected<bool> prepareLink(llvm::StringRef Folder, llvm::StringRef Prefix);

} // namespace hpf

#endif
