/* Counts how often processes have had to wait for those before them, and for those after them. All processes
 * count alike. A pipeline learns from it whether its first process can run ahead. */
#ifndef HPF_COMM_WAITS_H
#define HPF_COMM_WAITS_H

#include <stdint.h>

enum { HPF_FOR_EARLIER = 1, HPF_FOR_LATER = 2, HPF_FOR_ALL = 3 };

void hpf_waits_note(int whom);
/* `whom` is one of the first two. */
uint64_t hpf_waits_count(int whom);

#endif
