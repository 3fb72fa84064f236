// The grammar of directives.
#ifndef HPF_DIRECTIVE_PARSER_H
#define HPF_DIRECTIVE_PARSER_H

#include "directive/Directive.h"
#include "source/Reporter.h"

namespace hpf {

/// Parses the unexpanded tokens after `hpf`, which end with `eod`. Returns false after an error.
bool parseDirective(clang::Preprocessor &PP, Reporter &Report, std::vector<clang::Token> Tokens,
                    Directive &Result);

} // namespace hpf

#endif
