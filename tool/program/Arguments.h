// What a call hands to a routine of the library or to an extrinsic function, and what must come back.
#ifndef HPF_PROGRAM_ARGUMENTS_H
#define HPF_PROGRAM_ARGUMENTS_H

#include "program/Program.h"

namespace hpf {

struct ArrayArgument {
    /// A constant, an expression, or else the length of the array after `Stars` dereferences.
    struct Extent {
        std::optional<int64_t> Constant;
        const clang::Expr *Value = nullptr;
        unsigned Stars = 0;
    };

    const clang::Expr *Value = nullptr; ///< Without conversions.
    clang::QualType Element;
    unsigned Tables = 0;              ///< The levels of pointers above its rows.
    unsigned Rank = 0;                ///< 0 if only the run can tell.
    std::vector<Extent> Extents;      ///< Empty if only the run can tell.
    const Directive *Shape = nullptr; ///< If the extents are from one; they then hold only for plain memory.
};

/// For an expression of array or pointer type.
ArrayArgument describeArgument(const Program &P, const clang::Expr *Argument);

/// A call of a routine of <hpf/routines.h>. The members follow those of hpf_request.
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

/// An argument of an extrinsic function that points to data.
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
