// Fix-its that add directives. Each is empty where the text has no place for one.
#ifndef HPF_ADVICE_INSERTION_H
#define HPF_ADVICE_INSERTION_H

#include "source/Unit.h"

namespace hpf {

/// A directive is given by its words after `hpf`.
clang::FixItHint directiveBefore(const Unit &U, const clang::Stmt *S, llvm::StringRef Words);
/// After the semicolon that ends the declaration or statement in which this token stands.
clang::FixItHint directivesAfter(const Unit &U, clang::SourceLocation Last,
                                 llvm::ArrayRef<std::string> Lines);

/// A warning, with its fix-it if that is sure, and else with a note that offers it on this condition.
void suggest(const Unit &U, llvm::StringRef Group, clang::SourceRange Where, const llvm::Twine &Text,
             const clang::FixItHint &Fix, llvm::StringRef Proviso);

} // namespace hpf

#endif
