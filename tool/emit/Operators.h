// Prints what the partial results of a reduction start from, and how two of them combine.
#ifndef HPF_EMIT_OPERATORS_H
#define HPF_EMIT_OPERATORS_H

#include "emit/Rewriter.h"

namespace hpf {

std::string typeOfElement(const Rewriter &R, const Reduction &Of);

/// Whether each copy starts with the program's value, since no constant would behave as that does.
bool startsFromValue(const Reduction &R);
/// What a copy starts with otherwise.
std::string identityOf(const Rewriter &Outside, const Reduction &R);

/// `Into` combined with `From`, which stands for later iterations. `Start` is what the copies started with.
std::string combined(const Reduction &R, const std::string &Into, const std::string &From,
                     const std::string &Start);
/// For an extreme, whether the one is strictly better, as its statements compare.
std::string isBetter(const Reduction &R, const std::string &One, const std::string &Other);

/// The operator for `omp simd`. Lanes of a floating-point sum must start from -0, so that has its own.
std::string simdOperator(const Reduction &R);

} // namespace hpf

#endif
