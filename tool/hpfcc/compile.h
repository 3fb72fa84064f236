/* Taking one C source through the rewriter and the real compiler. */
#ifndef HPF_COMPILE_H
#define HPF_COMPILE_H

#include "request.h"
#include "source.h"

/* Produces what the request asks for. If that is a program, it produces a temporary object instead, and
 * changes `input` to name it. Returns an exit status. */
int hpf_source_compile(const hpf_invocation *request, hpf_argument *input);

/* A source of a program, which is rewritten but not compiled yet. */
typedef struct {
    hpf_argument *input;
    hpf_source source;
    const char *text;   /* NULL after errors */
    const char *record; /* NULL for text that was rewritten before */
    const char *facts;  /* a file with which to rewrite it again; NULL or empty for none */
} hpf_draft;

/* Its warnings are left for the second rewriting. */
hpf_draft hpf_draft_make(const hpf_invocation *request, hpf_argument *input);

/* Goes on as hpf_source_compile does. */
int hpf_draft_compile(const hpf_invocation *request, const hpf_draft *draft);

#endif
