// Which objects a pointer may lead into, from all the assignments and calls of the file.
#ifndef HPF_PROGRAM_OBJECTS_H
#define HPF_PROGRAM_OBJECTS_H

#include "analysis/Nest.h"

namespace hpf {

struct Objects {
    std::set<const clang::VarDecl *> Variables;
    std::set<const clang::Expr *> Allocations;
    /// Those on the way, whose arguments have been followed if all calls are seen.
    std::set<const clang::ParmVarDecl *> Parameters;
    bool AreAll = true;
    bool IsAtStart = true; ///< No offset is ever added, so pointers that differ lead into different objects.

    bool areApartFrom(const Objects &Other) const;
};

/// For a pointer, or for where any other lvalue lies.
Objects objectsBehind(const Program &P, const clang::Expr *Pointer);
Objects objectsAround(const Program &P, const clang::Expr *Lvalue);
/// The one for an argument, and the other for a load or a store.
Objects objectsOf(const Nest &N, const Access &A);

} // namespace hpf

#endif
