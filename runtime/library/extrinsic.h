/* What the rest of the runtime asks about the extrinsic function that is running. */
#ifndef HPF_LIBRARY_EXTRINSIC_H
#define HPF_LIBRARY_EXTRINSIC_H

#include "library/field.h"

/* If the function got this pointer for an array, gives what lies behind it as plain memory. */
bool hpf_extrinsic_field(const volatile void *address, hpf_field *field);
/* The same for the whole array, of which only the shape is of use. */
const hpf_field *hpf_extrinsic_whole(const volatile void *address);

/* Stops the run unless an extrinsic function is running. Returns whether it is a serial one. */
bool hpf_extrinsic_is_serial(const char *asker);

/* With processes on, starts MPI, which a job of one process does not do by itself. */
void hpf_communicator_start(void);

/* The program calls exit. In a serial function, this brings the other processes to do the same, and returns
 * in step. Elsewhere it does nothing. */
void hpf_extrinsic_exit(int status);

#endif
