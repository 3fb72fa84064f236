// Divides the statements of an independent nest into groups, each of which can run for all iterations before
// the next one starts.
#ifndef HPF_PASSES_GROUPS_H
#define HPF_PASSES_GROUPS_H

#include "passes/Prover.h"

namespace hpf {

struct Group {
    std::set<const clang::Stmt *> Omitted; ///< What its pass leaves out of the nest.
    bool IsOneLoop = false;
};

struct Grouping {
    std::vector<Group> Groups; ///< None if the nest's statements cannot be repeated or moved.
    bool PartsHomes = false;   ///< Two of them store to places that lie far apart.
};

/// With processes on, a group ends where the owner of the stores changes. With `AroundLoops`, it also ends
/// before and after each loop in the outermost one.
Grouping findGroups(const Prover &Prove, bool AroundLoops, std::vector<Guard> &Guards);

} // namespace hpf

#endif
