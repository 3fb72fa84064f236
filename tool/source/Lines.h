// Questions about the preprocessor's lines among the program's tokens. Comments and strings hold none.
#ifndef HPF_SOURCE_LINES_H
#define HPF_SOURCE_LINES_H

#include "source/TokenLog.h"

namespace hpf {

/// Whether a line that starts in one of these ways stands between the first and the last of the tokens. A
/// start is spelt with single spaces and no `#`, as "define" or "pragma omp". `_Pragma` counts as "pragma",
/// and a pragma in a skipped branch does not count.
bool holdsLine(const TokenLog &Log, TokenRange Tokens, llvm::ArrayRef<llvm::StringRef> Starts);

} // namespace hpf

#endif
