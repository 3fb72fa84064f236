// Prints ranges of the program's tokens with some of them replaced.
//
// Text that no replacement touches is copied, comments and macro invocations too. A macro of the program's
// that a replacement reaches into is printed as its expansion, so each use of an argument can be edited on
// its own, and pasted or stringized uses keep their first meaning. Macros of system headers stay invocations,
// since the real compiler may define them differently (<tgmath.h>).
#ifndef HPF_SOURCE_PRINTER_H
#define HPF_SOURCE_PRINTER_H

#include "source/FileText.h"
#include "source/Reporter.h"

namespace hpf {

/// An empty range inserts before its token.
struct Replacement {
    TokenRange Tokens;
    std::string Text;
};

using Replacements = std::vector<Replacement>;

/// Sorts, and drops any replacement that overlaps an earlier one.
void normalize(Replacements &List);

/// A C string literal that any dialect reads back as these bytes.
std::string stringLiteral(llvm::StringRef Bytes);

class Printer {
public:
    Printer(const TokenLog &Log, Reporter &Report) : Log(Log), Report(Report) {}

    std::string print(TokenRange Range, Replacements Edits = {}) const;

    /// For a loop that becomes a block: leaves out the pragmas before it that need a loop, such as `omp for`.
    void dropLoopPragmas(clang::SourceLocation For);
    /// The same for a loop that is printed again inside the block, and gets them back; each is on a new line.
    struct LoopPragmas {
        std::string All;
        std::string
            SharingWork; ///< Without these, each thread of the program's own team would run all of it.
    };
    LoopPragmas takeLoopPragmas(clang::SourceLocation For);

    /// Leaves out text that holds no token.
    void blank(clang::FileID File, unsigned Begin, unsigned End);
    /// Has the macro invocation that starts with this token printed as its expansion, less its `omp` pragmas.
    void expandWithoutOpenMP(unsigned Index) { WithoutOpenMP.insert(Index); }

    /// All the tokens that came from the same text as this one.
    TokenRange unit(unsigned Index) const;
    const FileText &text(clang::FileID File) const;

    const TokenLog &Log;
    /// Other text for single tokens, wherever they are printed outside a replacement.
    std::map<unsigned, std::string> Respelled;

private:
    /// A token, with the location that it had before some enclosing macros were expanded.
    struct Item {
        unsigned Index;
        clang::SourceLocation Loc;
    };
    /// System macros that must be expanded after all, by the location of their name.
    using Opened = std::set<clang::SourceLocation>;

    std::vector<FileText::Line> removeLoopPragmas(clang::SourceLocation For);
    std::string printUnits(TokenRange Range, llvm::ArrayRef<Replacement> Edits) const;
    std::string printItems(llvm::ArrayRef<Item> Items, llvm::ArrayRef<Replacement> Edits, Opened Open) const;
    std::optional<std::string> printInvocation(clang::SourceLocation Name, llvm::ArrayRef<Item> Items,
                                               llvm::ArrayRef<Replacement> Edits, const Opened &Open) const;
    clang::SourceLocation systemMacroOf(clang::SourceLocation Loc, const Opened &Open) const;
    std::string spell(unsigned Index) const;
    bool respells(unsigned Begin, unsigned End) const;

    Reporter &Report;
    mutable std::map<clang::FileID, FileText> Texts;
    std::set<unsigned> WithoutOpenMP;
};

} // namespace hpf

#endif
