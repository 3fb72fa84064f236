// Calls of the routines of <hpf/routines.h>, sorted into the parts of a request and checked.
#ifndef HPF_PROGRAM_ROUTINES_H
#define HPF_PROGRAM_ROUTINES_H

#include "program/Arguments.h"

namespace hpf {

/// The members follow those of hpf_request.
struct RoutineCall {
    std::string Name;
    llvm::StringRef Family; ///< The runtime's function is hpf_library_<Family>.
    llvm::StringRef Op;
    std::vector<llvm::StringRef> Flags;
    std::optional<ArrayArgument> Result, Source, Mask, Other;
    std::vector<ArrayArgument> Indices;
    const clang::Expr *Dim = nullptr, *Shift = nullptr, *Exclusive = nullptr, *Boundary = nullptr;
};

/// For a call that has a routineName. Reports whatever can be seen to be wrong, and then returns nothing.
std::optional<RoutineCall> analyzeRoutine(const Program &P, const clang::CallExpr *Call);

} // namespace hpf

#endif
