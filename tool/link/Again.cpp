// An entry of the cache holds a translation's messages, a null character, and the object.
#include "link/Again.h"
#include "link/Cargo.h"
#include "link/Encoding.h"
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>
#include <unistd.h>

using namespace llvm;

namespace hpf {

static std::string contentsOf(const Twine &Path) {
    const auto Bytes = MemoryBuffer::getFile(Path);
    return Bytes ? (*Bytes)->getBuffer().str() : "";
}

/// The file of the program that a value of HPF_CC starts with; empty if there is none.
static std::string programOf(StringRef Compiler) {
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Compiler, Saver, Words);
    if (Words.empty() || !*Words.front())
        return "";
    const ErrorOr<std::string> Found = sys::findProgramByName(Words.front());
    return Found && sys::fs::can_execute(*Found) ? *Found : "";
}

static Error compile(const Cargo &Inputs, StringRef Compiler, StringRef Prefix, const std::string &Folder,
                     const std::string &Output) {
    Expected<std::vector<std::string>> Arguments = unpack(Inputs, Folder);
    if (!Arguments)
        return Arguments.takeError();
    std::vector<std::string> Words{Prefix.str() + "/bin/hpfcc", "--again=" + Folder, "-c", "-o", Output};
    append_range(Words, *Arguments);
    std::vector<std::string> Variables{"HPF_CC=" + Compiler.str(), "TMPDIR=" + Folder};
    for (char **Each = environ; *Each; ++Each)
        if (!is_contained({"HPF_CC", "HPF_CC_IS_RUNNING", "TMPDIR", "CPATH", "C_INCLUDE_PATH"},
                          StringRef(*Each).split('=').first))
            Variables.emplace_back(*Each);
    const std::string Messages = Folder + "/messages";
    std::string Problem;
    const int Status =
        sys::ExecuteAndWait(Words.front(), to_vector_of<StringRef>(Words),
                            ArrayRef<StringRef>(to_vector_of<StringRef>(Variables)),
                            {StringRef(), StringRef(Messages), StringRef(Messages)}, 0, 0, &Problem);
    return Status == 0 ? Error::success()
                       : createStringError(Problem.empty() ? "its compilation failed" : Problem);
}

void Retranslation::run(StringRef Prefix, const Cache &Kept) {
    const Cargo &Inputs = Old->Records.front().Inputs;
    // On another machine, the link's own compiler stands in.
    const char *Linking = getenv("HPF_CC");
    const std::string Compiler =
        programOf(Inputs.Compiler).empty() ? (Linking ? Linking : "cc") : Inputs.Compiler;
    const std::string Encoded = encode(Facts), Output = Folder + "/new/" + Old->Name;
    const std::string Key =
        digestOf({Old->Bytes.getBuffer(), Encoded, Compiler, stampOf(programOf(Compiler))});
    // Notes for coverage and profiles lie in further files.
    const bool MayKeep = !is_contained(Inputs.Flags, "-dumpdir");

    std::optional<std::string> Entry = MayKeep ? Kept.find(Key) : std::nullopt;
    IsFresh = !Entry;
    Error Problem = errorCodeToError(sys::fs::create_directories(Folder + "/new"));
    if (!Problem && Entry)
        Problem = writeFile(Output, StringRef(*Entry).split('\0').second);
    if (!Problem && !Entry)
        Problem = writeFile(Folder + FactsFile, Encoded);
    if (!Problem && !Entry)
        Problem = compile(Inputs, Compiler, Prefix, Folder, Output);
    Messages = Entry ? StringRef(*Entry).split('\0').first.str()
                     : withFirstNames(contentsOf(Folder + "/messages"), Folder);
    IsRefused = sys::fs::exists(Folder + RefusalFile);
    if (Problem) {
        const std::string Why = toString(std::move(Problem));
        if (!IsRefused)
            Messages = "hpfcc: warning: '" + Old->Name + "' is linked as it was compiled, since '" +
                       Inputs.Files.front().Path + "' cannot be translated again: " + Why + "\n" + Messages;
        return;
    }
    const std::string Bytes = contentsOf(Output);
    if (IsFresh && MayKeep && !StringRef(Messages).contains('\0'))
        Kept.keep(Key, Messages + '\0' + Bytes);
    // A tool such as objcopy may have changed the object since.
    const std::optional<Symbols> New = symbolsOf(MemoryBufferRef(Bytes, Output));
    if (!New || New->definesLike(Old->Names))
        Old->Replacement = Output;
    else
        Messages = "hpfcc: warning: '" + Old->Name +
                   "' is linked as it is, since its symbols have been changed after its compilation\n";
}

} // namespace hpf
