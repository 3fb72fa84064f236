// A loop inside a parallel nest, and the form of its header.
#ifndef HPF_IR_LOOP_H
#define HPF_IR_LOOP_H

#include "directive/Directive.h"
#include "ir/Poly.h"

namespace hpf {

/// for (Index = First; Index Relation Bound; Index += Step)
struct Header {
    const clang::VarDecl *Index = nullptr; ///< Null if the header has another form.
    const clang::Expr *First = nullptr;    ///< The index itself if the header does not set it.
    const clang::Expr *Bound = nullptr;
    const clang::Expr *Step = nullptr; ///< Null for 1.
    bool Subtracts = false;
    clang::BinaryOperatorKind Relation = clang::BO_LT;
    bool DeclaresIndex = false;
    bool DoesMore = false;  ///< It also sets or steps other variables.
    bool FitsOpenMP = true; ///< It has the canonical form that `omp simd` takes.

    /// Why there is no index, and where.
    const char *Problem = nullptr;
    clang::SourceRange Where;

    /// Whether `First` is another variable of the index's type, and so can be evaluated again.
    bool startsFromVariable() const;
};

Header parseHeader(const clang::ForStmt *For);
/// Fills in `Step` and `Subtracts`, if the store to the variable only adds to it.
bool parseStep(const clang::Expr *E, const clang::VarDecl *Index, Header &H);
/// The operands of a list, without their parentheses. Accepts null.
std::vector<const clang::Expr *> commaParts(const clang::Expr *E);

/// Whether the type is unsigned, with values that the runtime's signed indices cannot hold.
bool isWide(clang::QualType Type);

/// A loop has no trips unless `First Relation Bound`. Both are invariant, and can be evaluated if the loops
/// around it have trips.
struct Entry {
    Poly First, Bound;
    clang::BinaryOperatorKind Relation;
    bool IsWide;    ///< They are compared as unsigned numbers.
    bool IsCertain; ///< They are constants that compare so.
};

struct Loop {
    const clang::Stmt *Statement = nullptr; ///< for, while or do
    const clang::ForStmt *For = nullptr;
    const Loop *Parent = nullptr;
    unsigned Depth = 0;
    const Directive *Mark = nullptr;
    Header Head;
    Poly Index, First, Bound, Step;
    bool HasInnerLoop = false;
    bool IsLeftEarly = false;
    std::optional<Entry> Entered; ///< If code before the nest can tell whether it has trips.

    /// 1 or -1; 0 if only the run can tell.
    int direction() const;
    /// The farthest value that the index may take, if the direction is known.
    Poly limit() const;
    bool isWithin(const Loop *Outer) const { return this == Outer || (Parent && Parent->isWithin(Outer)); }
    /// The innermost loop that both are within.
    const Loop *commonWith(const Loop *Other) const {
        return Other->isWithin(this) ? this : Parent->commonWith(Other);
    }
    bool isRectangular() const { return First.isInvariant() && Bound.isInvariant() && Step.isInvariant(); }
    /// Whether it and the loops around it take every value in their ranges.
    bool takesAllValues() const {
        return Head.Index && isRectangular() && (Step == 1 || Step == -1) &&
               (!Parent || Parent->takesAllValues());
    }
};

/// The index's type, by a name that needs no declaration.
std::string indexType(const Loop &L);

} // namespace hpf

#endif
