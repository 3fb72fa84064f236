// Runs the stages from inside clang-tidy.
#include "tidy/SharedRun.h"
#include "frontend/Compilation.h"
#include "frontend/Linked.h"
#include "frontend/Project.h"
#include "frontend/Switches.h"
#include "source/OwnOpenMP.h"
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Tooling/CompilationDatabase.h>
#include <dlfcn.h>

using namespace clang;

namespace hpf {

static std::string ownPrefix() {
    Dl_info Self{};
    return dladdr(reinterpret_cast<void *>(&ownPrefix), &Self) ? prefixOf(Self.dli_fname) : "";
}

llvm::Error SharedRun::join(StringRef Group, StringRef Mode) {
    bool IsFirst = Opts.WarningIsOn.empty();
    Opts.WarningIsOn[Group.str()] = true;
    return IsFirst ? setMode(Mode, Opts.Model) : llvm::Error::success();
}

void SharedRun::attach(Preprocessor &Host) {
    if (std::exchange(PP, &Host))
        return;
    PP->AddPragmaHandler(new EmptyPragmaHandler("hpf"));
    for (const std::string &Folder : headerFolders(ownPrefix()))
        if (OptionalDirectoryEntryRef Entry = PP->getFileManager().getOptionalDirectoryRef(Folder))
            PP->getHeaderSearchInfo().AddSystemSearchPath({*Entry, SrcMgr::C_System, /*isFramework=*/false});
}

static std::shared_ptr<CompilerInvocation> invocationOf(const Preprocessor &PP) {
    auto Invocation = std::make_shared<CompilerInvocation>();
    Invocation->getLangOpts() = PP.getLangOpts();
    Invocation->getTargetOpts() = PP.getTargetInfo().getTargetOpts();
    Invocation->getHeaderSearchOpts() = PP.getHeaderSearchInfo().getHeaderSearchOpts();
    Invocation->getPreprocessorOpts() = PP.getPreprocessorOpts();
    Invocation->getFileSystemOpts() = PP.getFileManager().getFileSystemOpts();
    Invocation->getPreprocessorOpts().SetUpStaticAnalyzer = false;
    // The program's own OpenMP is the real compiler's business.
    if (Invocation->getLangOpts().OpenMP && !Invocation->getLangOpts().OpenMPSimd)
        Invocation->getPreprocessorOpts().addMacroDef(OpenMPMacro);
    Invocation->getLangOpts().OpenMP = 0;
    Invocation->getLangOpts().OpenMPSimd = false;
    const SourceManager &SM = PP.getSourceManager();
    Invocation->getFrontendOpts().Inputs = {
        {SM.getFileEntryRefForID(SM.getMainFileID())->getName(), InputKind(Language::C)}};
    return Invocation;
}

/// clang-tidy does not say which database it has read. It runs a file's command in that command's folder, so
/// the database is looked for from there, and then from the file.
static std::shared_ptr<const FileFacts> factsFor(const Job &Work) {
    SmallString<256> Source(Work.Invocation->getFrontendOpts().Inputs.front().getFile());
    const llvm::ErrorOr<std::string> Folder = Work.Files->getCurrentWorkingDirectory();
    if (!Folder || Work.Files->makeAbsolute(Source))
        return nullptr;
    std::unique_ptr<tooling::CompilationDatabase> Database = databaseAbove(Source, *Folder + "/.");
    Database = Database ? std::move(Database) : databaseAbove(Source, Source);
    if (!Database)
        return nullptr;
    const std::string Mode = std::string("-mode=") + Work.Opts.Model.name();
    Project Whole{{*findCompilation(*Database, Source)}, Options(), ownPrefix()};
    Whole.Sources.front().Flags.push_back(Mode);
    Whole.add(*Database, Mode);
    return Whole.facts().front();
}

const std::vector<Finding> &SharedRun::findings() {
    if (Findings)
        return *Findings;
    Job Work{Opts, invocationOf(*PP), PP->getFileManager().getVirtualFileSystemPtr(), nullptr, nullptr};
    adaptInvocation(*Work.Invocation, ownPrefix());
    Work.Opts.Linked = factsFor(Work);
    Findings = runLinked(Work).Findings;
    // clang-tidy reports errors in the C itself, unless only the rewriter meets them, as under `#ifdef
    // __HPF__`.
    for (Finding &F : *Findings)
        if (F.Group.empty() && !PP->getDiagnostics().hasErrorOccurred())
            F.Group = "hpf-unsupported";
    return *Findings;
}

CharSourceRange SharedRun::rangeOf(const TextRange &Where) const {
    SourceManager &SM = PP->getSourceManager();
    OptionalFileEntryRef Entry =
        Where.File.empty() ? std::nullopt : PP->getFileManager().getOptionalFileRef(Where.File);
    FileID File = Entry ? SM.getOrCreateFileID(*Entry, SrcMgr::C_User) : SM.getMainFileID();
    return CharSourceRange::getCharRange(SM.getComposedLoc(File, Entry ? Where.Begin : 0),
                                         SM.getComposedLoc(File, Entry ? Where.End : 0));
}

} // namespace hpf
