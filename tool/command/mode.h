/* The four modes, and how to tell which one a file was built in. */
#ifndef HPF_MODE_H
#define HPF_MODE_H

#include <stdbool.h>

/* Followed by a mode's name: the symbol that every rewritten file refers to. */
#define HPF_MODE_SYMBOL "hpf_this_object_must_be_linked_with_mode_"

typedef struct {
    const char *name;
    bool processes, threads;
} hpf_mode;

/* NULL if there is no such mode. */
const hpf_mode *hpf_mode_named(const char *name);

/* A mode other than `except` (which may be NULL) that some code in an object, archive, shared library or
 * program was built in. NULL if there is none, or the file is of another kind or cannot be read. */
const hpf_mode *hpf_mode_in_file(const char *path, const hpf_mode *except);

#endif
