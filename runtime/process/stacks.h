/* The size of the threads' stacks. */
#ifndef HPF_PROCESS_STACKS_H
#define HPF_PROCESS_STACKS_H

#include <stdbool.h>

/* Gives threads that start from now on as much stack as the main thread has, or as it can give itself.
 * Does nothing with threads off, or if the user has chosen a size. */
void hpf_stacks_widen(bool to_hard_limit);

#endif
