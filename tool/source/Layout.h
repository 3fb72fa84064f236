// Lays out the rewritten file: indentation, long lines, and `#line`.
//
// Those who print say only where a line starts, and whether it is the program's or generated. They do so with
// marks, which are resolved once the whole file stands.
//
// For a reader, the program's lines are indented like the generated ones around them, and those are numbered
// as lines of "<generated>". For a compiler, the program's lines keep their columns, and each generated line
// has the number of its loop, so that debuggers and coverage tools meet no other file.
#ifndef HPF_SOURCE_LAYOUT_H
#define HPF_SOURCE_LAYOUT_H

#include "source/Unit.h"

namespace hpf {

namespace marks {

/// Around the text that takes the place of the statement at `At`. Depths in it count from its own line.
std::string begin(clang::SourceLocation At);
std::string end();
/// Each starts a line.
std::string generated(unsigned Depth);
std::string directive();
std::string source(clang::SourceLocation At, unsigned Depth);
/// The program's text goes on, as it was indented before.
std::string resume(clang::SourceLocation At);

bool areIn(llvm::StringRef Text);

} // namespace marks

std::string layOut(const Unit &U, llvm::StringRef Text);

} // namespace hpf

#endif
