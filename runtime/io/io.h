/* What the rest of the runtime asks of input and output. Programs reach it through include/hpf/calls.def. */
#ifndef HPF_IO_H
#define HPF_IO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* The variables, one after another, each with its terminating null. */
typedef struct {
    char *text;
    size_t size;
} hpf_environment;

hpf_environment hpf_environment_take(void);
/* Collective; takes ownership. Makes process 0's copy the environment of every process. */
void hpf_environment_share(hpf_environment environment);

/* Collective. Replaces stdin, stdout and stderr with streams that act once. */
void hpf_files_start(void);

/* A stream to this process's own standard error. */
FILE *hpf_file_local_errors(void);

/* For a job that is failing; both are safe in a signal handler. The first writes what the streams have
 * buffered, and drops all later output. The second shows the last message for stderr that this process kept
 * to itself, because it took process 0 to be printing the same. */
void hpf_files_rescue(void);
void hpf_files_show_withheld(void);

/* Whether the program has written enough to fill a pipe, so that process 0 may be waiting for a reader. */
bool hpf_files_may_lag(void);

/* Seconds on a monotonic clock. In step it waits for all processes, which get the same value. */
double hpf_clock_seconds(void);

#endif
