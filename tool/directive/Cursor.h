// Reads a directive's tokens. Macros are expanded on request, so that keywords can be matched first.
#ifndef HPF_DIRECTIVE_CURSOR_H
#define HPF_DIRECTIVE_CURSOR_H

#include "directive/Directive.h"
#include "source/Reporter.h"

namespace hpf {

/// After the first error, the cursor stands at the end and stays silent, so parsers need few checks.
class Cursor {
public:
    Cursor(clang::Preprocessor &PP, Reporter &Report, std::vector<clang::Token> Tokens)
        : PP(PP), Report(Report), Tokens(std::move(Tokens)) {}

    const clang::Token &peek(size_t Ahead = 0) const {
        return Tokens[std::min(At + Ahead, Tokens.size() - 1)];
    }
    clang::SourceLocation loc() const { return peek().getLocation(); }
    bool at(clang::tok::TokenKind Kind) const { return peek().is(Kind); }
    bool atEnd() const { return at(clang::tok::eod); }
    /// The identifier here in lower case, or empty.
    std::string word() const;

    void advance() { At += atEnd() ? 0 : 1; }
    bool accept(clang::tok::TokenKind Kind);
    /// `::`, which C reads as two tokens.
    bool acceptDoubleColon();
    void expect(clang::tok::TokenKind Kind);

    /// The number of the choice that stands here, or that a macro here gives. Otherwise an error that calls
    /// it an unknown `What` and offers the nearest choice.
    std::optional<size_t> keyword(llvm::ArrayRef<llvm::StringRef> Choices, llvm::StringRef What);
    Name name(llvm::StringRef What);
    /// Up to a closing bracket, comma or colon that is not its own.
    std::vector<clang::Token> expression();

    void fail(const llvm::Twine &Text, const clang::FixItHint &Fix = {});
    bool failed() const { return Failed; }

private:
    bool expandMacro();

    clang::Preprocessor &PP;
    Reporter &Report;
    std::vector<clang::Token> Tokens;
    size_t At = 0;
    size_t ExpandedEnd = 0; ///< Tokens before this one came from a macro, or have been passed.
    bool Failed = false;
};

} // namespace hpf

#endif
