/* Who is calling the C library. */
#ifndef HPF_CALLERS_H
#define HPF_CALLERS_H

#include <stdbool.h>

/* Safe in a signal handler. */
bool hpf_code_is_runtime(const void *address);

/* Whether this thread, in a call that returns to `caller`, works for the program through code that knows
 * nothing of processes. MPI does know, and so does a shared library that uses it. Slow. */
bool hpf_caller_is_unaware(const void *caller);

/* The function that the runtime's own of this name stands before. */
void *hpf_c_function(const char *name);

#endif
