// What the source says about an array that is handed to the library or to an extrinsic function.
#ifndef HPF_PROGRAM_ARGUMENTS_H
#define HPF_PROGRAM_ARGUMENTS_H

#include "program/Program.h"

namespace hpf {

/// The code of <hpf/library.h> for a type, by its name; "HPF_BYTES" if there is none.
llvm::StringRef typeCode(const clang::ASTContext &Context, clang::QualType Type);

struct ArrayArgument {
    /// A constant, an expression, or else the length of the array after `Stars` dereferences.
    struct Extent {
        std::optional<int64_t> Constant;
        const clang::Expr *Value = nullptr;
        unsigned Stars = 0;
    };

    const clang::Expr *Value = nullptr; ///< Without conversions.
    clang::QualType Element;
    bool IsTable = false;             ///< Of row pointers.
    unsigned Rank = 0;                ///< 0 if only the run can tell.
    std::vector<Extent> Extents;      ///< Empty if only the run can tell.
    const Directive *Shape = nullptr; ///< If the extents are from one; they then hold only for plain memory.
};

/// For an expression of array or pointer type.
ArrayArgument describeArgument(const Program &P, const clang::Expr *Argument);

/// The definition that a statement is in, or null.
const clang::FunctionDecl *functionAround(const Unit &U, const clang::Stmt *S);

} // namespace hpf

#endif
