// How a value moves from one iteration of an inner loop to the next.
#ifndef HPF_PASSES_TRENDS_H
#define HPF_PASSES_TRENDS_H

#include "ir/Nest.h"

namespace hpf {

enum class Trend {
    Fixed,
    Monotone, ///< It never turns back, so the first and the last iteration have its extremes.
    Unknown
};

/// For an expression in the loop's body, at any given iteration of the loops in between. Their bounds count
/// too. Shared memory is taken not to change.
Trend trendOfValue(const Nest &N, const clang::Expr *E, const Loop &L);
/// Of an lvalue, or else the value of a pointer.
Trend trendOfAddress(const Nest &N, const clang::Expr *E, const Loop &L);

/// As `if (v > top) v = top;`, perhaps with a second such test behind `else`.
bool isClamp(const Unit &U, const clang::Stmt *S);
/// Whether floating-point arithmetic goes into the subscripts.
bool isRounded(const Nest &N, const clang::Expr *Element);
/// Whether such a value is then looked up in a table, or multiplied other than by the length of a row.
bool magnifiesRounding(const Nest &N, const clang::Expr *Element, bool HasRows);

} // namespace hpf

#endif
