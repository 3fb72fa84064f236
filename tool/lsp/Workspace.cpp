// The open files, and how each is compiled.
#include "lsp/Workspace.h"
#include "frontend/Compilation.h"
#include "source/Groups.h"
#include <clang/Tooling/CompilationDatabase.h>
#include <llvm/Support/Path.h>

using namespace llvm;
using clang::tooling::CompilationDatabase;

namespace hpf {

size_t Document::offsetOf(Position Place) const {
    size_t At = 0;
    for (unsigned Line = 0; Line < Place.Line && At < Text.size(); ++Line) {
        At = std::min(Text.find_first_of("\r\n", At), Text.size());
        At += Text.compare(At, 2, "\r\n") == 0 ? 2 : At < Text.size() ? 1 : 0;
    }
    for (unsigned Column = 0; At < Text.size() && Text[At] != '\n' && Text[At] != '\r'; ++At) {
        Column += columnsOfByte(Text[At]);
        if (Column > Place.Column)
            break;
    }
    return At;
}

/// As clangd does, it looks in each folder above the file, and in that folder's `build`.
static Expected<Compilation> compilationOf(StringRef Path, StringRef BuildFolder) {
    std::vector<std::string> Folders;
    for (StringRef Folder = Path; BuildFolder.empty() && !(Folder = sys::path::parent_path(Folder)).empty();)
        Folders.insert(Folders.end(), {Folder.str(), Folder.str() + "/build"});
    if (!BuildFolder.empty())
        Folders.push_back(BuildFolder.str());
    for (const std::string &Folder : Folders) {
        std::string Problem;
        if (auto Database = CompilationDatabase::loadFromDirectory(Folder, Problem)) {
            if (std::optional<Compilation> Command = findCompilation(*Database, Path))
                return *Command;
        } else if (!BuildFolder.empty()) {
            return createStringError("cannot read '" + Folder + "/compile_commands.json'");
        }
    }
    return Compilation{Path.str(), "", {}};
}

Expected<Job> Workspace::jobFor(const Document &File) const {
    Expected<Compilation> Command = compilationOf(File.Path, BuildFolder);
    if (!Command)
        return Command.takeError();
    append_range(Command->Flags, Flags);
    Options Defaults;
    Defaults.Model = {true, true};
    Defaults.WarningIsOn[AllSuggestions.str()] = true;
    Expected<Job> Work = prepare(std::move(*Command), Defaults, Prefix);
    if (!Work)
        return Work;
    auto Unsaved = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    auto Both = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(Work->Files);
    Both->pushOverlay(Unsaved);
    for (const auto &[Uri, Open] : Documents)
        Unsaved->addFile(Open.Path, 0,
                         MemoryBuffer::getMemBufferCopy(Uri == File.Uri ? File.Text : Open.Text));
    Work->Files = Both;
    return Work;
}

bool fromJSON(const json::Value &Value, Position &Place, json::Path Path) {
    json::ObjectMapper Fields(Value, Path);
    uint64_t Line = 0, Column = 0;
    bool IsValid = Fields && Fields.map("line", Line) && Fields.map("character", Column);
    Place = {static_cast<unsigned>(std::min<uint64_t>(Line, INT_MAX)),
             static_cast<unsigned>(std::min<uint64_t>(Column, INT_MAX))};
    return IsValid;
}

json::Value toJSON(const Position &Place) {
    return json::Object{{"line", Place.Line}, {"character", Place.Column}};
}

json::Value toJSON(const TextRange &Where) { return json::Object{{"start", Where.From}, {"end", Where.To}}; }

} // namespace hpf
