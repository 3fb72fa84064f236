// How much of the memory behind a pointer a `new` or a `reduction` clause means.
#ifndef HPF_PASSES_EXTENTS_H
#define HPF_PASSES_EXTENTS_H

#include "ir/Nest.h"
#include "program/Program.h"

namespace hpf {

/// Fills in the boxes of the nest's scratch memory and of its reduced tables. False after an error.
bool findExtents(Nest &N);

// DeclaredExtents.cpp
struct DeclaredStretch {
    Stretch Size;
    bool Exists; ///< Or else it is only the most that may be used.
};
/// What a shape, the allocation or the type says about one level behind the pointer, if that still holds at
/// the nest.
std::optional<DeclaredStretch> declaredStretch(Nest &N, const clang::VarDecl *Pointer, unsigned Level,
                                               unsigned Depth);

} // namespace hpf

#endif
