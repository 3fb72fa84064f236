// Translating an object's source again, by another run of `hpfcc`, unless the cache has the result.
#ifndef HPF_LINK_AGAIN_H
#define HPF_LINK_AGAIN_H

#include "link/Cache.h"
#include "link/Objects.h"

namespace hpf {

/// In the folder of a translation: its facts, and a file that says that a warning has been made an error.
constexpr llvm::StringRef FactsFile = "/facts", RefusalFile = "/refused";

struct Retranslation {
    Object *Old;
    FileFacts Facts;
    std::string Folder; ///< Its own, which is yet to be made.

    /// Sets the object's replacement, unless it has to stay as it is. May run beside others.
    void run(llvm::StringRef Prefix, const Cache &Kept);

    std::string Messages = {};
    bool IsFresh = false, IsRefused = false;
};

} // namespace hpf

#endif
