// Makes the program's own conditionals see the real compiler, while system headers see Clang.
#ifndef HPF_SOURCE_IDENTITY_H
#define HPF_SOURCE_IDENTITY_H

#include <clang/Lex/Preprocessor.h>

namespace hpf {

/// `Predefines` is the real compiler's `-dM -E` output. Call before parsing.
void poseAsRealCompiler(clang::Preprocessor &PP, llvm::StringRef Predefines);

} // namespace hpf

#endif
