// Makes the program's own conditionals see the real compiler, while system headers see Clang.
#ifndef HPF_SOURCE_IDENTITY_H
#define HPF_SOURCE_IDENTITY_H

#include <clang/Lex/Preprocessor.h>

namespace hpf {

/// `Predefines` is the real compiler's `-dM -E` output, and `Command` runs it. Either may be empty. Call
/// before parsing.
void poseAsRealCompiler(clang::Preprocessor &PP, llvm::StringRef Predefines,
                        llvm::ArrayRef<std::string> Command);

/// Has the text read first, as that of a system header.
void predefine(clang::Preprocessor &PP, llvm::StringRef Text);

/// Defines the macro as this number from here on.
void defineNumber(clang::Preprocessor &PP, llvm::StringRef Name, llvm::StringRef Number,
                  clang::SourceLocation At);

} // namespace hpf

#endif
