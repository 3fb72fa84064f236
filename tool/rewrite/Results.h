// What a check does with its diagnostics.
#ifndef HPF_REWRITE_RESULTS_H
#define HPF_REWRITE_RESULTS_H

#include "frontend/Findings.h"

namespace hpf {

// Fixes.cpp: applies and exports fix-its.
/// Changes the files by each finding's sure fix, or with `Guesses` by its first one, unless that collides
/// with an earlier fix. Says on `Log` what it did, and returns the number of fixes.
llvm::Expected<unsigned> applyFixes(llvm::ArrayRef<Finding> Findings, bool Guesses, llvm::raw_ostream &Log);

/// The findings with their sure fixes, as the YAML that clang-apply-replacements reads.
std::string exportFixes(llvm::ArrayRef<Finding> Findings, llvm::StringRef MainFile);

// Sarif.cpp: findings in the Static Analysis Results Interchange Format, version 2.1.0.
std::string exportSarif(llvm::ArrayRef<Finding> Findings);

} // namespace hpf

#endif
