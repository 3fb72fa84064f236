// Prints what creates and maps arrays.
#ifndef HPF_INSTRUMENT_ARRAYS_H
#define HPF_INSTRUMENT_ARRAYS_H

#include "emit/Rewriter.h"
#include "program/Program.h"

namespace hpf {

std::string emitAllocation(Rewriter &R, const clang::CallExpr *Call, const Allocation &Site);
/// The mapping that an allocation is to get; and for a row, its table and its number, as two arguments.
std::string mappingAt(Rewriter &R, const clang::CallExpr *Call, const Allocation &Site);
std::string rowAt(Rewriter &R, const Allocation &Site);

/// Adds what must follow the declaration of a mapped array, or of a static pointer into one.
void declareArrays(Output &Out, const clang::DeclStmt *Declaration, Replacements &Edits);

/// A comment that shows the directive, and the code that takes its place.
std::string emitDirective(Output &Out, const Directive &D);

/// For what is mapped at file scope: text before the program, text after it, and the statements that create
/// it.
struct FileArrays {
    Code Before, After;
    std::vector<std::string> Creation;
};
FileArrays emitFileArrays(Output &Out);

} // namespace hpf

#endif
