/* The files that a link reads, as far as its command line tells. */
#ifndef HPF_INPUTS_H
#define HPF_INPUTS_H

#include "request.h"

typedef struct {
    hpf_argument *argument; /* the file's name, or the -l that stands for it */
    const char *path;
    bool is_whole; /* after --whole-archive */
} hpf_link_input;

typedef struct {
    hpf_link_input *files; /* with the libraries that lie in the user's folders */
    size_t count;
    hpf_words linker_words; /* what goes to the linker itself */
    bool has_others;        /* sources in other languages, or files among those words */
} hpf_link_inputs;

hpf_link_inputs hpf_link_inputs_find(const hpf_invocation *request);

#endif
