// Suggestions: warnings that are given only on request, as clang-tidy and the language server make it.
#ifndef HPF_ADVICE_ADVICE_H
#define HPF_ADVICE_ADVICE_H

#include "passes/Common.h"

namespace hpf {

/// Gives all that are asked for. The file has no errors.
void advise(const Program &P, const std::vector<Construct> &Constructs);

/// Which of a file's pointers are surely different, although the program exchanges them.
class Origins {
public:
    explicit Origins(const Program &P);

    /// Whether no two of these arrays and pointers ever lead into one object.
    bool areDistinct(std::vector<const clang::VarDecl *> Variables, unsigned Depth = 0) const;
    /// Whether each row pointer of this type is an allocation of its own.
    bool rowsAreDistinct(clang::QualType Row) const;
    /// Whether no other file can name it. One with a `main` and no calls into others is the whole program.
    bool isOwn(const clang::NamedDecl *D) const { return IsWholeProgram || !D->isExternallyVisible(); }

private:
    bool isFresh(const clang::Expr *E) const { return E && (U.isNull(E) || P.Calls.returnsOwnMemory(E)); }

    const Program &P;
    const Unit &U;
    /// The last two statements of `t = u; u = v; v = t;`, each with the variable that it does not set.
    std::map<const clang::Stmt *, const clang::VarDecl *> Exchanges;
    bool IsWholeProgram = false;
};

/// An unmarked loop, analyzed as if it were marked.
struct Candidate {
    std::unique_ptr<Directive> Mark;
    std::unique_ptr<Nest> N;
    std::string Proviso; ///< What the proof of its independence takes on trust, if anything.
};

std::vector<Candidate> findCandidates(const Program &P, llvm::ArrayRef<const Nest *> Marked,
                                      const Origins &Pointers);
void suggestIndependent(const Candidate &C);

/// Suggests `shape` and `distribute` for the arrays that these nests run over.
void suggestMappings(const Program &P, llvm::ArrayRef<const Nest *> Nests, const Origins &Pointers);

/// Fix-its that add directives, which are given by their words after `hpf`. Each is empty where the text has
/// no place for one.
clang::FixItHint directiveBefore(const Unit &U, const clang::Stmt *S, llvm::StringRef Words);
/// After the semicolon that ends the declaration or statement in which this token stands.
clang::FixItHint directivesAfter(const Unit &U, clang::SourceLocation Last,
                                 llvm::ArrayRef<std::string> Lines);

} // namespace hpf

#endif
