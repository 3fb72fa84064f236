/* Lending mapped data to a function in a parallel loop: in the section, or else in a temporary. */
#ifndef HPF_ACCESS_TEMPORARY_H
#define HPF_ACCESS_TEMPORARY_H

#include "access/accessor.h"
#include "callees/summaries.h"

/* As hpf_lend, for an address in the arena, by a thread that runs iterations. */
void *hpf_temporary_lend(char *address, const hpf_known *callee, int parameter, size_t footprint, int flags);

/* How many temporaries this thread has. The second gives back those after so many. */
int hpf_temporary_count(void);
void hpf_temporaries_return(int kept);

/* After a thread's iterations: frees the copies that it has kept of unchanging arrays. */
void hpf_temporaries_drop(void);

#endif
