// Findings in the Static Analysis Results Interchange Format, version 2.1.0.
#ifndef HPF_REWRITE_SARIF_H
#define HPF_REWRITE_SARIF_H

#include "frontend/Findings.h"

namespace hpf {

std::string exportSarif(llvm::ArrayRef<Finding> Findings);

} // namespace hpf

#endif
