// Prints the summaries by which other files, and calls through pointers, learn what this file's functions do.
#ifndef HPF_EMIT_SUMMARIES_H
#define HPF_EMIT_SUMMARIES_H

#include "emit/Rewriter.h"

namespace hpf {

/// Adds their tables to the end of the file. Returns the statement that registers them, if there are any.
std::optional<std::string> emitSummaries(const Output &Out, Code &End);

} // namespace hpf

#endif
