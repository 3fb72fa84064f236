/* Standing by mpirun, so that a job answers to signals and to errors in its output as one process would. */
#ifndef HPF_LAUNCH_H
#define HPF_LAUNCH_H

#include "command/words.h"

#include <stdbool.h>

typedef struct {
    const char *name; /* NULL if there is no offer */
    bool has_input;   /* then the launcher gets none */
} hpf_offer;

/* Lets process 0 take this process's output streams and, if asked, an input that is a file or a pipe. */
hpf_offer hpf_launch_offer_streams(bool with_input);

/* For process 0. Returns false on another machine than the offer's, where mpirun carries the output. */
bool hpf_launch_take_streams(const char *name, bool with_input);

/* Runs the launcher and ends as it does, or by the signal that interrupted the job. */
_Noreturn void hpf_launch_run(const hpf_words *command);

#endif
