/* Taking one C source through the rewriter and the real compiler. */
#ifndef HPF_COMPILE_H
#define HPF_COMPILE_H

#include "request.h"

/* Produces what the request asks for. If that is a program, it produces a temporary object instead, and
 * changes `input` to name it. Returns an exit status. */
int hpf_source_compile(const hpf_invocation *request, hpf_argument *input);

#endif
