// Checks the ranks, types and constants in mapping directives.
#ifndef HPF_PROGRAM_VALIDATION_H
#define HPF_PROGRAM_VALIDATION_H

#include "program/Mappings.h"

namespace hpf {

void validateMappings(const Unit &U, const Mappings &Maps);

/// The dimension of the aligned array whose dummy stands in this subscript of the target, or -1.
int dummyIn(Clause C, const Dimension &Subscript);

/// Reports an operand that is not an integer, or that has side effects.
bool checkInteger(const Unit &U, const Operand &O);

/// Reports that the name does not fit, or that it means nothing, with the nearest one as a fix-it.
void reportName(const Unit &U, const Name &Id, llvm::StringRef IsNot);

} // namespace hpf

#endif
