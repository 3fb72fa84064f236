// Lets Clang parse the types, constants and builtins of GCC that it lacks.
#ifndef HPF_SOURCE_EXTENSIONS_H
#define HPF_SOURCE_EXTENSIONS_H

#include <clang/Lex/Preprocessor.h>

namespace hpf {

/// Only the parser sees the substitutes. The program's text keeps its spelling.
class GnuExtensions {
public:
    /// Call before parsing.
    explicit GnuExtensions(clang::Preprocessor &PP);

    /// Sees each token after it has been recorded, and may change it.
    void adapt(clang::Token &Tok);

private:
    void adaptNumber(clang::Token &Tok) const;
    void adaptType(clang::Token &Tok) const;

    clang::Preprocessor &PP;
    clang::tok::TokenKind Previous = clang::tok::semi;
    int AttributeDepth = 0; ///< The open parentheses of an `__attribute__`.
};

} // namespace hpf

#endif
