// Prints the tables of <hpf/globals.h>.
#ifndef HPF_EMIT_GLOBALS_H
#define HPF_EMIT_GLOBALS_H

#include "emit/Code.h"
#include "program/Globals.h"
#include "source/Printer.h"

namespace hpf {

/// The pieces of a function's static variables follow their declarations.
Replacements describeStaticLocals(const Unit &U, const GlobalUses &Uses);

/// Prints the rest after the program, and returns the call that registers it all.
std::string emitGlobals(const Unit &U, const GlobalUses &Uses, Code &End);

} // namespace hpf

#endif
