// Our diagnostics, through Clang's engine.
#include "source/Reporter.h"
#include "link/Summary.h"
#include "source/Groups.h"
#include "source/Imported.h"
#include <llvm/Support/Path.h>

using namespace clang;

namespace hpf {

static bool isSuggestion(StringRef Group) {
    const DiagnosticGroup *Known = findGroup(Group);
    return Known && Known->Kind == DiagnosticGroup::Suggestion;
}

/// The group's own setting, or else that of its kind.
static bool setting(const std::map<std::string, bool> &Settings, StringRef Group, bool Default) {
    for (StringRef Key : {Group, isSuggestion(Group) ? AllSuggestions : "hpf"})
        if (auto It = Settings.find(Key.str()); It != Settings.end())
            return It->second;
    return Default;
}

/// The text and the group are arguments 0 and 1, so that a consumer can take them apart.
static unsigned diagnosticID(DiagnosticsEngine &Engine, DiagnosticsEngine::Level Level, StringRef Group) {
    if (Level == DiagnosticsEngine::Warning)
        return Engine.getCustomDiagID(Level, "%0 [-W%1]");
    if (Level == DiagnosticsEngine::Remark)
        return Engine.getCustomDiagID(Level, "%0 [-R%1]");
    if (const DiagnosticGroup *Known = findGroup(Group); Known && Known->Kind != DiagnosticGroup::Error)
        return Engine.getCustomDiagID(Level, "%0 [-Werror,-W%1]");
    return Engine.getCustomDiagID(Level, "%0");
}

void Reporter::report(DiagnosticsEngine::Level Level, StringRef Group, SourceRange Where,
                      const std::string &Text, const FixItHint &Fix) {
    if (IsAttempt)
        return;
    if (Level != DiagnosticsEngine::Note) {
        std::vector<std::string> &Here = Given[Where.getBegin()];
        DropNotes = llvm::is_contained(Here, Text);
        Here.push_back(Text);
    }
    if (!DropNotes)
        Engine.Report(Where.getBegin(), diagnosticID(Engine, Level, Group)) << Text << Group << Where << Fix;
}

void Reporter::error(SourceRange Where, const Twine &Text, const FixItHint &Fix) {
    error(StageGroup, Where, Text, Fix);
}

void Reporter::error(StringRef Group, SourceRange Where, const Twine &Text, const FixItHint &Fix) {
    ++Errors;
    report(DiagnosticsEngine::Error, Group, Where, Text.str(), Fix);
}

bool Reporter::wants(StringRef Group) const { return setting(Opts.WarningIsOn, Group, !isSuggestion(Group)); }

/// Whether this translation of the file is the one to show a warning or a remark.
bool Reporter::isForNow(SourceLocation Where, const std::string &Text, bool IsRemark) {
    if (IsAttempt || (!Opts.Linked && Opts.Withholds == Withholding::None))
        return true;
    if (Opts.Withholds == Withholding::All ||
        (Opts.Withholds == Withholding::Provisional && IsProvisional && !IsRemark)) {
        HasWithheld = true;
        return false;
    }
    const SourceManager &SM = Engine.getSourceManager();
    const PresumedLoc Place = SM.getPresumedLoc(Where);
    const std::string Key = Place.isInvalid()
                                ? Text
                                : (llvm::sys::path::filename(Place.getFilename()) + ":" +
                                   Twine(Place.getLine()) + ":" + Twine(Place.getColumn()) + ": " + Text)
                                      .str();
    Shown.insert(Key);
    // An imported function's own file has had its warnings.
    return !Opts.Linked || (!Opts.Linked->Given.count(Key) && (IsRemark || !isImported(Where, SM, Opts)));
}

void Reporter::provisionally(bool Condition, llvm::function_ref<void()> Work) {
    const bool Before = std::exchange(IsProvisional, Condition);
    Work();
    IsProvisional = Before;
}

void Reporter::warning(StringRef Group, SourceRange Where, const Twine &Text, const FixItHint &Fix) {
    bool IsError = setting(Opts.WarningIsError, Group, setting(Opts.WarningIsError, "hpf", false));
    if (wants(Group) && isForNow(Where.getBegin(), Text.str(), false))
        report(IsError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning, Group, Where, Text.str(),
               Fix);
    else
        DropNotes = true;
}

void Reporter::remark(SourceRange Where, const Twine &Text) {
    if (!IsAttempt)
        Remarks.emplace_back(Where, Text.str());
    if (Opts.Remarks && isForNow(Where.getBegin(), Text.str(), true))
        report(DiagnosticsEngine::Remark, "hpf", Where, Text.str(), {});
    else
        DropNotes = true;
}

void Reporter::note(SourceRange Where, const Twine &Text, const FixItHint &Fix) {
    report(DiagnosticsEngine::Note, "hpf", Where, Text.str(), Fix);
}

void Reporter::remedy(SourceRange Where, const Twine &Text, const FixItHint &Fix) {
    report(DiagnosticsEngine::Note, Remedy, Where, Text.str(), Fix);
}

bool Reporter::attempt(llvm::function_ref<void()> Work) {
    unsigned Before = Errors;
    bool WasAttempt = std::exchange(IsAttempt, true);
    Work();
    IsAttempt = WasAttempt;
    return std::exchange(Errors, Before) == Before;
}

} // namespace hpf
