// Reads the real compiler's reports, and gives Clang its standard and its headers.
#include "frontend/RealCompiler.h"
#include <clang/Lex/HeaderSearchOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

using namespace llvm;

namespace hpf {

Expected<bool> parseOption(StringRef Word, RealCompiler &Real) {
    const bool IsCommand = Word.consume_front("-ask-compiler=");
    if (!IsCommand && !Word.consume_front("-search-list="))
        return false;
    auto File = MemoryBuffer::getFile(Word);
    if (!File)
        return createStringError("cannot read '" + Word + "': " + File.getError().message());
    if (IsCommand) {
        BumpPtrAllocator Memory;
        StringSaver Saver(Memory);
        SmallVector<const char *> Words;
        cl::TokenizeGNUCommandLine((*File)->getBuffer(), Saver, Words);
        Real.Command.assign(Words.begin(), Words.end());
        return true;
    }
    // The lines around the list are in the user's language.
    for (StringRef Line : split((*File)->getBuffer(), '\n'))
        if (Line.consume_front(" ") && sys::fs::is_directory(Line))
            Real.Folders.push_back(Line.str());
    return true;
}

std::vector<std::string> flagsToImitate(const RealCompiler &Real, StringRef Predefines) {
    std::vector<std::string> Flags;
    if (!Real.Folders.empty())
        Flags.emplace_back("-nostdlibinc");
    if (!Predefines.contains("#define __STDC__ "))
        return Flags;
    unsigned Version = 0;
    Predefines.split("#define __STDC_VERSION__ ").second.consumeInteger(10, Version);
    const char *Year = Version > 201710    ? "2x"
                       : Version > 201112  ? "17"
                       : Version > 199901  ? "11"
                       : Version == 199901 ? "99"
                                           : "89";
    Flags.push_back(std::string(Predefines.contains("#define __STRICT_ANSI__ ") ? "-std=c" : "-std=gnu") +
                    Year);
    return Flags;
}

namespace {

/// Headers such as <stdatomic.h> and <immintrin.h> suit only their own compiler, so Clang keeps its versions
/// of those that both have. The real compiler's folder cannot simply come later in the search, since Clang's
/// <stdatomic.h> defers to any that follows it.
class OwnHeaders : public vfs::ProxyFileSystem {
public:
    OwnHeaders(IntrusiveRefCntPtr<vfs::FileSystem> Files, std::string Clangs, std::string Reals,
               std::vector<std::string> Searched)
        : ProxyFileSystem(std::move(Files)), Clangs(std::move(Clangs)), Reals(std::move(Reals)),
          Searched(std::move(Searched)) {}

    ErrorOr<vfs::Status> status(const Twine &Path) override {
        ErrorOr<vfs::Status> Found = ProxyFileSystem::status(resolve(Path.str()));
        return Found ? vfs::Status::copyWithNewName(*Found, Path) : Found;
    }
    bool exists(const Twine &Path) override { return static_cast<bool>(status(Path)); }
    ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &Path) override {
        return ProxyFileSystem::openFileForRead(resolve(Path.str()));
    }

private:
    /// Clang's public headers include these.
    static bool isInternal(StringRef Name) {
        return Name.starts_with("__") || Name.contains('/') || Name.drop_front().ends_with("intrin.h") ||
               Name.ends_with("_types.h") || !Name.ends_with(".h");
    }

    std::string resolve(const std::string &Path) {
        StringRef Name = Path;
        if (!Name.consume_front(Clangs) || !Name.consume_front("/"))
            return Path;
        auto holds = [&](const std::string &Folder) { return ProxyFileSystem::exists(Folder + "/" + Name); };
        // GCC's <float.h> only renames macros, and has those of the _FloatN types.
        const bool IsReals =
            !holds(Clangs) || (Searched.empty()    ? false
                               : Name == "float.h" ? holds(Reals)
                                                   : !isInternal(Name) && none_of(Searched, holds));
        return IsReals ? Reals + "/" + Name.str() : Path;
    }

    const std::string Clangs, Reals;
    const std::vector<std::string> Searched;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> shareHeaders(const RealCompiler &Real, clang::HeaderSearchOptions &Search,
                                                 IntrusiveRefCntPtr<vfs::FileSystem> Files) {
    auto isCompilers = [&](const std::string &Folder) {
        return Files->exists(Folder + "/stddef.h") && Files->exists(Folder + "/iso646.h") &&
               !Files->exists(Folder + "/stdio.h");
    };
    std::string Own;
    for (const std::string &Folder : Real.Folders) {
        const bool IsKnown = any_of(
            Search.UserEntries, [&](const auto &Entry) { return sys::fs::equivalent(Entry.Path, Folder); });
        if (isCompilers(Folder))
            Own = Folder;
        else if (!IsKnown && !StringRef(Folder).ends_with("include-fixed"))
            Search.AddPath(Folder, clang::frontend::ExternCSystem, false, true);
    }
    // Without a list, take the GCC that Clang has found. It names some folders from that one's.
    for (const auto &Entry : Search.UserEntries)
        if (const std::string Folder = StringRef(Entry.Path).split("/../").first.str() + "/include";
            Real.Folders.empty() && Own.empty() && StringRef(Entry.Path).contains("/gcc/") &&
            isCompilers(Folder))
            Own = Folder;
    if (Own.empty())
        return Files;
    return makeIntrusiveRefCnt<OwnHeaders>(std::move(Files), Search.ResourceDir + "/include", Own,
                                           Real.Folders);
}

} // namespace hpf
