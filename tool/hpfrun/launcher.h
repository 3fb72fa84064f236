/* What differs between the launchers of Open MPI and MPICH. */
#ifndef HPF_LAUNCHER_H
#define HPF_LAUNCHER_H

#include "command/words.h"

#include <stdbool.h>

typedef struct {
    int rank, count;             /* in the job */
    int local_rank, local_count; /* on this machine */
    bool crowded;                /* the machine has more threads than CPUs */
} hpf_place;

typedef struct {
    const char *name;
    /* The variables in which the launcher tells a process its place. */
    const char *rank, *count, *local_rank, *local_count;
    bool loses_input; /* it cannot be trusted with a long standard input */
    /* Adds the launcher's own options to its command. Those that the command has already win. */
    void (*add_options)(hpf_words *command);
    /* Sets MPI's variables for one process. The user's own settings win. */
    void (*tune)(const hpf_place *place);
    /* Called in each launched process, last of all; returns in the one that is to be the program. May be
     * NULL. */
    void (*supervise)(int rank);
} hpf_launcher;

extern const hpf_launcher hpf_open_mpi, hpf_hydra;

#endif
