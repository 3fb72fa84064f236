// Prints what creates and maps arrays.
#ifndef HPF_INSTRUMENT_ARRAYS_H
#define HPF_INSTRUMENT_ARRAYS_H

#include "emit/Rewriter.h"
#include "program/Program.h"

namespace hpf {

/// The mapping of a route's end, at a place where that can be named.
std::string mappingAt(Rewriter &R, const RouteEnd &End, const clang::Stmt *At, bool IsPending = false);

/// Adds what must follow the declaration of a mapped array, or of a static pointer into one.
void declareArrays(const Rewriter &R, const clang::DeclStmt *Declaration, Replacements &Edits);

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
