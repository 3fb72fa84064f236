/* The outside world, with processes on: where signal handlers run, and values that all processes must share.
 */
#ifndef HPF_OUTSIDE_H
#define HPF_OUTSIDE_H

#include "base.h"

/* What the rewriter knows about the sequential loop that a point is in. */
enum {
    HPF_POINT_AMID_WORK, /* it holds a parallel loop */
    HPF_POINT_IN_TEAM,   /* the same, and all threads of a team run it */
    HPF_POINT_AT_FLAG,   /* it reads a variable that a handler may set */
    HPF_POINT_GUESSED /* it may take long; but where threads steer it, its trips differ between processes */
};

/* Nonzero on all processes from the moment that the program installs a handler. */
extern int hpf_signals_are_caught;
void hpf_signals_pass(int hpf_line, int hpf_kind) __attribute__((__cold__));

/* Collective, and nothing in a thread that is alone. The program's handlers may run here. */
HPF_INLINE void hpf_signal_point(int hpf_line, int hpf_kind) {
    if (__builtin_expect(hpf_signals_are_caught, 0))
        hpf_signals_pass(hpf_line, hpf_kind);
}

/* Process 0's value in step, and elsewhere the argument. */
unsigned long hpf_value_of_zero(unsigned long hpf_value);

/* Whether the function of this name is the C library's, and not one of the program's. Takes a literal. */
int hpf_is_in_c_library(const char *hpf_name, void (*hpf_called)(void));
/* Stops the run with this message if it is. */
void hpf_require_own(const char *hpf_name, void (*hpf_called)(void), const char *hpf_refusal,
                     const char *hpf_file, int hpf_line);

#endif
