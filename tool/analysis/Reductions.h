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

} // namespace hpf

#endif
