// Prints what looks at the candidates of extremes, for the rare values that plain combining gets wrong. See
// passes/Order.h.
#ifndef HPF_EMIT_WATCHES_H
#define HPF_EMIT_WATCHES_H

#include "emit/Rewriter.h"

namespace hpf {

struct Watch {
    enum KindType {
        /// Flags, each 1 if there was such a candidate.
        NaN,
        NegativeZero,
        Overflow,
        FarEnd, ///< The identity itself, which fmax prefers to the variable's NaN.
        /// Candidates, each with its iteration.
        Last,
        WinningZero
    };

    KindType Kind;
    const Reduction *Of;
    std::string Name, Type;

    bool isFlag() const { return Kind < Last; }
    std::string when() const { return Name + "_when"; }
};

class Watches {
public:
    Watches(Rewriter &Outside, const Kernel &Plan);

    /// What the body says in place of a part of a reduction statement, if that differs from its `Usual` text.
    std::optional<std::string> rewrite(const clang::Expr *E, llvm::function_ref<std::string()> Usual) const;
    /// The clauses for a vectorized loop that has the reduction.
    std::string simdClauses(const Reduction &R) const;
    /// Whether the loop must run again for the reduction, given the merged `hpf_all`. Empty if it never must.
    std::string needsRepeat(const Reduction &R, const std::string &Initial, const std::string &Merged) const;
    /// Corrects a scalar once it has the combined value.
    void correct(const Reduction &R, const std::string &Initial, Code &Out) const;

    std::vector<Watch> All;

private:
    std::string note(const Watch &W) const;

    Rewriter &Outside;
    const Kernel &Plan;
};

/// The innermost node for an operand's value: parentheses and conversions around it may be a macro's own.
const clang::Expr *coreOf(const clang::Expr *Operand);

/// Assignments that record the current iteration in the array `When`, for hpf_is_later. With `IsReversed`,
/// the earlier one counts as later.
std::string iterationMark(const Kernel &Plan, const std::string &When, bool IsReversed = false);

} // namespace hpf

#endif
