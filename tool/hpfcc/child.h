/* Running the rewriter and the real compiler, and being interrupted meanwhile. */
#ifndef HPF_CHILD_H
#define HPF_CHILD_H

#include "command/words.h"

#include <stdbool.h>

/* From now on, a signal that would end hpfcc is passed to the running child, and ends hpfcc only after the
 * exit handlers that are registered later have run. */
void hpf_child_defer_signals(void);

/* Exits if such a signal has arrived. */
void hpf_child_check_signals(void);

typedef struct {
    const char *input;  /* a file for standard input, or NULL */
    const char *errors; /* a file to create for standard error, or NULL */
    bool silent;        /* discards standard error */
    bool verbose;       /* prints the command first */
} hpf_child_setup;

/* Returns the command's exit status: 1, after a message, if it crashed. */
int hpf_child_run(const hpf_words *command, hpf_child_setup setup);

#endif
