// A mapped pointer that is given plain memory works, but distributes nothing, and the user should know.
#ifndef HPF_PROGRAM_UNMAPPED_H
#define HPF_PROGRAM_UNMAPPED_H

#include "program/Flow.h"

namespace hpf {

/// Gives the warnings of -Whpf-unmapped.
void warnOfUnmapped(const Unit &U, const Mappings &Maps, const Allocations &Sites, const Flow &Pointers);

} // namespace hpf

#endif
