// A reduction of a loop, and how its statements choose between values.
#ifndef HPF_IR_REDUCTION_H
#define HPF_IR_REDUCTION_H

#include "directive/Directive.h"
#include "ir/Extent.h"
#include "source/Unit.h"

namespace hpf {

/// Why a loop is not divided, in words for the user.
struct Obstacle {
    clang::SourceRange Where;
    std::string Cause, Remedy;
};

/// How the statements of a maximum or a minimum choose. Where they differ, the reduction has an obstacle.
struct Selection {
    struct Offer {
        const clang::Expr *Store;
        const clang::Expr *Candidate, *Held; ///< The operands of the comparison, which are always evaluated.
        clang::QualType Type;                ///< Of the comparison.
    };
    enum NaNRule {
        KeepsHeld,      ///< `if (e > m) m = e`
        TakesCandidate, ///< `m = m > e ? m : e`
        TakesNumber     ///< `m = fmax(m, e)`
    };

    std::vector<Offer> Offers;
    /// The type that they compare in, if that does not order the variable's values as its own type does.
    clang::QualType Foreign;
    NaNRule OnNaN = KeepsHeld;
    bool LastWins = false;      ///< A tie.
    bool IsOfMagnitudes = true; ///< No candidate is a negative zero, nor below zero.
    bool MayOverflow = false;   ///< An integer candidate may not fit the variable.
};

struct Reduction {
    enum StorageKind {
        Scalar,
        Array,  ///< Unmapped and of known size: each thread has a copy.
        Table,  ///< Of row pointers: each thread has a copy of its rows, as far as `Size` says.
        Scatter ///< Mapped, behind a pointer, or implied: each thread has the parts that it touches.
    };

    const clang::Expr *Item = nullptr;
    StorageKind Storage = Scalar;
    clang::QualType Element;
    Extent Size;
    ReductionOp Op = ReductionOp::Inferred;

    /// Where the body names the item; for a scatter, the whole element.
    std::vector<const clang::Expr *> Uses;
    std::vector<const clang::Expr *> Stores;
    Selection Picks; ///< For `max` and `min`.
    /// maxloc and minloc: what is assigned along with the item.
    std::vector<Reduction> Locations;

    /// If set, partial results cannot be combined into what the statements give.
    std::optional<Obstacle> Unordered;
    bool IsImplied = false; ///< No clause names it.

    /// As for `cell[k].mass += m`, which only an implied reduction can be. Other values lie in between.
    bool isOfMembers() const {
        return IsImplied &&
               Item->getType()->getPointeeOrArrayElementType()->getBaseElementTypeUnsafe()->isRecordType();
    }
    /// Whether OpenMP's operators, and <hpf/generated.h>'s for sums, take the type.
    bool hasPlainType() const {
        using clang::BuiltinType;
        const auto *Type = Element->getAs<BuiltinType>();
        return Type && ((Type->isInteger() && Type->getKind() != BuiltinType::Bool) ||
                        llvm::is_contained({BuiltinType::Float, BuiltinType::Double, BuiltinType::LongDouble},
                                           Type->getKind()));
    }
    bool hasDeclaredSize() const { return Storage == Scalar || Storage == Array; }
    bool isLogical() const { return Op == ReductionOp::And || Op == ReductionOp::Or; }
    bool isExtreme() const { return Op == ReductionOp::Min || Op == ReductionOp::Max; }

    /// The values for which the result of an extreme depends on the order of the iterations. The order of
    /// zeros is followed for a scalar alone.
    bool mindsNaN() const { return Picks.OnNaN == Selection::TakesCandidate; }
    bool mindsZeros() const {
        return isExtreme() && Element->isFloatingType() && Storage == Scalar && Locations.empty() &&
               !Picks.IsOfMagnitudes && Picks.OnNaN != Selection::TakesNumber;
    }
    bool mindsOrder() const { return mindsNaN() || mindsZeros() || Picks.MayOverflow; }
};

const char *spelling(ReductionOp Op);

/// Strips subscripts until it comes to one of the uses, or can go no further.
template <class Uses> const clang::Expr *useBehind(const clang::Expr *Lvalue, const Uses &All) {
    const auto *Element = llvm::dyn_cast<clang::ArraySubscriptExpr>(Lvalue);
    return Element && !llvm::is_contained(All, Lvalue)
               ? useBehind(Element->getBase()->IgnoreParenImpCasts(), All)
               : Lvalue;
}

/// Such a sum goes through bins, in every mode, and is never reassociated by the compiler.
inline bool isReproducibleSum(const Unit &U, const Reduction &R) {
    return U.Opts.Reproducible && R.Op == ReductionOp::Add && R.Element->isFloatingType();
}

} // namespace hpf

#endif
