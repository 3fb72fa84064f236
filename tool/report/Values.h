// Likely values for the sizes and bounds that only a run can tell. They serve examples, and never code.
#ifndef HPF_REPORT_VALUES_H
#define HPF_REPORT_VALUES_H

#include "program/Program.h"

namespace hpf {

/// A variable has the value that its first definition gives it when the program gets no arguments; a
/// parameter, its first argument's; and the index of a loop, the one in the middle.
class Values {
public:
    static constexpr int64_t UnknownOffset = 1;
    using Assumptions = std::map<std::string, std::string>;

    explicit Values(const Program &P);

    /// A variable without a usable definition takes `Unknown`, from then on. No result is beyond 2^40.
    std::optional<int64_t> of(const clang::Expr *E, int64_t Unknown);
    std::optional<int64_t> of(const Poly &Value, int64_t Unknown);
    /// For an operand of a directive, whose align dummies are all `Dummy`.
    std::optional<int64_t> of(const Directive &D, const Operand &O, int64_t Unknown, int64_t Dummy = 0);
    /// The first extent of an array type.
    std::optional<int64_t> extentOf(clang::QualType Type);
    std::optional<int64_t> sizeOf(clang::QualType Type);

    /// The first constant bound of a parallel loop, if there is one.
    int64_t UnknownSize = 1000;
    /// The variables that the results so far rest on.
    Assumptions Assumed;

private:
    std::optional<int64_t> evaluate(const clang::Expr *E);
    std::optional<int64_t> binary(const clang::BinaryOperator *E);
    std::optional<int64_t> atom(const Atom &A, int64_t Unknown);
    std::optional<int64_t> named(const clang::ValueDecl *D, const clang::Expr *Use);
    std::optional<int64_t> middle(const clang::ValueDecl *Index, const clang::Expr *Use);
    int64_t usual(const clang::ValueDecl *D);

    const Program &P;
    llvm::DenseMap<const clang::Decl *, int64_t> Known;
    const Directive *Current = nullptr;
    int64_t Fallback = 0, DummyValue = 0;
    unsigned Depth = 0; ///< Of definitions being followed.
};

/// The variable or member that an expression names, or the function that it calls; else null.
const clang::ValueDecl *declarationNamed(const clang::Expr *E);

} // namespace hpf

#endif
