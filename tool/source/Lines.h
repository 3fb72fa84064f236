// Questions about the preprocessor's lines among the program's tokens. Comments and strings hold none.
#ifndef HPF_SOURCE_LINES_H
#define HPF_SOURCE_LINES_H

#include "source/TokenLog.h"
#include <clang/AST/Stmt.h>

namespace hpf {

/// Whether a line that starts in one of these ways stands between the first and the last of the tokens. A
/// start is spelt with single spaces and no `#`, as "define" or "pragma omp". `_Pragma` counts as "pragma",
/// and a line in a skipped branch does not count.
bool holdsLine(const TokenLog &Log, TokenRange Tokens, llvm::ArrayRef<llvm::StringRef> Starts);

/// Whether a pragma stands right before the token: a `#pragma` line, or a `_Pragma`, which no macro made and
/// which starts in one of these ways.
bool followsPragmaLine(const TokenLog &Log, unsigned Token);
bool followsPragmaOperator(const TokenLog &Log, unsigned Token, llvm::ArrayRef<llvm::StringRef> Starts);

/// The names in a piece of C, without those in its comments and strings.
std::vector<std::string> namesIn(llvm::StringRef Text);
/// A piece of C without the `#` lines that start in one of these ways. The others keep their numbers.
std::string withoutLines(const std::string &Text, llvm::ArrayRef<llvm::StringRef> Starts);

/// Whether the statement is the text of one file, and holds no such line.
bool isPlainText(const TokenLog &Log, const clang::Stmt *S, llvm::ArrayRef<llvm::StringRef> Starts);

} // namespace hpf

#endif
