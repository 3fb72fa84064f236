// The clang-tidy module: one check for each group of diagnostics.
#include "source/Groups.h"
#include "tidy/SharedRun.h"
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

using namespace clang;
using namespace clang::tidy;

namespace hpf {
namespace {

class GroupCheck : public ClangTidyCheck {
public:
    GroupCheck(StringRef Name, ClangTidyContext *Context, std::shared_ptr<SharedRun> Shared)
        : ClangTidyCheck(Name, Context), Group(Name),
          Common("hpf", Context->getOptions().CheckOptions, Context), Run(std::move(Shared)) {
        const char *Default = getenv("HPF_MODE");
        if (llvm::Error Problem =
                Run->join(Group, Common.get("Mode", Default && *Default ? Default : "hybrid")))
            configurationDiag("hpf.Mode: %0") << toString(std::move(Problem));
    }

    bool isLanguageVersionSupported(const LangOptions &Language) const override {
        return !Language.CPlusPlus && !Language.ObjC;
    }
    void storeOptions(ClangTidyOptions::OptionMap &Map) override { Common.store(Map, "Mode", Run->mode()); }
    void registerPPCallbacks(const SourceManager &, Preprocessor *PP, Preprocessor *) override {
        Run->attach(*PP);
    }
    void registerMatchers(ast_matchers::MatchFinder *Finder) override {
        Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
    }

    /// All are warnings, since clang-tidy fixes nothing after an error. It takes a note's fix for a guess.
    void check(const ast_matchers::MatchFinder::MatchResult &) override {
        for (const Finding &F : Run->findings()) {
            if (F.Group != Group)
                continue;
            std::vector<const Message *> Fixes = F.fixes();
            auto Sure = llvm::find_if(Fixes, [](const Message *M) { return M->IsSure; });
            say(F.Main, DiagnosticIDs::Warning, Sure == Fixes.end() ? nullptr : *Sure);
            for (const Message &Note : F.Notes)
                say(Note, DiagnosticIDs::Note, Note.IsSure ? nullptr : &Note);
        }
    }

private:
    void say(const Message &M, DiagnosticIDs::Level Level, const Message *WithFix) {
        CharSourceRange Range = Run->rangeOf(M.Where);
        DiagnosticBuilder Said = diag(Range.getBegin(), "%0", Level);
        Said << M.Text << Range;
        for (const Edit &E : WithFix ? ArrayRef(WithFix->Fix) : ArrayRef<Edit>())
            Said << FixItHint::CreateReplacement(Run->rangeOf(E.Where), E.Text);
    }

    std::string Group;
    OptionsView Common;
    std::shared_ptr<SharedRun> Run;
};

class Module : public ClangTidyModule {
public:
    /// clang-tidy makes the checks anew for each file, once those of the last file are gone.
    void addCheckFactories(ClangTidyCheckFactories &Factories) override {
        auto Current = std::make_shared<std::weak_ptr<SharedRun>>();
        for (const DiagnosticGroup &Group : allGroups()) {
            Factories.registerCheckFactory(Group.Name, [Current](StringRef Name, ClangTidyContext *Context) {
                std::shared_ptr<SharedRun> Run = Current->lock();
                if (!Run)
                    *Current = Run = std::make_shared<SharedRun>();
                return std::make_unique<GroupCheck>(Name, Context, std::move(Run));
            });
        }
    }
};

const ClangTidyModuleRegistry::Add<Module> Registration("hpf-module", "Checks '#pragma hpf' directives");

} // namespace
} // namespace hpf
