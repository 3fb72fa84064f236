// hpf-c-rewrite: prints C with '#pragma hpf' directives as C for one execution model, or checks it.
#include "frontend/Linked.h"
#include "frontend/Project.h"
#include "link/Link.h"
#include "rewrite/Arguments.h"
#include "rewrite/ForDriver.h"
#include "rewrite/Results.h"
#include "source/Groups.h"
#include <clang/Tooling/CompilationDatabase.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;
using namespace hpf;

/// Adds the sources to work on, and after them the program's other files. Returns the number of the former.
static Expected<size_t> findSources(const Arguments &Args, Project &Whole) {
    std::vector<std::string> Sources = Args.Sources;
    std::unique_ptr<clang::tooling::CompilationDatabase> Database;
    if (std::string Problem; !Args.BuildFolder.empty()) {
        Database = clang::tooling::CompilationDatabase::loadFromDirectory(Args.BuildFolder, Problem);
        if (!Database)
            return createStringError("cannot read '" + Args.BuildFolder + "/compile_commands.json'");
    }
    if (Sources.empty()) {
        copy_if(Database->getAllFiles(), std::back_inserter(Sources),
                [](StringRef File) { return File.ends_with(".c"); });
        sort(Sources);
    }
    if (Sources.empty())
        return createStringError("the compilation database names no C file");

    const size_t Count = Sources.size();
    append_range(Sources, Args.Others);
    for (const std::string &Source : Sources) {
        if (std::error_code Problem = sys::fs::access(Source, sys::fs::AccessMode::Exist))
            return createStringError("cannot read '" + Source + "': " + Problem.message());
        for (const std::string &Output : {Args.OutputFile, Args.FixesFile, Args.SarifFile})
            if (sys::fs::equivalent(Source, Output))
                return createStringError("the output would overwrite the source '" + Source + "'");
        std::optional<Compilation> Command =
            Database ? findCompilation(*Database, Source) : Compilation{Source, "", {}};
        if (!Command)
            return createStringError("the compilation database has no command for '" + Source + "'");
        append_range(Command->Flags, Args.Flags);
        Whole.Sources.push_back(std::move(*Command));
    }
    if (Database)
        Whole.add(*Database, Args.Flags);
    return Count;
}

static Error write(StringRef File, StringRef Text) {
    Error Problem = writeToOutput(File, [&](raw_ostream &Out) {
        Out << Text;
        return Error::success();
    });
    outs().flush();
    if (!Problem && outs().has_error())
        Problem = errorCodeToError(outs().error());
    outs().clear_error();
    if (Problem)
        return createStringError("cannot write the output: " + toString(std::move(Problem)));
    return Error::success();
}

/// One error can hide the next, so fixing takes several rounds.
static Error fix(const Job &Work, bool Guesses) {
    constexpr int MostRounds = 8;
    for (int Round = 0; Round < MostRounds; ++Round) {
        Expected<unsigned> Count = applyFixes(runLinked(Work).Findings, Guesses, errs());
        if (!Count || *Count == 0)
            return Count.takeError();
    }
    return Error::success();
}

/// Returns whether no file has an error.
static Expected<bool> process(const Arguments &Args, StringRef Prefix) {
    Project Whole{{}, Options(), Prefix.str()};
    Expected<size_t> Count = findSources(Args, Whole);
    if (!Count)
        return Count.takeError();
    const std::vector<std::shared_ptr<const FileFacts>> Facts = Whole.facts();
    std::vector<Finding> Findings;
    bool Passed = true;
    for (size_t Number = 0; Number < *Count; ++Number) {
        Expected<Job> Work = prepare(Whole.Sources[Number], Options(), Prefix);
        if (!Work)
            return Work.takeError();
        Work->Opts.Linked = Facts[Number];
        if (Error Problem = Args.Fix ? fix(*Work, Args.FixNotes) : Error::success())
            return Problem;
        Work->Messages = &errs();
        Expected<Outcome> Ran = runAsAsked(*Work, Args);
        if (!Ran)
            return Ran.takeError();
        const Outcome &Result = *Ran;
        append_range(Findings, Result.Findings);
        Passed &= Result.Text.has_value();
        if (Result.Text && !Args.CheckOnly)
            if (Error Problem = write(Args.OutputFile.empty() ? "-" : Args.OutputFile, *Result.Text))
                return Problem;
    }
    if (!Args.FixesFile.empty())
        if (Error Problem = write(Args.FixesFile, exportFixes(Findings, Whole.Sources.front().Source)))
            return Problem;
    if (!Args.SarifFile.empty())
        if (Error Problem = write(Args.SarifFile, exportSarif(Findings)))
            return Problem;
    return Passed;
}

static int fail(Error Problem) {
    errs() << "hpf-c-rewrite: error: " << toString(std::move(Problem)) << "\n";
    return 1;
}

int main(int Count, const char **Words) {
    Expected<Arguments> Args = parseArguments(ArrayRef(Words, Count).drop_front());
    if (!Args)
        return fail(Args.takeError());
    if (Args->Help || Args->Version) {
        outs() << (Args->Help ? Usage : "hpf-c-rewrite " HPF_VERSION "\n");
        return 0;
    }
    if (Args->ListGroups) {
        const char *const Kinds[] = {"error", "warning", "suggestion"};
        for (const DiagnosticGroup &Group : allGroups())
            outs() << formatv("{0,-25} {1,-11} {2}\n", Group.Name, Kinds[Group.Kind], Group.Summary);
        return 0;
    }
    std::string Self = sys::fs::getMainExecutable(Words[0], reinterpret_cast<void *>(&fail));
    Expected<bool> Passed = Args->LinkFolder.empty() ? process(*Args, prefixOf(Self))
                                                     : prepareLink(Args->LinkFolder, prefixOf(Self));
    if (!Passed)
        return fail(Passed.takeError());
    return *Passed ? 0 : 1;
}
