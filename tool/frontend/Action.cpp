// Runs the stages over one file: directives, mappings, analysis, plans, reports, and C text.
#include "frontend/Action.h"
#include "advice/Advice.h"
#include "canonical/Canonical.h"
#include "frontend/Limits.h"
#include "frontend/Reading.h"
#include "frontend/Recovery.h"
#include "frontend/Versions.h"
#include "instrument/File.h"
#include "passes/Passes.h"
#include "program/Members.h"
#include "report/Remarks.h"
#include "source/Extensions.h"
#include "source/ForcedIncludes.h"
#include "source/Identity.h"
#include "source/OwnOpenMP.h"
#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Support/thread.h>

using namespace clang;

namespace hpf {
namespace {

/// Room for the deepest recursion that the limits allow, whatever `ulimit -s` says.
constexpr std::optional<unsigned> StackBytes = 64 << 20;

class Consumer : public ASTConsumer {
public:
    Consumer(CompilerInstance &Compiler, const Job &Work, Collector &Said, std::optional<std::string> &Result)
        : Work(Work), Said(Said), Result(Result), Report(Compiler.getDiagnostics(), Work.Opts),
          Log(Compiler.getPreprocessor()), Reader(Log, Compiler.getASTContext(), Report),
          Read(Compiler.getPreprocessor()) {
        Preprocessor &PP = Compiler.getPreprocessor();
        poseAsRealCompiler(PP, Work.Opts.Predefines, Work.RealCommand);
        keepForcedIncludesOwn(PP);
        PP.setTokenWatcher([this, Extensions = GnuExtensions(PP)](const Token &Tok) mutable {
            Reader.watch(Tok);
            // The parser is about to read this very token.
            Extensions.adapt(const_cast<Token &>(Tok));
        });
        collectIdlePragmas(PP, IdlePragmas);
    }

    void HandleTranslationUnit(ASTContext &Context) override {
        for (auto [Loc, F] : llvm::zip(Said.Errors, llvm::make_filter_range(Said.Findings, isError)))
            if (F.Group.empty() && Reader.textAround(Loc))
                F.Group = "hpf-invalid-directive";
        if (!Context.getDiagnostics().hasFatalErrorOccurred() && checkLimits(Context, Report))
            llvm::thread(StackBytes, [&] { runStages(Context); }).join();
    }

private:
    static bool isError(const Finding &F) { return F.Level >= DiagnosticsEngine::Error; }

    /// Each stage takes for granted what the ones before it have checked, so it sees only what has passed.
    void runStages(ASTContext &Context) {
        // Early forms of C23 have no keyword `bool`.
        PrintingPolicy Policy = Context.getPrintingPolicy();
        Policy.Bool = false;
        Context.setPrintingPolicy(Policy);
        if (Report.failed())
            dropBrokenCode(Context, Reader, Said.Errors);
        Directives &All = Reader.finish();
        if (!checkLimits(All, Report))
            return;
        if (Report.failed())
            dropBrokenDirectives(All, Reader, Said.Errors);
        Unit U(Context, Log, Report, Work.Opts);
        std::optional<Mappings> Maps;
        for (unsigned Errors = Report.errorCount(); Maps.emplace(U, All), Errors != Report.errorCount();
             Errors = Report.errorCount())
            if (!dropBrokenDirectives(All, Reader, Said.Errors))
                return;
        std::optional<Program> Resolved(std::in_place, U, All, *Maps);
        if (canonicalizeLoops(U, *Resolved))
            Resolved.emplace(U, All, *Maps);
        const Program &P = *Resolved;
        checkStructUses(U, All, *Maps, P.Sites);
        if (Work.OnlySummarizes)
            return carry(P);
        Report.enterStage("hpf-invalid-loop");
        Module M = runPasses(P);
        reportPlans(U, M.Constructs);
        reportRegions(U, M);
        for (const auto &[Where, Said] : M.Tiled.Remarks)
            Report.remark(Where, Said);
        if (Work.Inspect)
            Work.Inspect(P, M.Constructs);
        if (Report.failed())
            return;
        auto isOpen = [&](const FunctionDecl *Function) {
            return dependsOnOtherFiles(P, Function->getBody());
        };
        Report.provisionally(Work.Carried && llvm::any_of(U.Functions, isOpen),
                             [&] { advise(P, M.Constructs); });
        Report.enterStage("hpf-unsupported");
        std::string Text = Work.Opts.DumpAfter                        ? dump(U, M)
                           : Work.Opts.Explain == ExplainFormat::None ? rewriteFile(P, M, IdlePragmas)
                                                                      : explain(P, M.Constructs);
        checkLinked(Context.getSourceManager());
        if (Report.failed())
            return;
        Result = std::move(Text);
        carry(P);
    }

    void checkLinked(const SourceManager &SM) {
        const SourceLocation Start = SM.getLocForStartOfFile(SM.getMainFileID());
        if (Work.Opts.Linked && !Work.Opts.Linked->Refusal.empty() && !Report.failed()) {
            Report.warning(
                "hpf-replicate", Start,
                "this file cannot take the mapped arrays of other files, so its functions get copies");
            Report.note(Start, "with them, it has an error at " + Work.Opts.Linked->Refusal);
        }
        for (const OpenedFile &Each : Work.ConfinedTo.empty() ? std::vector<OpenedFile>() : Read.inputs())
            if (!Each.IsSystems && StringRef(Each.Path).starts_with("/") &&
                !StringRef(Each.Path).starts_with(Work.ConfinedTo))
                Report.error(Start, "the object does not carry " + quoted(Each.Path));
    }

    void carry(const Program &P) {
        if (!Work.Carried || Report.failed())
            return;
        Cargo &Packed = Work.Carried->Inputs;
        std::vector<OpenedFile> Inputs = Read.inputs();
        if (!Packed.Files.empty())
            Inputs.front().Path = std::exchange(Packed.Files, {}).front().Path;
        pack(Inputs, Work.Opts.Predefines, Work.Opts.Model.Processes, Packed);
        Packed.Given = Report.shown();
        Packed.HasWithheld = Report.hasWithheld();
        Work.Carried->Summary = summarize(P, Read.Pragmas, Work.Flags);
        Work.Carried->Summary.UsesHints |= Packed.HasWithheld || Work.OnlySummarizes;
    }

    const Job &Work;
    Collector &Said;
    std::optional<std::string> &Result;
    Reporter Report;
    TokenLog Log;
    DirectiveReader Reader;
    Reading Read;
    std::vector<SourceLocation> IdlePragmas;
};

class Action : public ASTFrontendAction {
public:
    Action(const Job &Work, Collector &Said) : Work(Work), Said(Said) {}

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
        return std::make_unique<Consumer>(Compiler, Work, Said, Result);
    }

    std::optional<std::string> Result;

private:
    const Job &Work;
    Collector &Said;
};

} // namespace

Outcome run(const Job &Work) {
    CompilerInstance Compiler;
    Collector Said(Work.Messages ? std::make_unique<TextDiagnosticPrinter>(
                                       *Work.Messages, diagnosticOptions(*Work.Invocation))
                                 : nullptr);
    setUp(Compiler, *Work.Invocation, Work.Files, Said);
    Compiler.setVerboseOutputStream(Work.Messages ? *Work.Messages : llvm::nulls());
    Action Stages(Work, Said);
    Compiler.ExecuteAction(Stages);
    return {std::move(Said.Findings), std::move(Stages.Result)};
}

} // namespace hpf
