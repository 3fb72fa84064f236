// Our diagnostics, through Clang's engine.
#ifndef HPF_SOURCE_REPORTER_H
#define HPF_SOURCE_REPORTER_H

#include "source/Options.h"
#include <clang/Basic/Diagnostic.h>
#include <llvm/ADT/StringExtras.h>
#include <set>

namespace hpf {

class Reporter {
public:
    using Remark = std::pair<clang::SourceRange, std::string>;

    /// Stands for the group in a note whose fix-it is no guess.
    static constexpr llvm::StringRef Remedy = "remedy";

    Reporter(clang::DiagnosticsEngine &Engine, const Options &Opts) : Engine(Engine), Opts(Opts) {}

    /// A message that was already given at this place is dropped, and so are its notes.
    void error(clang::SourceRange Where, const llvm::Twine &Text, const clang::FixItHint &Fix = {});
    /// An error of a kind that clang-tidy and SARIF tell apart. Groups.cpp lists the kinds.
    void error(llvm::StringRef Group, clang::SourceRange Where, const llvm::Twine &Text,
               const clang::FixItHint &Fix = {});
    void warning(llvm::StringRef Group, clang::SourceRange Where, const llvm::Twine &Text,
                 const clang::FixItHint &Fix = {});
    /// Shown under -Rhpf, and kept for explanations either way.
    void remark(clang::SourceRange Where, const llvm::Twine &Text);
    void note(clang::SourceRange Where, const llvm::Twine &Text, const clang::FixItHint &Fix = {});
    /// A note whose fix-it is safe to apply unseen, which `--fix` therefore does.
    void remedy(clang::SourceRange Where, const llvm::Twine &Text, const clang::FixItHint &Fix);

    /// Runs `Work` with all its diagnostics dropped, and tells whether it found no error.
    bool attempt(llvm::function_ref<void()> Work);
    /// Runs `Work`. If the condition holds, other files may make its warnings untrue.
    void provisionally(bool Condition, llvm::function_ref<void()> Work);
    /// The warnings and remarks that were shown, in the form of `FileFacts::Given`.
    const std::set<std::string> &shown() const { return Shown; }
    bool hasWithheld() const { return HasWithheld; }

    /// All that were made, with or without -Rhpf.
    const std::vector<Remark> &remarks() const { return Remarks; }

    /// Whether the warnings of this group are shown.
    bool wants(llvm::StringRef Group) const;
    /// Sets the group of the errors that name none.
    void enterStage(llvm::StringRef Group) { StageGroup = Group; }

    bool failed() const { return Engine.hasErrorOccurred(); }
    /// Counts dropped errors too, so a stage can tell whether it found any.
    unsigned errorCount() const { return Errors; }

private:
    bool isForNow(clang::SourceLocation Where, const std::string &Text, bool IsRemark);
    void report(clang::DiagnosticsEngine::Level Level, llvm::StringRef Group, clang::SourceRange Where,
                const std::string &Text, const clang::FixItHint &Fix);

    clang::DiagnosticsEngine &Engine;
    const Options &Opts;
    std::map<clang::SourceLocation, std::vector<std::string>> Given;
    std::vector<Remark> Remarks;
    llvm::StringRef StageGroup = "hpf-invalid-directive";
    unsigned Errors = 0;
    std::set<std::string> Shown;
    bool DropNotes = false, IsAttempt = false, IsProvisional = false, HasWithheld = false;
};

inline std::string quoted(llvm::StringRef Name) { return "'" + Name.str() + "'"; }

} // namespace hpf

#endif
