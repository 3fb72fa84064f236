// Applies and exports fix-its.
#ifndef HPF_REWRITE_FIXES_H
#define HPF_REWRITE_FIXES_H

#include "frontend/Findings.h"

namespace hpf {

/// Changes the files by each finding's sure fix, or with `Guesses` by its first one, unless that collides
/// with an earlier fix. Says on `Log` what it did, and returns the number of fixes.
llvm::Expected<unsigned> applyFixes(llvm::ArrayRef<Finding> Findings, bool Guesses, llvm::raw_ostream &Log);

/// The findings with their sure fixes, as the YAML that clang-apply-replacements reads.
std::string exportFixes(llvm::ArrayRef<Finding> Findings, llvm::StringRef MainFile);

} // namespace hpf

#endif
