// Rewrites a whole file.
#ifndef HPF_INSTRUMENT_FILE_H
#define HPF_INSTRUMENT_FILE_H

#include "ir/Module.h"
#include "program/Program.h"

namespace hpf {

std::string rewriteFile(const Program &P, const Module &M, llvm::ArrayRef<clang::SourceLocation> IdlePragmas);

} // namespace hpf

#endif
