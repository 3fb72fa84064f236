// The reductions of a loop: what its clauses name, and how its statements use that.
#ifndef HPF_ANALYSIS_REDUCTIONS_H
#define HPF_ANALYSIS_REDUCTIONS_H

#include "ir/Reduction.h"
#include "program/Program.h"

namespace hpf {

/// Reports every use that is not a reduction statement.
std::vector<Reduction> findReductions(const Program &P, const Directive &Mark);

/// The reduction that these lvalues in `Item` make up, if only reduction statements of one operator use them.
std::optional<Reduction> reductionOf(const Program &P, const Directive &Mark, const clang::Expr *Item,
                                     const std::vector<const clang::Expr *> &Elements);

/// Code that picks the larger or the smaller of two values, in any of its spellings.
struct Choice {
    struct Side {
        const clang::Expr *Compared = nullptr; ///< Always evaluated.
        const clang::Expr *Again = nullptr;    ///< The copy that is evaluated if it wins, as in a macro.
    };

    ReductionOp Op;
    /// The first wins if the test holds, and so the second wherever one of them is a NaN.
    Side First, Second;
    clang::QualType Type; ///< Both are converted to it.
    bool IsStrict = true;
    bool SkipsNaN = false; ///< As fmax does; then the order of the two means nothing.
};

/// `Test ? Taken : Other`, or an `if` to that effect.
std::optional<Choice> choiceBy(const clang::Expr *Test, const clang::Expr *Taken, const clang::Expr *Other);
/// A conditional, a statement expression around one, fmax or fmin, or a call of a function that does no more.
std::optional<Choice> choiceIn(const Unit &U, const clang::Expr *Value);

/// Whether `Outer` holds every value of the real type `Inner`.
bool holdsAllOf(const clang::ASTContext &Context, clang::QualType Outer, clang::QualType Inner);
/// Whether a value that the marked loop computes is never negative, nor a negative zero.
bool isMagnitude(const Program &P, const Directive &Mark, const clang::Expr *E, unsigned Depth = 0);

} // namespace hpf

#endif
