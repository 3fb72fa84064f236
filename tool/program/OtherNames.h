// The other names under which a called function may find an array.
#ifndef HPF_PROGRAM_OTHERNAMES_H
#define HPF_PROGRAM_OTHERNAMES_H

#include "program/Flow.h"

namespace hpf {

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

/// Without casts and offsets: `p` for `p + 1` and `&p[k]`.
const clang::Expr *startOf(const clang::Expr *Pointer);

} // namespace hpf

#endif
