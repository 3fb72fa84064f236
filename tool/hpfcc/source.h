/* Reading source files, as far as hpfcc itself must. */
#ifndef HPF_SOURCE_H
#define HPF_SOURCE_H

#include <stdbool.h>

typedef struct {
    const char *name; /* as the user gave it; "-" is standard input */
    const char *path; /* a file with its text that can be read many times */
    bool copied;      /* whether that is a temporary */
    bool has_warned;  /* whether the compiler has given its warnings for it */
} hpf_source;

/* Copies standard input or a pipe. Exits with a message if the source cannot be read. */
hpf_source hpf_source_open(const char *name);

/* Whether a line of the file is "#pragma hpf ...". That finds all directives of preprocessed text. */
bool hpf_source_has_directive(const char *path);

/* Whether preprocessed text has been through the rewriter. */
bool hpf_source_is_rewritten(const char *path);

/* Copies preprocessed text to `output` ("-" is standard output). Line markers that name the file
 * `temporary` get the source's name. */
void hpf_source_write_preprocessed(const hpf_source *source, const char *path, const char *temporary,
                                   const char *output);

#endif
