/* The descriptors that process 0 has opened for all.
 *
 * On the other processes, a placeholder takes the same number. So a number tells whether a library that was
 * handed it means process 0's file, or one of its own. */
#ifndef HPF_DESCRIPTORS_H
#define HPF_DESCRIPTORS_H

#include <stdbool.h>

/* Collective. Takes the result of a call that has happened once. Returns the descriptor's number, which has
 * changed if another process was using the first. Keeps errno. */
int hpf_descriptor_adopt(int descriptor);
/* Local, after process 0 has closed it. */
void hpf_descriptor_drop(int descriptor);

/* Safe in any thread and in a signal handler. */
bool hpf_descriptor_is_shared(int descriptor);

/* While a library holds a descriptor that it has opened once, all that it learns about files must agree. */
void hpf_descriptor_give_to_library(int descriptor);
bool hpf_descriptor_is_librarys(int descriptor);
bool hpf_library_holds_descriptor(void);

#endif
