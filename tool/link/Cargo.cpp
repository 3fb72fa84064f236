// Absolute paths move below one folder and relative ones below another, so every `#include` finds what it
// found.
#include "link/Cargo.h"
#include "command/record.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace hpf {

Error writeFile(const Twine &Path, StringRef Bytes) {
    std::error_code Problem;
    raw_fd_ostream Out(Path.str(), Problem);
    if (!Problem) {
        Out << Bytes;
        Out.close();
        Problem = Out.error();
        Out.clear_error();
    }
    return Problem ? createStringError("cannot write '" + Path + "': " + Problem.message())
                   : Error::success();
}

/// Lets `Change` replace each path at which headers are looked for.
static void changePaths(std::vector<std::string> &Flags,
                        function_ref<std::string(StringRef Option, StringRef Path)> Change) {
    for (size_t K = 0; K < Flags.size(); ++K)
        for (StringRef Option : {"-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros",
                                 "--include=", "-Wp,-include,", "-Wp,-I"}) {
            if (!StringRef(Flags[K]).starts_with(Option) || StringRef(Flags[K]).starts_with("-include-"))
                continue;
            const bool IsJoined = Flags[K] != Option;
            K += IsJoined ? 0 : 1;
            if (!IsJoined && K + 1 < Flags.size() && (Flags[K] == "-Xclang" || Flags[K] == "-Xpreprocessor"))
                ++K;
            if (K < Flags.size())
                Flags[K] = IsJoined ? Option.str() + Change(Option, Flags[K].substr(Option.size()))
                                    : Change(Option, Flags[K]);
            break;
        }
}

/// As in the compilers, the last option that fits counts.
static std::string mapped(StringRef Path, ArrayRef<std::string> Flags, ArrayRef<StringRef> Options) {
    for (StringRef Flag : reverse(Flags))
        for (StringRef Option : Options)
            if (const auto [Old, New] = Flag.substr(Option.size()).split('=');
                Flag.starts_with(Option) && Path.starts_with(Old))
                return (New + Path.drop_front(Old.size())).str();
    return Path.str();
}

static void addEnvironment(std::vector<std::string> &Flags) {
    for (const auto &[Variable, Option] : {std::pair("CPATH", "-I"), std::pair("C_INCLUDE_PATH", "-isystem")})
        if (const char *Folders = getenv(Variable); Folders && *Folders)
            for (StringRef Folder : split(Folders, ':'))
                Flags.insert(Flags.end(), {Option, Folder.empty() ? "." : Folder.str()});
}

void pack(ArrayRef<OpenedFile> Inputs, StringRef Predefines, bool HasProcesses, Cargo &To) {
    constexpr StringRef FileMap = "-ffile-prefix-map=";
    const std::vector<std::string> Given = To.Flags;
    auto rename = [&](StringRef Path) {
        const std::string New = mapped(Path, Given, FileMap);
        return New.empty() ? "." : New;
    };
    erase_if(To.Flags, [&](StringRef Flag) { return Flag.starts_with(FileMap); });
    addEnvironment(To.Flags);
    changePaths(To.Flags, [&](StringRef, StringRef Path) { return rename(Path); });

    bool HasDebugInformation = HasProcesses;
    for (StringRef Flag : Given)
        HasDebugInformation = Flag.starts_with("-g") ? Flag != "-g0" : HasDebugInformation;
    if (SmallString<256> Here; HasDebugInformation && !sys::fs::current_path(Here))
        To.DebugFolder = mapped(Here, Given, {FileMap, "-fdebug-prefix-map="});

    std::map<StringRef, unsigned> Numbers;
    To.Surroundings = xxh3_64bits(Predefines);
    for (const OpenedFile &Each : Inputs) {
        const std::string Path = rename(Each.Path);
        if (Each.IsSystems && Path == Each.Path && sys::path::is_absolute(Path)) {
            To.Surroundings = 31 * To.Surroundings + xxh3_64bits(Each.Text);
            continue;
        }
        const auto [First, IsNew] = Numbers.try_emplace(Each.Identity, To.Files.size() + 1);
        To.Files.push_back({Path, IsNew ? Each.Text.str() : "", IsNew ? 0 : First->second});
    }
}

