// Prints the rewritten file.
#ifndef HPF_EMIT_FILE_H
#define HPF_EMIT_FILE_H

#include "passes/Chains.h"
#include "passes/Regions.h"

namespace hpf {

std::string emitFile(const Program &P, const std::vector<Construct> &Constructs, const Chains &Tiled,
                     const Regions &Safe, llvm::ArrayRef<clang::SourceLocation> IdlePragmas);

} // namespace hpf

#endif
