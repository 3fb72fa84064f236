// Which reductions -fhpf-reproducible changes.
#ifndef HPF_ANALYSIS_REPRODUCIBLE_H
#define HPF_ANALYSIS_REPRODUCIBLE_H

#include "analysis/Reductions.h"

namespace hpf {

/// Such a sum goes through bins, in every mode, and is never reassociated by the compiler.
inline bool isReproducibleSum(const Unit &U, const Reduction &R) {
    return U.Opts.Reproducible && R.Op == ReductionOp::Add && R.Element->isFloatingType();
}

} // namespace hpf

#endif
