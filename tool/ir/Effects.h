// What calling a function may do.
#ifndef HPF_IR_EFFECTS_H
#define HPF_IR_EFFECTS_H

#include <clang/AST/Expr.h>
#include <llvm/ADT/MapVector.h>
#include <set>

namespace hpf {

struct Effects {
    /// For each kind of effect, one place that has it, perhaps in a function that is called in turn.
    const clang::Expr *InputOutput = nullptr;
    const clang::Expr *SharedScalar = nullptr; ///< A store to a static variable, or a call such as rand().
    const clang::Expr *PlainStore = nullptr; ///< To memory that is neither mapped nor reached by an argument.
    const clang::Expr *MappedStore = nullptr; ///< To a mapped array that no argument points into.
    const clang::Expr *UnknownCall = nullptr; ///< Of an outside function that is not declared pure.
    /// A mapped array that a function of the library's table gets, and may touch anywhere.
    const clang::Expr *UnboundedCopyIn = nullptr;
    /// The functions, and pointers to functions, of which only the run can tell what they do. Each comes with
    /// its call, or with null if the library calls it back.
    llvm::MapVector<const clang::Expr *, const clang::CallExpr *> Outside;

    std::set<unsigned> WrittenParameters; ///< It stores to what they point to.
    bool ReadsMemory = false;             ///< Other than its own variables and constants.
    bool ReadsMapped = false, WritesMapped = false;
    bool MayStop = false;
    std::set<const clang::VarDecl *> Statics; ///< The static variables that it names.

    std::set<const clang::ValueDecl *> Members;
    /// Static pointers that it stores through, which may lead to mapped arrays or to plain memory.
    std::vector<const clang::Expr *> StaticRoots;

    bool names(const clang::ValueDecl *D) const {
        return Members.count(D) || Statics.count(llvm::dyn_cast_or_null<clang::VarDecl>(D));
    }
    bool changesNothing() const {
        return !InputOutput && !SharedScalar && !PlainStore && WrittenParameters.empty() && !WritesMapped;
    }
    bool isPure() const { return changesNothing() && !UnknownCall; }
    bool onlyComputes() const { return isPure() && !ReadsMemory && !MayStop; }
};

} // namespace hpf

#endif
