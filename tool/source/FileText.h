// The text of a source file, with its preprocessor lines marked.
#ifndef HPF_SOURCE_FILETEXT_H
#define HPF_SOURCE_FILETEXT_H

#include "source/TokenLog.h"

namespace hpf {

class FileText {
public:
    /// A preprocessor directive, without its last line break.
    struct Line {
        unsigned Begin, End;
        std::string Keyword, Word; ///< As "pragma" and "once".
        bool IsSkipped;            ///< In a branch that Clang did not take.
        /// The first token after the line, if it is code in such a branch.
        std::optional<unsigned> SkippedCode;

        bool IsDropped = false;
        bool HasNumber = false;

        bool isConditional() const;
    };

    FileText(const TokenLog &Log, clang::FileID File);

    llvm::StringRef slice(unsigned Begin, unsigned End) const { return Text.slice(Begin, End); }
    unsigned size() const { return Text.size(); }
    llvm::ArrayRef<Line> lines() const { return Lines; }

    /// Takes out the pragmas in this range that must be followed by a loop, and returns them.
    std::vector<Line> dropLoopPragmas(unsigned Begin, unsigned End);

    /// Turns this range into white space, with the lines that start in it.
    void blank(unsigned Begin, unsigned End);
    bool hasBlanks() const { return !Blanked.empty(); }

    /// The text between two tokens, fit to be copied anywhere: comments, pragmas and line breaks stay, while
    /// other directives and skipped branches go.
    std::string portable(unsigned Begin, unsigned End) const;

    /// The directives that `portable` drops and that the rest of the file still needs, each on a new line.
    std::string lasting(unsigned Begin, unsigned End) const;

private:
    bool isSkipped(unsigned Offset) const;
    llvm::ArrayRef<Line> linesWithin(unsigned Begin, unsigned End) const;

    llvm::StringRef Text;
    std::string Blanked; ///< The copy that `Text` names once it differs from the file.
    std::vector<Line> Lines;
    std::map<unsigned, unsigned> Skipped;
};

} // namespace hpf

#endif
