// Has the real compiler answer `__has_builtin(x)` and its kin.
#ifndef HPF_SOURCE_FEATURETESTS_H
#define HPF_SOURCE_FEATURETESTS_H

#include <clang/Lex/Preprocessor.h>

namespace hpf {

/// The operators whose answers depend on the compiler.
llvm::ArrayRef<llvm::StringRef> featureTests();

/// Returns a macro for each operator, as the text after `#define`. The command runs when one of them is
/// first expanded.
std::vector<std::string> forwardFeatureTests(clang::Preprocessor &PP,
                                             llvm::ArrayRef<llvm::StringRef> Operators,
                                             llvm::ArrayRef<std::string> Command);

} // namespace hpf

#endif
