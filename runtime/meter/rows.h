/* The profile's figures, as spans.c collects them for profile/ to write out. */
#ifndef HPF_METER_ROWS_H
#define HPF_METER_ROWS_H

#include "base/vector.h"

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
    hpf_figures figures, sum;     /* this process's, and in the end those of all */
    hpf_nanoseconds *thread_work; /* null unless threads have run iterations */
} hpf_row;

/* A stretch of the trace. It is the row's own if `name` is null. */
typedef struct {
    const hpf_row *row;
    const char *name;
    int thread;
    hpf_nanoseconds begin, end;
} hpf_event;

enum { HPF_MOST_EVENTS = 250000 }; /* for each process; about 30 MB of text */

typedef struct {
    HPF_VECTOR(hpf_row *) rows;
    HPF_VECTOR(hpf_event) events;
} hpf_measurements;
extern hpf_measurements hpf_measured;

/* Starts the clock, once the threads are counted. */
void hpf_meter_start(bool keeps_events);

/* Finds or makes a row, which keeps its address. */
hpf_row *hpf_row_at(const char *file, int line, const char *what);

#endif
