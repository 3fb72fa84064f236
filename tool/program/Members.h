// Arrays that are mapped as members of structs; see <hpf/members.h>.
#ifndef HPF_PROGRAM_MEMBERS_H
#define HPF_PROGRAM_MEMBERS_H

#include "program/Allocations.h"

namespace hpf {

/// Null unless the expression names a member that is a mapped array.
const Mapping *mappedMember(const Mappings &Maps, const clang::Expr *E);

struct MemberPath {
    const Mapping *Map;
    std::string Outer; ///< The members that lead to its struct, as `inner.`.
};

/// The mapped arrays in a struct, or in each of an array of structs. With `IsDeep`, also those in long
/// arrays and unions, which stay plain.
std::vector<MemberPath> mappedMembersOf(const Mappings &Maps, clang::QualType Type, bool IsDeep = false);

/// The struct with mapped arrays that the call's untyped result is taken for; or null.
clang::QualType structGivenBy(const Unit &U, const Mappings &Maps, const clang::CallExpr *Call);

/// Refuses the uses of such structs as a whole, since their bytes do not hold the arrays.
void checkStructUses(const Unit &U, const Directives &All, const Mappings &Maps, const Allocations &Sites);

} // namespace hpf

#endif