/// Where a path lies below the folder; empty if it leads out of there.
static std::string placeOf(StringRef Path, StringRef Folder) {
    const bool IsAbsolute = sys::path::is_absolute(Path);
    SmallString<256> Below(IsAbsolute ? "" : StringRef(HPF_AGAIN_HERE).drop_front());
    sys::path::append(Below, Path);
    sys::path::remove_dots(Below, /*remove_dot_dot=*/true);
    if (!IsAbsolute && !Below.starts_with("here/"))
        return "";
    return (Folder + (IsAbsolute ? HPF_AGAIN_ROOT : "/") + Below).str();
}

/// Leads an `#include` of an absolute path to the file that is carried.
static std::string redirected(StringRef Text, const Cargo &Inputs, StringRef Root) {
    static const Regex Line("^[ \t]*#[ \t]*include[ \t]*[\"<](/[^\">\n]*)[\">]", Regex::Newline);
    std::string Result;
    for (SmallVector<StringRef, 2> Match;
         (Text.contains("\"/") || Text.contains("</")) && Line.match(Text, &Match);) {
        const size_t Start = Match[1].data() - Text.data();
        Result += Text.take_front(Start);
        if (any_of(Inputs.Files, [&](const Cargo::File &Each) { return Each.Path == Match[1]; }))
            Result += Root;
        Text = Text.drop_front(Start);
    }
    return Result + Text.str();
}

static Error layOut(const Cargo &Inputs, StringRef Folder) {
    if (std::error_code Problem = sys::fs::create_directories(Folder + HPF_AGAIN_HERE))
        return errorCodeToError(Problem);
    for (const Cargo::File &Each : Inputs.Files) {
        const std::string Place = placeOf(Each.Path, Folder);
        if (Place.empty())
            return createStringError("'" + Each.Path + "' lies too far above the folder of its compilation");
        // A path such as "a/../b.h" needs every folder that it names.
        for (StringRef Above = Each.Path; !(Above = sys::path::parent_path(Above)).empty();)
            std::ignore = sys::fs::create_directories(placeOf(Above, Folder));
        const Cargo::File &First = Each.SameAs ? Inputs.Files[Each.SameAs - 1] : Each;
        const std::string Text = redirected(First.Text, Inputs, Folder.str() + HPF_AGAIN_ROOT);
        if (const auto There = MemoryBuffer::getFile(Place)) {
            if ((*There)->getBuffer() != Text)
                return createStringError("'" + Each.Path + "' is reached through a symbolic link");
            continue;
        }
        if (Each.SameAs && !sys::fs::create_hard_link(placeOf(First.Path, Folder), Place))
            continue;
        if (Error Problem = writeFile(Place, Text))
            return Problem;
    }
    return Error::success();
}

Expected<std::vector<std::string>> unpack(const Cargo &Inputs, StringRef Folder) {
    if (Error Problem = layOut(Inputs, Folder))
        return Problem;
    const std::string Root = Folder.str() + HPF_AGAIN_ROOT;
    auto moved = [&](StringRef Path) { return (sys::path::is_absolute(Path) ? Root : "") + Path.str(); };
    std::vector<std::string> Words = Inputs.Flags, Later;
    changePaths(Words, [&](StringRef Option, StringRef Path) {
        const bool IsSystems = Option == "-isystem" || Option == "-idirafter";
        if (!sys::path::is_absolute(Path) || !sys::fs::exists(moved(Path)))
            return Path.str();
        // The folder may also hold system headers, which are not carried.
        if (sys::fs::is_directory(Path))
            Later.insert(Later.end(), {IsSystems ? Option.str() : "-idirafter", Path.str()});
        return moved(Path);
    });
    append_range(Words, Later);
    Words.push_back("-ffile-prefix-map=" + Root + "=");
    Words.push_back("-fdebug-prefix-map=" + Folder.str() + HPF_AGAIN_HERE "=" + Inputs.DebugFolder);
    const std::string Source = moved(Inputs.Files.front().Path);
    Words.insert(Words.end(), {"-x", "c", StringRef(Source).starts_with("-") ? "./" + Source : Source});
    return Words;
}

std::string withFirstNames(StringRef Text, StringRef Folder) {
    const std::string Root = Folder.str() + HPF_AGAIN_ROOT;
    std::string Result;
    for (size_t At; (At = Text.find(Root)) != StringRef::npos; Text = Text.drop_front(At + Root.size())) {
        const StringRef Before = Text.take_front(At);
        const bool IsIncluded = !Before.empty() && Before.drop_back().rtrim(" \t").ends_with("include");
        Result += IsIncluded ? Text.take_front(At + Root.size()) : Before;
    }
    return Result + Text.str();
}

} // namespace hpf
