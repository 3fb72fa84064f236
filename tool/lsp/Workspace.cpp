// The open files, and how each is compiled.
#include "lsp/Workspace.h"
#include "frontend/Project.h"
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

/// Null if there is none.
static Expected<std::unique_ptr<CompilationDatabase>> databaseFor(StringRef Path, StringRef BuildFolder) {
    if (BuildFolder.empty())
        return databaseAbove(Path, Path);
    std::string Problem;
    if (auto Database = CompilationDatabase::loadFromDirectory(BuildFolder, Problem))
        return Database;
    return createStringError("cannot read '" + BuildFolder + "/compile_commands.json'");
}

Expected<Job> Workspace::jobFor(const Document &File, bool WithFacts) const {
    Expected<std::unique_ptr<CompilationDatabase>> Database = databaseFor(File.Path, BuildFolder);
    if (!Database)
        return Database.takeError();
    Compilation Command = (*Database ? findCompilation(**Database, File.Path) : std::nullopt)
                              .value_or(Compilation{File.Path, "", {}});
    append_range(Command.Flags, Flags);
    auto Unsaved = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    for (const auto &[Uri, Open] : Documents)
        Unsaved->addFile(Open.Path, 0,
                         MemoryBuffer::getMemBufferCopy(Uri == File.Uri ? File.Text : Open.Text));
    Project Whole{{Command}, Options(), Prefix, Unsaved, std::chrono::seconds(5)};
    Whole.Defaults.Model = {true, true};
    Expected<Job> Work = prepare(std::move(Command), Whole.Defaults, Prefix);
    if (!Work)
        return Work;
    Work->Opts.WarningIsOn.try_emplace(AllSuggestions.str(), true);
    if (*Database && WithFacts && StringRef(File.Path).ends_with(".c")) {
        Whole.add(**Database, Flags);
        Work->Opts.Linked = Whole.facts().front();
    }
    overlay(*Work, Unsaved);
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
