/* Telling the rewriter how the real compiler reads C. */
#ifndef HPF_DIALECT_H
#define HPF_DIALECT_H

#include "request.h"

/* Adds the rewriter's options that name the real compiler, its macros and its folders of headers. Returns
 * false, after the compiler's message, if it refuses the flags. */
bool hpf_dialect_add_options(hpf_words *command, const hpf_invocation *request);

/* Lets `-Xclang -include -Xclang FILE`, as CMake writes it, go where `-include FILE` goes, and keeps the
 * precompiled form of that file from everything that reads C. */
void hpf_dialect_route_includes(hpf_invocation *request);

bool hpf_dialect_is_clang(const hpf_invocation *request);

#endif
