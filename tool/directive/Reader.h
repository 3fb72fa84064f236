// Reads `#pragma hpf` while Clang parses.
//
// Each directive is handed back to the parser as a marker that holds its expressions, so that Clang checks
// them in the right scope and points at the right column:
//
//     _Static_assert(1 | _Generic((e1), default: 1) | ..., "");      where a declaration can stand
//     if (1 | _Generic((e1), default: 1) | ...) {} else              before an unbraced body
//
// The parser looks one token ahead, so when the pragma is read, the scope before it may still be open. Names
// are therefore looked up, and the expressions inserted, when the parser reaches the `1`.
#ifndef HPF_DIRECTIVE_READER_H
#define HPF_DIRECTIVE_READER_H

#include "directive/OpenMP.h"
#include "source/Reporter.h"

namespace hpf {

/// The text of a directive, valid or not.
struct DirectiveText {
    clang::SourceRange Range;       ///< In a file.
    std::vector<std::string> Words; ///< Its identifiers, unless it is about a loop.
};

class DirectiveReader {
public:
    /// Installs the pragma handler.
    DirectiveReader(TokenLog &Log, clang::ASTContext &Context, Reporter &Report);

    /// Must see each token that the parser gets. Feeds the log.
    void watch(const clang::Token &Tok);

    /// After parsing: takes the markers out of the tree, and gives each directive its expressions and place.
    Directives &finish();

    /// Null if the place is in no directive.
    const DirectiveText *textAround(clang::SourceLocation Loc) const;

private:
    friend class Handler;

    void read(clang::PragmaIntroducer Introducer, const clang::Token &First);
    std::vector<clang::Token> marker(const Directive &D, clang::SourceLocation Loc);

    void insertOperands(Directive &D, clang::SourceLocation Loc);
    std::optional<clang::Token> standIn(Directive &D, const clang::Token &Identifier, bool InHome);
    const clang::NamedDecl *lookUp(llvm::StringRef Text, bool Members) const;
    void resolve(Name &Id, bool Members) const;
    clang::Token make(clang::tok::TokenKind Kind, clang::SourceLocation Loc, llvm::StringRef Text = "") const;
    void enter(const std::vector<clang::Token> &Tokens);

    TokenLog &Log;
    clang::Preprocessor &PP;
    clang::ASTContext &Context;
    Reporter &Report;
    Directives All;
    OpenMPPragmas OpenMP;
    std::vector<DirectiveText> Texts;
    std::map<clang::SourceLocation, Directive *> ByMarker;

    clang::CharSourceRange Text; ///< Of the directive whose marker the parser is reading.
    size_t Remaining = 0;        ///< Its tokens that are still to come.
    bool NeedsOperands = false;
    clang::tok::TokenKind Previous = clang::tok::semi;
    std::vector<clang::tok::TokenKind> Brackets;
};

} // namespace hpf

#endif
