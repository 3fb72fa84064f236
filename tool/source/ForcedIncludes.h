// The files that `-include` names.
#ifndef HPF_SOURCE_FORCEDINCLUDES_H
#define HPF_SOURCE_FORCEDINCLUDES_H

#include "source/TokenLog.h"

namespace hpf {

/// CMake's precompiled header calls itself a system header, which would make all that it includes such.
/// This has the pragma ignored in those files. Call before parsing.
void keepForcedIncludesOwn(clang::Preprocessor &PP);

/// Whether a line is `#pragma GCC system_header`, or Clang's form of it.
bool marksSystemHeader(llvm::StringRef Line);

/// The name as `-include` has it; empty for any other inclusion.
llvm::StringRef forcedName(const clang::Preprocessor &PP, const TokenLog::Include &Inclusion);

} // namespace hpf

#endif
