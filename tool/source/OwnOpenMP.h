// The program's own OpenMP. The real compiler always has OpenMP on, for the generated code, so the pragmas
// that the program's flags leave without effect must not reach it.
#ifndef HPF_SOURCE_OWNOPENMP_H
#define HPF_SOURCE_OWNOPENMP_H

#include "source/Printer.h"

namespace hpf {

/// Clang parses with OpenMP off. These definitions take the place of `-fopenmp` and `-fopenmp-simd`.
constexpr const char *OpenMPMacro = "_OPENMP=201511", *OpenMPSimdMacro = "hpf_openmp_simd";

/// Whether the program is compiled with `-fopenmp`.
bool hasOwnOpenMP(const clang::Preprocessor &PP);

/// Whether an OpenMP pragma stands between the first and the last of the tokens, and may take effect.
bool holdsOpenMP(const TokenLog &Log, TokenRange Tokens);
/// The same, or a pragma for GCC or Clang, which may need a loop right after it.
bool holdsActivePragma(const TokenLog &Log, TokenRange Tokens);

/// Appends where each such pragma starts, while the preprocessor runs.
void collectIdlePragmas(clang::Preprocessor &PP, std::vector<clang::SourceLocation> &Pragmas);

/// Keeps them out of all that is printed from now on. Returns the edits that the whole file needs for that.
Replacements omitPragmas(Printer &Print, llvm::ArrayRef<clang::SourceLocation> Pragmas);

} // namespace hpf

#endif
