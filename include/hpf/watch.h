/* The state that each thread has for itself, where a plain program has one of it. Rounding modes always reach
 * the threads. The rest has a price, which only programs pay that look at it. */
#ifndef HPF_WATCH_H
#define HPF_WATCH_H

#include "loop.h"

enum {
    HPF_WATCH_ERRNO = 1,
    HPF_WATCH_FLAGS = 2,       /* floating-point exceptions, tested or trapped */
    HPF_WATCH_STACK_LIMIT = 4, /* the program may raise it */
    HPF_WATCH_THREADS = 8,     /* it has parallel regions of its own, which may change their state */
    HPF_WATCH_STOPS = 16       /* an iteration may write to standard output and end the program */
};

/* A file's constructor says what it looks at, and from then on the whole program watches that. */
void hpf_watch(int hpf_what);
int hpf_watches(int hpf_any_of);

/* Follows hpf_loop_begin for a nest that may set errno. If that is watched, hpf_loop_end gives it the value
 * of the last tile that has set it; if the body also `hpf_resets` it to 0, of the last tile of all. */
void hpf_loop_track_errno(hpf_loop *hpf_running, int hpf_resets);

/* Likewise for a nest that may end the program. If that is watched, no process leaves the nest before all
 * have finished, since process 0 would go on printing. */
void hpf_loop_may_stop(hpf_loop *hpf_running);
/* Precedes a message on the way to ending the program. In a parallel loop, it returns for one thread of one
 * process of each machine, whose standard output then follows all that was printed before the loop. */
void hpf_last_words(void);

/* Around arithmetic that is not the program's, which then neither traps nor leaves a flag. The first gives 0
 * if flags are not watched. The compiler has to finish `*hpf_result` before the second. */
hpf_bytes hpf_flags_hold(void);
void hpf_flags_release(hpf_bytes hpf_before, const void *hpf_result);

/* Follows the parallel region of hpf_team_begin. */
void hpf_team_end(int hpf_threads);

#endif
