// Declared arrays that take no memory of their own.
//
// With processes on, the elements of a mapped array lie in sections. The array as declared, its image, is
// needed only to hold an initializer. Any other is declared as a null pointer to its type, so that it may be
// larger than the stack or the machine's memory.
#ifndef HPF_EMIT_IMAGES_H
#define HPF_EMIT_IMAGES_H

#include "program/Program.h"
#include "source/Printer.h"

namespace hpf {

bool hasImage(const Program &P, const Mapping &Array);

/// An expression with the array's type, which must not be evaluated.
std::string declaredText(const Program &P, const Mapping &Array);

/// The array at its address, with processes on. A constant initializer gets a placeholder for hpf_relocate.
std::string arrayText(const Program &P, const Mapping &Array, bool IsConstant);
std::string placeholderText(const Program &P, const Mapping &Array);

/// Makes the printer turn `a` into `(*a)` in declarators and wherever it is not evaluated.
void dropImages(const Program &P, Printer &Print);

} // namespace hpf

#endif
