// An entry is one file, which starts with a digest of the rest and appears by being renamed.
#include "link/Cache.h"
#include "link/Encoding.h"
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <utime.h>

using namespace llvm;

namespace hpf {

std::string stampOf(const Twine &Path) {
    sys::fs::file_status Status;
    if (sys::fs::status(Path, Status))
        return "";
    return std::to_string(Status.getSize()) + " " +
           std::to_string(Status.getLastModificationTime().time_since_epoch().count()) + " ";
}

static std::string chosenFolder() {
    if (const char *Named = getenv("HPF_LINK_CACHE"); Named && *Named)
        return StringRef(Named) == "off" ? "" : Named;
    for (const auto &[Variable, Below] :
         {std::pair("XDG_CACHE_HOME", "/hpf"), std::pair("HOME", "/.cache/hpf")})
        if (const char *Base = getenv(Variable); Base && *Base == '/')
            return StringRef(Variable) != "HOME" || sys::fs::is_directory(Base) ? std::string(Base) + Below
                                                                                : "";
    return "";
}

Cache::Cache(StringRef Prefix) : Folder(chosenFolder()), Installation(HPF_VERSION " " + Prefix.str()) {
    for (const char *Part : {"/bin/hpf-c-rewrite", "/bin/hpfcc"})
        Installation += stampOf(Prefix + Part);
    // Generated code includes these.
    std::set<std::string> Headers;
    std::error_code Problem;
    for (sys::fs::directory_iterator Each(Prefix + "/include/hpf", Problem), End; !Problem && Each != End;
         Each.increment(Problem))
        Headers.insert(Each->path());
    for (const std::string &Header : Headers)
        Installation += stampOf(Header);
}

/// LLVM prunes only files that are named like this.
std::string Cache::pathOf(StringRef Key) const {
    return Folder + "/llvmcache-" + digestOf({Installation, Key});
}

std::optional<std::string> Cache::find(StringRef Key) const {
    if (Folder.empty())
        return std::nullopt;
    const std::string Path = pathOf(Key);
    const auto Entry = MemoryBuffer::getFile(Path);
    if (!Entry)
        return std::nullopt;
    const auto [Digest, Bytes] = (*Entry)->getBuffer().split('\n');
    if (Digest != digestOf(Bytes))
        return std::nullopt;
    utime(Path.c_str(), nullptr); // Pruning goes by the time of the last access.
    return Bytes.str();
}

void Cache::keep(StringRef Key, StringRef Bytes) const {
    const std::string Path = pathOf(Key);
    int Descriptor = -1;
    SmallString<128> Temporary;
    if (Folder.empty() || sys::fs::create_directories(Folder, true, sys::fs::owner_all) ||
        sys::fs::createUniqueFile(Path + "-%%%%%%%%", Descriptor, Temporary))
        return;
    raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
    Out << digestOf(Bytes) << '\n' << Bytes;
    Out.close();
    if (Out.has_error() || sys::fs::rename(Temporary, Path))
        std::ignore = sys::fs::remove(Temporary);
    Out.clear_error();
}

void Cache::prune() const {
    CachePruningPolicy Policy;
    Policy.Interval = std::chrono::minutes(5);
    Policy.Expiration = std::chrono::hours(30 * 24);
    Policy.MaxSizeBytes = uint64_t{512} << 20;
    Policy.MaxSizePercentageOfAvailableSpace = 0;
    // LLVM takes it for a fatal error if it cannot write its time stamp, or ask for the free space.
    if (Folder.empty() || !sys::fs::can_write(Folder))
        return;
    if (const auto Space = sys::fs::disk_space(Folder); Space && Space->available > 0)
        std::ignore = static_cast<bool>(pruneCache(Folder, Policy));
}

} // namespace hpf
