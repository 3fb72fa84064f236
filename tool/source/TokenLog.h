// The program's tokens after macro expansion, and what the preprocessor did to get them.
#ifndef HPF_SOURCE_TOKENLOG_H
#define HPF_SOURCE_TOKENLOG_H

#include <clang/Lex/Preprocessor.h>
#include <map>
#include <set>

namespace hpf {

/// The tokens numbered [Begin, End).
struct TokenRange {
    unsigned Begin = 0, End = 0;

    bool contains(unsigned Index) const { return Begin <= Index && Index < End; }
};

class TokenLog {
public:
    struct Entry {
        clang::Token Tok;
        /// The text in a file that the token came from: itself, a macro invocation, or a directive.
        clang::FileID File;
        unsigned BeginOffset, EndOffset;
        bool InDirective;
    };

    /// An invocation of a macro from a system header, whose expansion may suit Clang alone.
    struct SystemMacro {
        std::string Name;
        const clang::MacroInfo *Info;
        std::vector<std::string> Arguments;
    };

    struct Include {
        clang::SourceLocation Hash;
        std::string Path;
        bool Quoted;
        clang::FileID Entered; ///< Invalid if a guard or `#pragma once` kept the file out.
    };

    explicit TokenLog(clang::Preprocessor &PP);

    /// Tokens from system headers are dropped. `Directive` is valid for the tokens that stand for one.
    void record(const clang::Token &Tok, clang::CharSourceRange Directive);

    unsigned size() const { return Entries.size(); }
    const Entry &operator[](unsigned Index) const { return Entries[Index]; }
    std::optional<unsigned> find(clang::SourceLocation Loc) const;
    /// Empty if the range is not made of the program's tokens.
    TokenRange range(clang::SourceRange Range) const;
    /// The number of the token at `Loc`, or 0 in a system header.
    unsigned position(clang::SourceLocation Loc) const { return find(Loc).value_or(0); }

    /// Whether the text of this token's macro invocation means the same anywhere in its function.
    bool isStable(unsigned Index) const;
    /// Whether this token's macro invocation takes a value of `__COUNTER__`.
    bool counts(unsigned Index) const;

    clang::Preprocessor &PP;
    std::map<clang::SourceLocation, SystemMacro> SystemMacros; ///< By the location of the name.
    std::vector<Include> Includes;
    std::vector<clang::SourceRange> Skipped;
    /// `_Pragma` operators of other namespaces that came from macros, by the number of the next token.
    std::multimap<unsigned, std::string> Pragmas;

private:
    friend class LogCallbacks;

    std::vector<Entry> Entries;
    llvm::DenseMap<clang::SourceLocation, unsigned> Numbers;
    int Depth = 0;
    bool InLoopHint = false;
    std::set<const clang::IdentifierInfo *> DefinedInBraces;
    std::multimap<clang::SourceLocation, const clang::IdentifierInfo *> Expanded;
};

} // namespace hpf

#endif
