/* Making sure that the processes are in step, once a file that was built with -fhpf-check has started.
 *
 * Before anything that needs all of them, they compare what it is. Every comparison is the same collective
 * operation, so they meet even if they have diverged, and stop the run with a message instead of hanging. */
#ifndef HPF_STEPS_H
#define HPF_STEPS_H

#include <hpf/loop.h>
#include <stdint.h>

/* Collective, and nothing in a thread that is alone. `what` reads as "reading input". */
void hpf_steps_compare(const char *what, uint64_t detail);
void hpf_steps_compare_loop(const hpf_site *site, const hpf_nest *nest);

/* Local. Sequential code touches a mapped element, as all processes must; the next comparison covers it. */
void hpf_steps_note_access(const hpf_site *site, uintptr_t address);

#endif
