// Follows a pointer backwards to what it may point into, and forwards to what is done with it. Both ignore
// the order of statements, and end where the pointer passes through memory.
#ifndef HPF_PROGRAM_POINTSTO_H
#define HPF_PROGRAM_POINTSTO_H

#include "source/Unit.h"

namespace hpf {

/// What one expression makes its pointer from: arrays, `&` operators, variables, loads, calls and integers.
struct Leaves {
    std::vector<const clang::Expr *> All;
    bool IsAtStart = true; ///< No offset is added.
};

Leaves leavesOf(const clang::Expr *Pointer);
/// Without casts and offsets: `p` for `p + 1` and `&p[k]`.
const clang::Expr *startOf(const clang::Expr *Pointer);

struct Objects {
    std::set<const clang::VarDecl *> Variables; ///< That it points into.
    std::set<const clang::CallExpr *> Calls;    ///< That give it.
    std::set<const clang::VarDecl *> Holders;   ///< The variables that it is copied through.
    std::vector<const clang::Expr *> Untraced;  ///< Leaves of any other kind, and variables beyond the scope.
    bool AreAll = true;                         ///< Nothing is untraced, and nothing unseen can set a holder.
    bool IsAtStart = true; ///< No offset is ever added, so pointers that differ lead into different objects.
    bool HasAddressedHolder = false;

    bool areApartFrom(const Objects &Other) const;
};

/// The variables through which a pointer is followed: a function's own, or all that the file sets.
enum class Through { Locals, File };

Objects pointsTo(const Unit &U, const clang::Expr *Pointer, Through Scope);

struct PointerUse {
    /// `Copies` is to a local pointer, and `Escapes` to anywhere else.
    enum KindType { Tests, Loads, Stores, Copies, Passes, Returns, Escapes } Kind;
    const clang::Expr *Operand; ///< The pointer, or an lvalue that is reached through it.
    const clang::Stmt *User;
    /// The operators and explicit casts that lead from the start to the operand.
    llvm::ArrayRef<const clang::Expr *> Path;
    const clang::VarDecl *Copy = nullptr; ///< Also the parameter of a function that the program defines.
    unsigned Number = 0;                  ///< Of the argument.

    bool accesses() const { return Kind == Loads || Kind == Stores; }
};

using UseVisitor = llvm::function_ref<void(const PointerUse &)>;

/// Of a pointer, or of the address of an lvalue. The visitor decides whether to go on with a copy.
void forEachUse(const Unit &U, const clang::Expr *Start, UseVisitor Visit);
/// Of what a pointer variable holds, or of an array; if `Within` is given, only there.
void forEachUse(const Unit &U, const clang::VarDecl *Variable, UseVisitor Visit,
                const clang::Stmt *Within = nullptr);
bool anyUse(const Unit &U, const clang::VarDecl *Variable, llvm::function_ref<bool(const PointerUse &)> Test);

/// The call of posix_memalign that stores through this `&p`, or null.
const clang::CallExpr *memalignOf(const Unit &U, const clang::Stmt *Address);

/// A name under which a called function may find an array.
struct OtherName {
    /// A variable, a member, or the parameter of an outside function that may keep the pointer.
    const clang::ValueDecl *Name;
    const clang::VarDecl *Holder; ///< The variable by which a function gets there; null for a parameter.
};

class PointerCopies {
public:
    explicit PointerCopies(const Unit &U);

    /// What the array's pointer was copied from, and to. Only names that never stand for another array count,
    /// so two pointers that are swapped are not names of each other.
    std::vector<OtherName> otherNamesOf(const clang::Expr *Array) const;

private:
    struct Copy {
        OtherName To, From;
    };
    std::vector<Copy> Copies;
};

} // namespace hpf

#endif
