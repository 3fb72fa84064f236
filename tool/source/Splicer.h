// Prints the whole main file with replacements. A header of the program's that needs any is spliced in place
// of its #include.
#ifndef HPF_SOURCE_SPLICER_H
#define HPF_SOURCE_SPLICER_H

#include "source/Printer.h"

namespace hpf {

std::string printProgram(const Printer &Print, Replacements Edits, Reporter &Report, bool IsForCompiler);

} // namespace hpf

#endif
