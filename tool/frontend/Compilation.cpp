// From a compiler's command line to a job.
#include "frontend/Compilation.h"
#include "frontend/RealCompiler.h"
#include "frontend/Switches.h"
#include "frontend/Versions.h"
#include "source/OwnOpenMP.h"
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Tooling/CompilationDatabase.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Path.h>

using namespace llvm;
using namespace clang;

namespace hpf {

std::string prefixOf(StringRef File) {
    SmallString<256> Real;
    if (sys::fs::real_path(File, Real))
        Real = File;
    return sys::path::parent_path(sys::path::parent_path(Real)).str();
}

std::vector<std::string> headerFolders(StringRef Prefix) {
    std::vector<std::string> Folders{Prefix.str() + "/include"};
    for (StringRef Folder : split(HPF_MPI_INCLUDES, ':'))
        if (!Folder.empty())
            Folders.push_back(Folder.str());
    return Folders;
}

std::optional<Compilation> findCompilation(const tooling::CompilationDatabase &Database, StringRef Source) {
    SmallString<256> Path(Source);
    if (sys::fs::make_absolute(Path))
        return std::nullopt;
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    std::vector<tooling::CompileCommand> Commands = Database.getCompileCommands(Path);
    if (Commands.empty())
        return std::nullopt;
    // What follows `--` are inputs, and flags that we add must not become such.
    const std::vector<std::string> &Words = Commands.front().CommandLine;
    return Compilation{Path.str().str(), Commands.front().Directory, {Words.begin(), find(Words, "--")}};
}

/// Those of a real compiler's flags that Clang knows and that bear on parsing.
static std::vector<std::string> parsingFlags(const std::vector<std::string> &Flags) {
    using namespace flags;
    std::vector<const char *> Words;
    transform(Flags, std::back_inserter(Words), [](const std::string &Flag) { return Flag.c_str(); });
    unsigned MissingAt = 0, MissingCount = 0;
    opt::InputArgList Parsed =
        hpf::getDriverOptTable().ParseArgs(Words, MissingAt, MissingCount, opt::Visibility(ClangOption));

    // The program's own OpenMP is the real compiler's business; we only need to know whether it is on.
    std::vector<std::string> Result;
    if (Parsed.hasFlag(OPT_fopenmp, OPT_fopenmp_EQ, OPT_fno_openmp, false))
        Result.push_back(std::string("-D") + OpenMPMacro);
    if (Parsed.hasFlag(OPT_fopenmp_simd, OPT_fno_openmp_simd, false))
        Result.push_back(std::string("-D") + OpenMPSimdMacro);
    StringRef PassedOn;
    for (const opt::Arg *Flag : Parsed) {
        auto is = [&](std::initializer_list<ID> Kinds) {
            return any_of(Kinds, [&](ID Kind) { return Flag->getOption().matches(Kind); });
        };
        // Clang's driver would take a precompiled form of the file, if one lay beside it.
        const bool PassesOn = is({OPT_Xclang, OPT_Xpreprocessor});
        if (is({OPT_include}) || (PassesOn && PassedOn == "-include"))
            Result.insert(Result.end(), {"-Xclang", "-include", "-Xclang", Flag->getValue()});
        PassedOn = PassesOn ? Flag->getValue() : "";
        if (is({OPT_include, OPT_include_pch}) || !is({OPT_I_Group,
                                                       OPT_clang_i_Group,
                                                       OPT_D,
                                                       OPT_U,
                                                       OPT_std_EQ,
                                                       OPT_ansi,
                                                       OPT_O_Group,
                                                       OPT_m_x86_Features_Group,
                                                       OPT_march_EQ,
                                                       OPT_m32,
                                                       OPT_m64,
                                                       OPT_fsigned_char,
                                                       OPT_funsigned_char,
                                                       OPT_fno_signed_char,
                                                       OPT_fno_unsigned_char,
                                                       OPT_fshort_enums,
                                                       OPT_fno_short_enums,
                                                       OPT_fshort_wchar,
                                                       OPT_fpack_struct,
                                                       OPT_fpack_struct_EQ,
                                                       OPT_fno_pack_struct,
                                                       OPT_mms_bitfields,
                                                       OPT_mno_ms_bitfields,
                                                       OPT_fms_extensions,
                                                       OPT_pthread,
                                                       OPT_nostdinc,
                                                       OPT__sysroot_EQ,
                                                       OPT_ffast_math,
                                                       OPT_fgnu89_inline,
                                                       OPT_fPIC,
                                                       OPT_fpic,
                                                       OPT_ffile_prefix_map_EQ,
                                                       OPT_fmacro_prefix_map_EQ,
                                                       OPT_trigraphs,
                                                       OPT_ftrigraphs,
                                                       OPT_Wp_COMMA,
                                                       OPT_fcolor_diagnostics,
                                                       OPT_fno_color_diagnostics,
                                                       OPT_fdiagnostics_color_EQ,
                                                       OPT_fdiagnostics_parseable_fixits,
                                                       OPT_fdiagnostics_print_source_range_info,
                                                       OPT_fdiagnostics_absolute_paths,
                                                       OPT_ferror_limit_EQ}))
            continue;
        opt::ArgStringList Rendered;
        Flag->render(Parsed, Rendered);
        Result.insert(Result.end(), Rendered.begin(), Rendered.end());
    }
    return Result;
}

/// Moves our options from the flags to `Opts` and `Real`.
static Error takeOptions(std::vector<std::string> &Flags, Options &Opts, RealCompiler &Real) {
    std::vector<std::string> Rest;
    // Only a mode with processes has communication to explain.
    Opts.Model.Processes |= any_of(Flags, [](StringRef Word) { return Word.starts_with("--explain"); });
    if (const char *Default = getenv("HPF_MODE"); Default && *Default && none_of(Flags, [](StringRef Word) {
                                                      return Word.contains("-mode=") || Word == "-mode";
                                                  }))
        if (Error Problem = setMode(Default, Opts.Model))
            return Problem;
    for (size_t K = 0; K < Flags.size(); ++K) {
        std::string Word = Flags[K];
        if (Word == "-mode" && K + 1 < Flags.size())
            Word += "=" + Flags[++K];
        Expected<bool> IsOurs = parseOption(Word, Opts);
        if (IsOurs && !*IsOurs)
            IsOurs = parseOption(Word, Real);
        if (!IsOurs)
            return IsOurs.takeError();
        if (!*IsOurs)
            Rest.push_back(Word);
    }
    Flags = std::move(Rest);
    return Error::success();
}

void adaptInvocation(CompilerInvocation &Invocation, StringRef Prefix) {
    PreprocessorOptions &Macros = Invocation.getPreprocessorOpts();
    Macros.addMacroDef("__HPF__=1");
    Macros.addMacroUndef("_FORTIFY_SOURCE");
    // Ours follow Clang's own headers, which those in /usr/include must not hide, and precede the system's.
    HeaderSearchOptions &Search = Invocation.getHeaderSearchOpts();
    auto Place = find_if(Search.UserEntries,
                         [&](const auto &Entry) { return Entry.Path == Search.ResourceDir + "/include"; });
    for (const std::string &Folder : headerFolders(Prefix))
        Place = Search.UserEntries.insert(Place == Search.UserEntries.end() ? Place : Place + 1,
                                          {Folder, frontend::System, false, true});
    Invocation.getFrontendOpts().DisableFree = false;

    // Warnings are the real compiler's to give, and so are the errors that GCC takes for warnings.
    Invocation.getDiagnosticOpts().IgnoreWarnings = true;
    for (const char *Group : {"implicit-function-declaration", "implicit-int", "int-conversion",
                              "incompatible-function-pointer-types", "return-mismatch"})
        Invocation.getDiagnosticOpts().Warnings.push_back(std::string("no-") + Group);
}

Expected<Job> prepare(Compilation Command, Options Opts, StringRef Prefix) {
    RealCompiler Real;
    if (Error Problem = takeOptions(Command.Flags, Opts, Real))
        return Problem;
    IntrusiveRefCntPtr<vfs::FileSystem> Disk(vfs::createPhysicalFileSystem());
    if (!Command.Folder.empty())
        if (std::error_code Problem = Disk->setCurrentWorkingDirectory(Command.Folder))
            return createStringError("cannot enter '" + Command.Folder + "': " + Problem.message());

    std::vector<std::string> Flags = flagsToImitate(Real, Opts.Predefines);
    append_range(Flags, parsingFlags(Command.Flags));
    std::vector<const char *> Words{"clang", "-w", "-ferror-limit=50", "-resource-dir", HPF_CLANG_RESOURCES};
    for (const std::string &Flag : Flags)
        Words.push_back(Flag.c_str());
    Words.insert(Words.end(), {"-x", "c", Command.Source.c_str()});

    Collector Said(nullptr);
    CompilerInstance Driver;
    setUp(Driver, CompilerInvocation(), Disk, Said);
    CreateInvocationOptions How;
    How.Diags = &Driver.getDiagnostics();
    How.Diags->setIgnoreAllWarnings(true);
    How.VFS = Disk;
    std::shared_ptr<CompilerInvocation> Invocation = createInvocation(Words, How);
    if (!Invocation || !Said.Errors.empty())
        return createStringError(Said.Findings.empty() ? "cannot use these compiler flags"
                                                       : Said.Findings.front().Main.Text);
    adaptInvocation(*Invocation, Prefix);
    constexpr const char *OpenMPHeader = HPF_CLANG_RESOURCES "/include/omp.h";
    if (!Disk->exists(OpenMPHeader) && Disk->exists(HPF_OPENMP_HEADER))
        Invocation->getPreprocessorOpts().addRemappedFile(OpenMPHeader, HPF_OPENMP_HEADER);
    Disk = shareHeaders(Real, Invocation->getHeaderSearchOpts(), Disk);
    return Job{std::move(Opts),         std::move(Invocation),   Disk, nullptr, nullptr,
               std::move(Real.Command), std::move(Command.Flags)};
}

} // namespace hpf
