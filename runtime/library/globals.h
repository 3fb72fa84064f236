/* Bringing what a serial extrinsic function has stored in global variables to the other processes. */
#ifndef HPF_LIBRARY_GLOBALS_H
#define HPF_LIBRARY_GLOBALS_H

#include "library/work.h"

/* Collective, before and after the function. They stop the run if a change cannot reach all processes. */
void hpf_globals_remember(const hpf_work *work, const char *function_symbol);
void hpf_globals_share(const hpf_work *work);

/* The program is about to free or reallocate plain memory. A global pointer to a block that it frees becomes
 * null, so that it is not taken for a block later. */
void hpf_globals_release(const void *block, bool frees);

#endif
