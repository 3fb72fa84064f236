// Summarizes each source, or finds its summary in the cache, and joins them.
#include "frontend/Project.h"
#include "link/Cache.h"
#include "link/Encoding.h"
#include "link/Join.h"
#include <clang/Tooling/CompilationDatabase.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

using namespace llvm;
using clang::tooling::CompilationDatabase;

namespace hpf {

std::unique_ptr<CompilationDatabase> databaseAbove(StringRef Source, StringRef Start) {
    for (StringRef Folder = Start; !(Folder = sys::path::parent_path(Folder)).empty();)
        for (const std::string &Place : {Folder.str(), Folder.str() + "/build"})
            if (std::string Problem; auto Database = CompilationDatabase::loadFromDirectory(Place, Problem))
                if (findCompilation(*Database, Source))
                    return Database;
    return nullptr;
}

void overlay(Job &Work, IntrusiveRefCntPtr<vfs::FileSystem> Unsaved) {
    auto Both = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(Work.Files);
    Both->pushOverlay(std::move(Unsaved));
    Work.Files = Both;
}

static std::string absolutePath(StringRef Path, StringRef Folder) {
    SmallString<256> Whole(sys::path::is_absolute(Path) ? "" : Folder);
    sys::path::append(Whole, Path);
    std::ignore = sys::fs::make_absolute(Whole);
    sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
    return Whole.str().str();
}

void Project::add(const CompilationDatabase &Database, ArrayRef<std::string> Flags) {
    std::set<std::string> Known;
    for (const Compilation &Each : Sources)
        Known.insert(absolutePath(Each.Source, Each.Folder));
    std::vector<std::string> Files = Database.getAllFiles();
    sort(Files);
    for (const std::string &File : Files) {
        if (!StringRef(File).ends_with(".c") || !Known.insert(absolutePath(File, "")).second)
            continue;
        if (std::optional<Compilation> Command = findCompilation(Database, File)) {
            append_range(Command->Flags, Flags);
            Sources.push_back(std::move(*Command));
        }
    }
}

/// A record holds the text of the files that it was made from.
static bool isCurrent(const Record &Old, const Compilation &Command, vfs::FileSystem *Unsaved) {
    return all_of(Old.Inputs.Files, [&](const Cargo::File &File) {
        const std::string Path = absolutePath(File.Path, Command.Folder);
        const auto Text =
            Unsaved && Unsaved->exists(Path) ? Unsaved->getBufferForFile(Path) : MemoryBuffer::getFile(Path);
        return File.SameAs || (Text && (*Text)->getBuffer() == File.Text);
    });
}

static std::optional<Record> recordOf(const Project &All, const Compilation &Command, const Cache &Kept,
                                      bool MayRead) {
    const char *Mode = getenv("HPF_MODE");
    const std::string Key =
        digestOf({absolutePath(Command.Source, Command.Folder), absolutePath(".", Command.Folder),
                  llvm::join(Command.Flags, "\n"), All.Defaults.Model.name(), Mode ? Mode : ""});
    std::vector<Record> Old = decodeRecords(Kept.find(Key).value_or(""));
    if (!Old.empty() && isCurrent(Old.front(), Command, All.Unsaved.get()))
        return std::move(Old.front());
    if (!MayRead)
        return std::nullopt;
    Expected<Job> Work = prepare(Command, All.Defaults, All.Prefix);
    if (!Work) {
        consumeError(Work.takeError());
        return std::nullopt;
    }
    if (All.Unsaved)
        overlay(*Work, All.Unsaved);
    if (!Work->Opts.IsWholeProgram)
        return std::nullopt;
    Record New;
    Work->Carried = &New;
    Work->OnlySummarizes = true;
    Work->Opts.WarningIsOn = {{"hpf", false}};
    run(*Work);
    if (New.Inputs.Files.empty())
        return std::nullopt;
    Kept.keep(Key, encode(New));
    return New;
}

std::vector<std::shared_ptr<const FileFacts>> Project::facts() const {
    std::vector<std::shared_ptr<const FileFacts>> Result(Sources.size());
    if (Sources.size() < 2)
        return Result;
    const auto Deadline = std::chrono::steady_clock::now() + Patience;
    const Cache Kept(Prefix);
    std::vector<FileSummary> Summaries;
    for (const Compilation &Command : Sources) {
        const bool MayRead = std::chrono::steady_clock::now() < Deadline;
        Summaries.push_back(recordOf(*this, Command, Kept, MayRead).value_or(Record()).Summary);
    }
    Kept.prune();
    WholeProgram Whole;
    std::map<std::string, unsigned> Definitions;
    for (const FileSummary &Each : Summaries) {
        Whole.Files.push_back({&Each});
        for (const std::string &Name : Each.Defines)
            ++Definitions[Name];
    }
    // A build may make several programs, and shared libraries.
    Whole.Prevails = [&](size_t File, const Definition &Function) {
        const bool MayBeShared =
            any_of(Sources[File].Flags, [](StringRef Flag) { return Flag.equals_insensitive("-fpic"); });
        return Definitions[Function.Name] == 1 && !(MayBeShared && Function.IsInterposable);
    };
    std::vector<FileFacts> Joined = join(Whole);
    for (auto [Number, Facts] : enumerate(Joined)) {
        Facts.Importer =
            digestOf({absolutePath(Sources[Number].Source, Sources[Number].Folder)}).substr(0, 12);
        if (!Facts.isEmpty())
            Result[Number] = std::make_shared<FileFacts>(std::move(Facts));
    }
    return Result;
}

} // namespace hpf
