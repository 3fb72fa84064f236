/* Making a program of several files, each of which learns what the others say; see tool/link. */
#ifndef HPF_PROGRAM_H
#define HPF_PROGRAM_H

#include "request.h"

/* Whether the request links files that may have something to tell each other. */
bool hpf_program_has_parts(const hpf_invocation *request);

typedef struct {
    hpf_words more;     /* further arguments for the linker */
    hpf_words replaced; /* pairs of a temporary and the file that it stands for */
} hpf_program;

/* Compiles the sources, and changes the request's inputs to the objects and archives that are to be linked.
 * Returns an exit status. */
int hpf_program_prepare(const hpf_invocation *request, hpf_program *program);

/* After the link: makes the rule of the linker's --dependency-file name the user's files. */
void hpf_program_mend_rule(const hpf_invocation *request, const hpf_program *program);

#endif
