/* Making a program of several files, each of which learns what the others say; see tool/link. */
#ifndef HPF_PROGRAM_H
#define HPF_PROGRAM_H

#include "request.h"

/* Whether the request links files that may have something to tell each other. */
bool hpf_program_has_parts(const hpf_invocation *request);

/* Compiles the sources, and changes the request's inputs to the objects and archives that are to be linked.
 * Adds what else the linker needs to `more`. Returns an exit status. */
int hpf_program_prepare(const hpf_invocation *request, hpf_words *more);

#endif
