// Sets aside the parts of a file that have errors, so that the later stages can check the rest.
#ifndef HPF_FRONTEND_RECOVERY_H
#define HPF_FRONTEND_RECOVERY_H

#include "directive/Reader.h"

namespace hpf {

/// Takes away the bodies of the functions, and the initializers of the variables, that hold an error in their
/// C. Calls of such a function then count as harmless.
void dropBrokenCode(clang::ASTContext &Context, const DirectiveReader &Reader,
                    llvm::ArrayRef<clang::SourceLocation> Errors);

/// Removes the directives that hold an error, and those whose errors could only follow from that. Returns
/// whether there were any.
bool dropBrokenDirectives(Directives &All, const DirectiveReader &Reader,
                          llvm::ArrayRef<clang::SourceLocation> Errors);

} // namespace hpf

#endif
