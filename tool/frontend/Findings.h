// Diagnostics as values that outlive the parse, for fixes, SARIF, clang-tidy and the language server.
#ifndef HPF_FRONTEND_FINDINGS_H
#define HPF_FRONTEND_FINDINGS_H

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/LangOptions.h>

namespace hpf {

/// Both count from 0, and columns count UTF-16 code units, as editors and SARIF do.
struct Position {
    unsigned Line = 0, Column = 0;
};

/// A character of UTF-8 counts at its first byte.
inline unsigned columnsOfByte(unsigned char Byte) { return (Byte & 0xc0) == 0x80 ? 0 : Byte >= 0xf0 ? 2 : 1; }

/// The bytes [Begin, End) of a file.
struct TextRange {
    std::string File; ///< An absolute path; empty if there is no place.
    unsigned Begin = 0, End = 0;
    Position From, To;
};

/// Where the text stands in a file: for a macro's body, at the invocation.
TextRange spanOf(clang::CharSourceRange Range, const clang::SourceManager &SM,
                 const clang::LangOptions &Language);

struct Edit {
    TextRange Where;
    std::string Text;
};

struct Message {
    TextRange Where;
    std::string Text;
    std::vector<Edit> Fix;
    bool IsSure = false; ///< The fix is no guess.
};

struct Finding {
    clang::DiagnosticsEngine::Level Level = clang::DiagnosticsEngine::Error;
    std::string Group; ///< Empty for an error in the C around the directives.
    Message Main;
    std::vector<Message> Notes;
    TextRange Inclusion; ///< If it lies in a header: the main file's `#include` that leads there.

    /// The messages that have fixes, each of which mends the finding alone.
    std::vector<const Message *> fixes() const;
};

/// Records diagnostics, and passes them on to a printer if there is one.
class Collector : public clang::DiagnosticConsumer {
public:
    explicit Collector(std::unique_ptr<clang::DiagnosticConsumer> Printer) : Printer(std::move(Printer)) {}

    void BeginSourceFile(const clang::LangOptions &Options, const clang::Preprocessor *PP) override;
    void EndSourceFile() override;
    void HandleDiagnostic(clang::DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) override;

    std::vector<Finding> Findings;
    std::vector<clang::SourceLocation> Errors;

private:
    std::unique_ptr<clang::DiagnosticConsumer> Printer;
    clang::LangOptions Language;
};

} // namespace hpf

#endif
