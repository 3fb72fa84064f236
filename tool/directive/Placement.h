// Finds the directives' markers in the syntax tree.
#ifndef HPF_DIRECTIVE_PLACEMENT_H
#define HPF_DIRECTIVE_PLACEMENT_H

#include "directive/Directive.h"
#include "source/Reporter.h"

namespace hpf {

/// Fills in each directive's expressions, scope and loop, and removes the markers that wrap a statement.
void placeDirectives(clang::ASTContext &Context, const TokenLog &Log,
                     const std::map<clang::SourceLocation, Directive *> &ByMarker, Reporter &Report);

/// Whether the statement does nothing: an empty one, or a directive's marker.
bool isFiller(const clang::Stmt *S);

} // namespace hpf

#endif
