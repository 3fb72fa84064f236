/* The profile's figures, as profile.c collects them and tally.c and trace.c write them out. */
#ifndef HPF_TALLY_H
#define HPF_TALLY_H

#include <stdint.h>
#include <stdio.h>

/* Since the start of the profile, or a length of time. */
typedef int64_t hpf_nanoseconds;

/* One process's figures for one row, without those of inner spans. */
typedef struct {
    int64_t calls, messages, collectives, bytes;
    hpf_nanoseconds time;
    hpf_nanoseconds waiting;   /* the mean of its threads */
    hpf_nanoseconds work;      /* the same; in a loop, the time in iterations, and else all but waiting */
    hpf_nanoseconds most_work; /* of any thread */
} hpf_figures;

typedef struct {
    char *file; /* empty if there is no line */
    char *what;
    int line;
    hpf_figures figures;
    hpf_nanoseconds *thread_work; /* null unless threads have run iterations */
} hpf_row;

/* Finds or makes a row, which keeps its address. */
hpf_row *hpf_tally_row(const char *file, int line, const char *what);
/* Collective. Process 0 prints the rows of all. */
void hpf_tally_print(void);

/* Local. Keeps the events that follow, to write them to `path`. */
void hpf_trace_start(const char *path);
/* Local, for the main thread. The event is the row's own if `name` is null. */
void hpf_trace_add(const hpf_row *row, const char *name, int thread, hpf_nanoseconds begin,
                   hpf_nanoseconds end);
/* Collective. */
void hpf_trace_write(void);

/* Collective. Every process calls `write`, and process 0 hands each one's bytes to `take`, in order. */
void hpf_collect(void (*write)(FILE *out), void (*take)(const char *bytes, size_t size, void *context),
                 void *context);

#endif
