// The reductions of a loop: what its clauses name, and how its statements use that.
#ifndef HPF_ANALYSIS_REDUCTIONS_H
#define HPF_ANALYSIS_REDUCTIONS_H

#include "analysis/Program.h"

namespace hpf {

struct Reduction {
    enum StorageKind {
        Scalar,
        Array,  ///< Unmapped and of known size: each thread has a copy.
        Scatter ///< Mapped, behind a pointer, or implied: each thread has the parts that it touches.
    };

    const clang::Expr *Item = nullptr;
    StorageKind Storage = Scalar;
    clang::QualType Element;
    ReductionOp Op = ReductionOp::Inferred;

    /// Where the body names the item; for a scatter, the whole element.
    std::vector<const clang::Expr *> Uses;
    /// Assignments `m = fmax(m, e)`, each with its `e`. They skip a NaN on either side.
    std::map<const clang::Stmt *, const clang::Expr *> Extremes;

    /// maxloc and minloc: what is assigned along with the item, the item's stores, and who wins a tie.
    std::vector<Reduction> Locations;
    std::vector<const clang::Expr *> Stores;
    bool LastWins = false;

    bool IsImplied = false; ///< No clause names it.

    /// As for `cell[k].mass += m`, which only an implied reduction can be. Other values lie in between.
    bool isOfMembers() const {
        return IsImplied &&
               Item->getType()->getPointeeOrArrayElementType()->getBaseElementTypeUnsafe()->isRecordType();
    }
    bool isLogical() const { return Op == ReductionOp::And || Op == ReductionOp::Or; }
};

/// Reports every use that is not a reduction statement.
std::vector<Reduction> findReductions(const Program &P, const Directive &Mark);

/// The reduction that these lvalues in `Item` make up, if only reduction statements of one operator use them.
std::optional<Reduction> reductionOf(const Program &P, const Directive &Mark, const clang::Expr *Item,
                                     const std::vector<const clang::Expr *> &Elements);

const char *spelling(ReductionOp Op);

} // namespace hpf

#endif
