// Answers hpfcc's question of what to link.
#include "link/Link.h"
#include "command/record.h"
#include "link/Again.h"
#include "link/Cargo.h"
#include "link/Encoding.h"
#include "link/Join.h"
#include <atomic>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Threading.h>
#include <thread>

using namespace llvm;

namespace hpf {
namespace {

class Link {
public:
    Link(StringRef Request, StringRef Folder, StringRef Prefix) : Folder(Folder), Prefix(Prefix) {
        for (StringRef Word : split(Request, '\0'))
            if (!Word.empty()) {
                Kinds.insert(Word.front());
                Inputs.add(Word.front(), Word.drop_front());
            }
        Inputs.resolve();
    }

    Expected<bool> run();

private:
    std::vector<FileFacts> findFacts();
    Error plan(Object &Owner, const Record &Carried, FileFacts Facts);
    bool translate();

    StringRef Folder, Prefix;
    std::set<char> Kinds;
    LinkInputs Inputs;
    std::vector<std::pair<Object *, const Record *>> Files;
    std::vector<Retranslation> Work;
    unsigned FolderCount = 0;
};

std::vector<FileFacts> Link::findFacts() {
    WholeProgram Whole;
    for (Object &Each : Inputs.Objects)
        for (const Record &Carried : Each.IsLinked ? ArrayRef(Each.Records) : ArrayRef<Record>()) {
            Files.emplace_back(&Each, &Carried);
            Whole.Files.push_back({&Carried.Summary, Each.IsMerged});
        }
    Whole.Foreign = Inputs.foreignSymbols();
    Whole.Prevails = [&](size_t File, const Definition &Function) {
        return !(Kinds.count(HPF_LINK_SHARED) && Function.IsInterposable) &&
               Inputs.prevails(*Files[File].first, Function.Name);
    };
    return join(Whole);
}

Error Link::plan(Object &Owner, const Record &Carried, FileFacts Facts) {
    if (Owner.IsMerged || (Facts.isEmpty() && !Carried.Inputs.HasWithheld))
        return Error::success();
    Facts.Importer = digestOf({Owner.Section, Owner.Name}).substr(0, 12);
    Facts.Given = Carried.Inputs.Given;
    Facts.HadWithheld = Carried.Inputs.HasWithheld;
    const std::string Own = (Folder + "/" + Twine(FolderCount++)).str();
    if (!Owner.IsDraft) {
        Work.push_back({&Owner, std::move(Facts), Own});
        return Error::success();
    }
    Owner.Replacement = Own;
    return writeFile(Own, encode(Facts));
}

bool Link::translate() {
    if (Work.empty())
        return true;
    const Cache Kept(Prefix);
    std::atomic<size_t> Next = 0;
    std::vector<std::thread> Threads(
        std::min<size_t>(Work.size(), hardware_concurrency().compute_thread_count()));
    for (std::thread &Each : Threads)
        Each = std::thread([&] {
            for (size_t Number; (Number = Next++) < Work.size();)
                Work[Number].run(Prefix, Kept);
        });
    for (std::thread &Each : Threads)
        Each.join();
    for (const Retranslation &Each : Work) {
        if (Kinds.count(HPF_LINK_VERBOSE))
            errs() << "hpfcc: " << (Each.IsFresh ? "translated again: " : "found in the cache: ")
                   << Each.Old->Records.front().Inputs.Files.front().Path << "\n";
        if (Each.IsRefused || !Kinds.count(HPF_LINK_SILENT))
            errs() << Each.Messages;
    }
    if (any_of(Work, std::mem_fn(&Retranslation::IsFresh)))
        Kept.prune();
    return none_of(Work, std::mem_fn(&Retranslation::IsRefused));
}

Expected<bool> Link::run() {
    std::vector<FileFacts> Facts = findFacts();
    std::set<std::string> Imported;
    for (auto [File, Own] : zip(Files, Facts)) {
        Imported.insert(Own.Imported.begin(), Own.Imported.end());
        if (Error Problem = plan(*File.first, *File.second, std::move(Own)))
            return Problem;
    }
    if (!translate())
        return false;
    Expected<std::vector<std::string>> Words = Inputs.replacements(Folder);
    if (!Words)
        return Words.takeError();
    // A member stays in the program, with its constructors, even if all calls of it are gone.
    for (const auto &[Owner, Carried] : Files)
        for (const Definition &Function : Carried->Summary.Offers)
            if (Owner->IsMember && Imported.count(Function.Name))
                Words->insert(Words->end(), {"-u", Function.Name});
    std::string Answer;
    for (const std::string &Word : *Words)
        Answer += Word + '\0';
    if (Error Problem = writeFile(Folder + "/answer", Answer))
        return Problem;
    return true;
}

} // namespace

Expected<bool> prepareLink(StringRef Folder, StringRef Prefix) {
    SmallString<256> Real;
    const auto Request = MemoryBuffer::getFile(Folder + "/request");
    if (!Request || sys::fs::real_path(Folder, Real))
        return createStringError("cannot read '" + Folder + "/request'");
    return Link((*Request)->getBuffer(), Real, Prefix).run();
}

} // namespace hpf
