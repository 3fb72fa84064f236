// A `#pragma hpf` directive, parsed, type-checked and placed in the syntax tree.
#ifndef HPF_DIRECTIVE_DIRECTIVE_H
#define HPF_DIRECTIVE_DIRECTIVE_H

#include "source/TokenLog.h"
#include <clang/AST/Expr.h>
#include <deque>

namespace hpf {

constexpr unsigned MaxRank = 7;

enum class DirectiveKind {
    Processors,
    Template,
    Distribute,
    Align,
    Shape,
    Shadow,
    Dynamic,
    Redistribute,
    Realign,
    Inherit,
    Allocator,
    Deallocator,
    Independent,
    Forall,
    OnHome,
    Pure,
    Extrinsic
};

enum class Format { Whole, Block, Cyclic, GenBlock, Indirect };

enum class ReductionOp { Inferred, Add, Multiply, BitAnd, BitOr, BitXor, And, Or, Min, Max };

/// A C expression in a directive. A name that C cannot see there (an align dummy, the index of the loop that
/// follows, a template, a sibling member) is an OpaqueValueExpr, which `Directive::StandIns` explains.
struct Operand {
    std::vector<clang::Token> Tokens;
    const clang::Expr *Value = nullptr;
};

struct Name {
    std::string Text;
    clang::SourceLocation Loc;
    const clang::NamedDecl *Decl = nullptr; ///< What C means by it there, if anything.
    std::string Nearest = {}; ///< Otherwise a variable that is spelt almost so, if there is one.
};

/// What stands between one pair of brackets. All its parts are absent for `*`.
struct Dimension {
    clang::SourceLocation Loc;
    Format Kind = Format::Whole;
    const Operand *Value = nullptr; ///< An extent, a subscript, a format's argument, or a low shadow width.
    const Operand *High = nullptr;  ///< A high shadow width.
    std::string Dummy;
};

struct Entity {
    Name Id;
    std::vector<Dimension> Dims;
};

struct ReductionClause {
    ReductionOp Op = ReductionOp::Inferred;
    bool HasLocations = false; ///< maxloc or minloc
    std::vector<const Operand *> Items;
};

/// `[First:Count]`, either of which may be absent.
struct Bracket {
    const Operand *First = nullptr, *Count = nullptr;
};

/// The part of an array that a clause names, as in `new(w[0:n])`.
struct Section {
    const Operand *Item; ///< Of a reduction, or else null.
    std::string Of;      ///< The name in `new`.
    clang::SourceLocation Loc;
    std::vector<Bracket> Brackets;
};

struct Home {
    const Operand *Array = nullptr;
    std::string Name; ///< If the array is a bare name, which may be a template's.
    std::vector<Dimension> Subscripts;
};

struct Directive {
    DirectiveKind Kind = DirectiveKind::Dynamic;
    std::string Keyword;
    std::string Spelling; ///< After `hpf`, for a comment in the output.
    clang::SourceLocation Loc, EndLoc;

    std::vector<Entity> Entities;
    std::optional<Entity> Target; ///< After `onto` or `with`.
    std::vector<Name> New;
    std::vector<ReductionClause> Reductions;
    std::vector<Section> Sections;
    std::optional<Home> OnHome;
    bool Resident = false;

    std::deque<Operand> Operands;
    std::map<const clang::Expr *, Name> StandIns;

    /// The tokens that stand for the directive in the log.
    TokenRange Tokens;
    bool IsPlaced = false; ///< False only in code that has errors.
    /// At most one of these is set; neither at file scope.
    const clang::CompoundStmt *Block = nullptr;
    const clang::RecordDecl *Record = nullptr;
    const clang::FunctionDecl *Function = nullptr; ///< The one it is in, or for `pure` the one it precedes.
    bool FollowsStatement = false;                 ///< C89 allows no declaration here.
    const clang::ForStmt *Loop = nullptr;          ///< The loop that it marks, or whose body it opens.

    bool marksLoop() const { return Kind == DirectiveKind::Independent || Kind == DirectiveKind::Forall; }
    bool atFileScope() const { return !Block && !Record; }
    bool namesAsNew(const clang::VarDecl *Variable) const {
        return llvm::any_of(
            New, [&](const Name &Id) { return Id.Decl && Id.Decl->getCanonicalDecl() == Variable; });
    }
};

using Directives = std::deque<Directive>;

} // namespace hpf

#endif
