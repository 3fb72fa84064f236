// A first translation leaves a record; a second one takes facts.
#include "rewrite/ForDriver.h"
#include "frontend/Linked.h"
#include "link/Again.h"
#include "link/Cargo.h"
#include "link/Encoding.h"
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace hpf {

/// The file holds the source's name, the real compiler and the flags, each ended by a null character. The
/// record takes their place.
static Expected<Outcome> runAndCarry(Job &Work, const std::string &Path, bool IsDraft) {
    const auto File = MemoryBuffer::getFile(Path);
    SmallVector<StringRef> Words;
    if (File)
        (*File)->getBuffer().split(Words, '\0');
    if (Words.size() < 3)
        return createStringError("cannot read '" + Path + "'");
    Record Carried;
    Carried.Inputs.Files = {{Words[0].str(), ""}};
    Carried.Inputs.Compiler = Words[1];
    Work.Flags = Carried.Inputs.Flags = {Words.begin() + 2, Words.end() - 1};
    Work.Carried = &Carried;
    Work.Opts.Withholds = IsDraft ? Withholding::All : Withholding::Provisional;
    Outcome Result = run(Work);
    if (Error Problem = Result.Text ? writeFile(Path, encode(Carried)) : Error::success())
        return Problem;
    return Result;
}

Expected<Outcome> runAsAsked(Job Work, const Arguments &Args) {
    if (!Args.CarryFile.empty() || !Args.DraftFile.empty())
        return runAndCarry(Work, Args.CarryFile + Args.DraftFile, !Args.DraftFile.empty());
    const std::string &Again = Args.AgainFolder,
                      Path = Again.empty() ? Args.FactsFile : Again + FactsFile.str();
    if (Path.empty())
        return runLinked(Work);
    const auto File = MemoryBuffer::getFile(Path);
    const std::optional<FileFacts> Facts = File ? decodeFacts((*File)->getBuffer()) : std::nullopt;
    if (!Facts)
        return createStringError("cannot read '" + Path + "'");
    Work.Opts.Linked = std::make_shared<FileFacts>(*Facts);
    // A plain -Werror does not refuse a file that was free of warnings by itself.
    if (!Facts->HadWithheld)
        Work.Opts.WarningIsError.erase("hpf");
    Work.ConfinedTo = Again;
    Outcome Result = runLinked(Work);
    if (Again.empty())
        return Result;
    if (Result.Text)
        Result.Text = withFirstNames(*Result.Text, Again);
    else if (none_of(Result.Findings, isTrueError))
        if (Error Problem = writeFile(Again + RefusalFile, ""))
            return Problem;
    return Result;
}

} // namespace hpf
