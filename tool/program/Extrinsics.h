// What a call of an extrinsic function hands over, and what must come back.
#ifndef HPF_PROGRAM_EXTRINSICS_H
#define HPF_PROGRAM_EXTRINSICS_H

#include "program/Arguments.h"

namespace hpf {

/// An argument that points to data.
struct PassedPointer {
    ArrayArgument Array;
    bool IsWritten = false;

    /// For a serial function that may store to plain memory: how far that reaches.
    enum { Unknown, Object, OneElement, Declared, Shaped, Block } Reach = Unknown;
    const clang::Expr *Whole = nullptr; ///< Object: the lvalue that the argument points into.
    /// Declared: the parameter's first extent, which may name other parameters; or else its constant.
    const clang::Expr *Length = nullptr;
    int64_t FixedLength = 0;
};

/// One for each argument. Reports those that cannot be passed, and a result that cannot come back.
std::vector<std::optional<PassedPointer>> analyzeExtrinsicCall(const Program &P, const clang::CallExpr *Call);

/// Reports the mapped arrays that the body of an extrinsic function names itself.
void checkExtrinsicBody(const Program &P, const clang::FunctionDecl *Definition);

} // namespace hpf

#endif
