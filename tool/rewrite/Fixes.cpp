// Applies and exports fix-its.
#include "rewrite/Results.h"
#include <clang/Tooling/DiagnosticsYaml.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;
using namespace clang;

namespace hpf {
namespace {

/// Fixes that can all be applied together.
class Selection {
public:
    struct Choice {
        const Finding *Mended;
        const Message *Fix;
        std::vector<Edit> Edits;
    };

    Selection(ArrayRef<Finding> Findings, bool Guesses) {
        for (const Finding &F : Findings) {
            std::vector<const Message *> Fixes = F.fixes();
            auto Fix = find_if(Fixes, [&](const Message *M) { return M->IsSure || Guesses; });
            // Clang's own fixes are for the real compiler's user to judge.
            if (Fix != Fixes.end() && !F.Group.empty() &&
                all_of((*Fix)->Fix, [&](auto &E) { return fits(E); }))
                add(F, **Fix);
        }
    }

    std::vector<Choice> Choices;

private:
    /// An edit that was chosen before does not fit, since it would be made twice.
    bool fits(const Edit &New) const {
        for (const Choice &C : Choices)
            for (const Edit &Old : C.Fix->Fix)
                if (Old.Where.File == New.Where.File &&
                    ((Old.Where.Begin < New.Where.End && New.Where.Begin < Old.Where.End) ||
                     (Old.Where.Begin == New.Where.Begin && Old.Text == New.Text)))
                    return false;
        return true;
    }

    /// Edits that start at one place become one, since Clang's tools would not know their order.
    void add(const Finding &F, const Message &Fix) {
        Choices.push_back({&F, &Fix, {}});
        for (const Edit &New : Fix.Fix) {
            Edit *Old = startingAt(New.Where);
            if (!Old) {
                Choices.back().Edits.push_back(New);
                continue;
            }
            Old->Text = Old->Where.End == Old->Where.Begin ? Old->Text + New.Text : New.Text + Old->Text;
            Old->Where.End = std::max(Old->Where.End, New.Where.End);
        }
    }

    Edit *startingAt(const TextRange &Where) {
        for (Choice &C : Choices)
            for (Edit &E : C.Edits)
                if (E.Where.File == Where.File && E.Where.Begin == Where.Begin)
                    return &E;
        return nullptr;
    }
};

} // namespace

static tooling::Replacement replacementOf(const Edit &E) {
    return {E.Where.File, E.Where.Begin, E.Where.End - E.Where.Begin, E.Text};
}

/// The file is replaced in one step, and keeps its permissions and the links that lead to it.
static Error change(StringRef File, const tooling::Replacements &Edits) {
    SmallString<256> Real;
    for (std::error_code Problem :
         {sys::fs::real_path(File, Real), sys::fs::access(File, sys::fs::AccessMode::Write)})
        if (Problem)
            return errorCodeToError(Problem);
    auto Old = MemoryBuffer::getFile(Real);
    ErrorOr<sys::fs::perms> Permissions = sys::fs::getPermissions(Real);
    if (!Old || !Permissions)
        return errorCodeToError(Old ? Permissions.getError() : Old.getError());
    Expected<std::string> New = applyAllReplacements((*Old)->getBuffer(), Edits);
    if (!New)
        return New.takeError();
    if (Error Problem = writeToOutput(Real, [&](raw_ostream &Out) {
            Out << *New;
            return Error::success();
        }))
        return Problem;
    return errorCodeToError(sys::fs::setPermissions(Real, *Permissions));
}

Expected<unsigned> applyFixes(ArrayRef<Finding> Findings, bool Guesses, raw_ostream &Log) {
    Selection Chosen(Findings, Guesses);
    std::map<std::string, tooling::Replacements> ByFile;
    for (const Selection::Choice &C : Chosen.Choices)
        for (const Edit &E : C.Edits)
            if (Error Problem = ByFile[E.Where.File].add(replacementOf(E)))
                return Problem;
    for (const auto &[File, Edits] : ByFile)
        if (Error Problem = change(File, Edits))
            return createStringError("cannot fix '" + File + "': " + toString(std::move(Problem)));
    SmallString<128> Here;
    if (!sys::fs::current_path(Here))
        Here += "/";
    for (const Selection::Choice &C : Chosen.Choices) {
        const TextRange &Where = C.Mended->Main.Where;
        StringRef File = Where.File;
        File.consume_front(Here);
        Log << File << ":" << Where.From.Line + 1 << ":" << Where.From.Column + 1
            << ": fixed: " << C.Mended->Main.Text << "\n";
    }
    return Chosen.Choices.size();
}

static tooling::DiagnosticMessage exported(const Message &M) {
    tooling::DiagnosticMessage Result(M.Text);
    Result.FilePath = M.Where.File;
    Result.FileOffset = M.Where.Begin;
    return Result;
}

std::string exportFixes(ArrayRef<Finding> Findings, StringRef MainFile) {
    Selection Chosen(Findings, /*Guesses=*/false);
    tooling::TranslationUnitDiagnostics All{MainFile.str(), {}};
    for (const Finding &F : Findings) {
        tooling::Diagnostic &D = All.Diagnostics.emplace_back(
            F.Group.empty() ? "clang-diagnostic-error" : F.Group,
            F.Level >= DiagnosticsEngine::Error     ? tooling::Diagnostic::Error
            : F.Level == DiagnosticsEngine::Warning ? tooling::Diagnostic::Warning
                                                    : tooling::Diagnostic::Remark,
            "");
        D.Message = exported(F.Main);
        transform(F.Notes, std::back_inserter(D.Notes), exported);
        for (const Selection::Choice &C : Chosen.Choices)
            for (const Edit &E : C.Mended == &F ? ArrayRef(C.Edits) : ArrayRef<Edit>())
                cantFail(D.Message.Fix[E.Where.File].add(replacementOf(E)));
    }
    std::string Text;
    raw_string_ostream Stream(Text);
    yaml::Output Writer(Stream);
    Writer << All;
    return Text;
}

} // namespace hpf
