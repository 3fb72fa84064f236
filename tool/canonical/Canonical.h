// Gives ordinary loops the one form that the later stages know, by editing the syntax tree:
//
//     for (i = 0, k = 5; i + 1 < n; i++)        { i = 0, k = 5;
//         b[k++] = a[i];                          for (i = 0; i < (long)n - 1; i++) b[k + (long)i] = a[i];
//                                                 k = k + <the trips>; }
//
// Every edit keeps the meaning of the C, so all forms of a loop are printed from the new tree. A loop that
// cannot be converted stays as it is, and gets its error from the analysis if it has a directive.
#ifndef HPF_CANONICAL_CANONICAL_H
#define HPF_CANONICAL_CANONICAL_H

#include "program/Program.h"

namespace hpf {

/// Returns whether the tree has changed. `U` then has a new index, and `P` must be made again.
bool canonicalizeLoops(Unit &U, const Program &P);

} // namespace hpf

#endif
