// Puts the imports after the main file's text, and keeps the messages of a run back until it counts.
#include "frontend/Linked.h"
#include "link/Summary.h"
#include "source/Groups.h"
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace hpf {

bool isTrueError(const Finding &F) {
    const DiagnosticGroup *Group = findGroup(F.Group);
    return F.Level >= clang::DiagnosticsEngine::Error && (!Group || Group->Kind == DiagnosticGroup::Error);
}

/// Imported text lies in no file, so an editor can neither show nor change it.
static void leaveImports(std::vector<Finding> &Findings, StringRef Source, size_t OwnSize) {
    auto isImported = [&](const TextRange &Where) { return Where.File == Source && Where.Begin > OwnSize; };
    erase_if(Findings, [&](const Finding &F) { return isImported(F.Main.Where) && !isTrueError(F); });
    for (Finding &F : Findings) {
        auto mend = [&](Message &M) {
            M.Where = isImported(M.Where) ? F.Main.Where : M.Where;
            if (any_of(M.Fix, [&](const Edit &E) { return isImported(E.Where); }))
                M.Fix.clear();
        };
        mend(F.Main);
        for_each(F.Notes, mend);
    }
}

static Outcome attempt(Job Work, const FileFacts &Facts, std::string &Said) {
    Said.clear();
    raw_string_ostream Messages(Said);
    Messages.enable_colors(Work.Messages && Work.Messages->colors_enabled());
    Work.Messages = Work.Messages ? &Messages : nullptr;
    Work.Opts.Linked = std::make_shared<FileFacts>(Facts);
    SmallString<256> Source(Work.Invocation->getFrontendOpts().Inputs.front().getFile());
    const auto Own = Work.Files->getBufferForFile(Source);
    if (Facts.Imports.empty() || !Own)
        return run(Work);

    const std::unique_ptr<MemoryBuffer> Text =
        MemoryBuffer::getMemBufferCopy(((*Own)->getBuffer() + Facts.Imports).str(), Source);
    Work.Invocation = std::make_shared<clang::CompilerInvocation>(*Work.Invocation);
    clang::PreprocessorOptions &Reading = Work.Invocation->getPreprocessorOpts();
    Reading.addRemappedFile(Source, Text.get());
    Reading.RetainRemappedFileBuffers = true;
    Reading.addMacroDef("HPF_WARNINGS_OFF=");
    Reading.addMacroDef("HPF_WARNINGS_ON=");
    Outcome Result = run(Work);
    std::ignore = Work.Files->makeAbsolute(Source);
    sys::path::remove_dots(Source);
    leaveImports(Result.Findings, Source, (*Own)->getBufferSize());
    return Result;
}

Outcome runLinked(const Job &Work) {
    if (!Work.Opts.Linked)
        return run(Work);
    FileFacts Facts = *Work.Opts.Linked;
    std::string Said;
    Outcome Result = attempt(Work, Facts, Said);
    if (any_of(Result.Findings, isTrueError) && !Facts.Imports.empty()) {
        Facts.Imports.clear();
        Facts.Imported.clear();
        Result = attempt(Work, Facts, Said);
    }
    if (const auto Error = find_if(Result.Findings, isTrueError);
        Error != Result.Findings.end() && !Facts.Pointers.empty()) {
        Facts.Pointers.clear();
        Facts.Refusal = "line " + std::to_string(Error->Main.Where.From.Line + 1) + ": " + Error->Main.Text;
        Result = attempt(Work, Facts, Said);
    }
    if (Work.Messages)
        *Work.Messages << Said;
    return Result;
}

} // namespace hpf
