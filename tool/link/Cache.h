// Results that outlive a run, by a digest of all that they depend on. Nothing here ever fails: without a
// usable folder, nothing is found.
#ifndef HPF_LINK_CACHE_H
#define HPF_LINK_CACHE_H

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>
#include <optional>
#include <string>

namespace hpf {

class Cache {
public:
    /// `Prefix` holds the installation, whose other versions have entries of their own.
    explicit Cache(llvm::StringRef Prefix);

    std::optional<std::string> find(llvm::StringRef Key) const;
    void keep(llvm::StringRef Key, llvm::StringRef Bytes) const;
    /// Removes what has not been used for long, or is too much. It looks only now and then.
    void prune() const;

private:
    std::string pathOf(llvm::StringRef Key) const;

    std::string Folder, Installation;
};

/// Changes when the file does.
std::string stampOf(const llvm::Twine &Path);

} // namespace hpf

#endif
