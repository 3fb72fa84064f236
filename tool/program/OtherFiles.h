// What a file has to say to the others, and which of its warnings they may make untrue.
#ifndef HPF_PROGRAM_OTHERFILES_H
#define HPF_PROGRAM_OTHERFILES_H

#include "link/Summary.h"
#include "program/Program.h"

namespace hpf {

/// A `#pragma` or `_Pragma` outside the system's headers.
struct Pragma {
    clang::SourceLocation At;
    std::string Text;
};

/// `Flags` are those of the real compiler.
FileSummary summarize(const Program &P, llvm::ArrayRef<Pragma> Pragmas, llvm::ArrayRef<std::string> Flags);

/// Whether the statement calls a function of another file, or uses a pointer that one may have set.
bool dependsOnOtherFiles(const Program &P, const clang::Stmt *S);

} // namespace hpf

#endif
