// What -fhpf-check adds to the text of a program; <hpf/check.h> is the other half.
#ifndef HPF_INSTRUMENT_CHECKS_H
#define HPF_INSTRUMENT_CHECKS_H

#include "emit/Rewriter.h"
#include "program/Program.h"

namespace hpf {

class Checks {
public:
    /// Drops the pragmas before loops that the checks will put into blocks.
    Checks(const Program &P, const std::vector<Construct> &Constructs, Printer &Print);

    /// Declarations for a pass over a nest. The pass's body is printed next.
    void declare(const Kernel &Next, Code &Out);

    /// The text of a node with its checks, if it needs a new one. Without them, it is `New`, or else
    /// `Parts()`.
    std::optional<std::string> add(Rewriter &R, const clang::Stmt *S, std::optional<std::string> New,
                                   llvm::function_ref<std::string()> Parts);
    /// The text of a subscript or dereference whose bounds are checked.
    std::optional<std::string> bounded(Rewriter &R, const clang::Stmt *S);

private:
    /// How the marked loops around a use see a variable, or something that they may reduce.
    struct Sharing {
        unsigned Inner = 0;     ///< So many of the innermost claims share it among their iterations.
        bool IsPrivate = false; ///< To each iteration of the claims around those.
    };

    bool applies(const Rewriter &R, const clang::Stmt *S) const;
    /// The loops around a node that have a claim of their own, innermost first. The nest is the last.
    std::vector<const Loop *> claimsAround(const Rewriter &R, const clang::Stmt *S) const;
    bool hasOwnClaim(const Loop &L) const;
    std::string claim(llvm::ArrayRef<const Loop *> Loops, llvm::StringRef Flags, unsigned Depth) const;
    Sharing sharingOf(const Rewriter &R, const clang::Stmt *Use, const clang::VarDecl *Variable) const;
    std::optional<unsigned> claimsThatReduce(const Rewriter &R, const clang::Expr *Lvalue) const;
    bool isTraced(const Rewriter &R, const clang::Expr *E) const;
    std::string reference(const Rewriter &R, const clang::Expr *E, bool Writes, const clang::Expr *Store,
                          const clang::Expr *Array) const;

    /// Each gives the text that goes before and after a node's own, if any does.
    using Wrapping = std::optional<std::pair<std::string, std::string>>;
    Wrapping traced(const Rewriter &R, const clang::Stmt *S);
    Wrapping tracedBytes(const Rewriter &R, const clang::Stmt *S);
    Wrapping tracedArgument(const Rewriter &R, const clang::Stmt *S);
    Wrapping markedPrivate(const Rewriter &R, const clang::Stmt *S);
    Wrapping placed(const Rewriter &R, const clang::Stmt *S);
    Wrapping innerLoop(const Rewriter &R, const clang::Stmt *S);
    Wrapping iteration(const Rewriter &R, const clang::Stmt *S);

    unsigned tagOf(const clang::Stmt *S) { return Tags.try_emplace(S, Tags.size() + 1).first->second; }

    const Program &P;
    const Unit &U;
    const Kernel *Plan = nullptr;
    unsigned NamedLevels = 0; ///< Those of the plan whose indices name an iteration.
    llvm::DenseMap<const clang::Stmt *, unsigned> Tags;
};

} // namespace hpf

#endif
