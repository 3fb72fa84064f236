/* Waiting for process 0 at the end of a failed job.
 *
 * Output needs no messages, so a slow reader or disk puts process 0 behind the others by any amount. They
 * must not take that for a sign that they have failed alone. A thread of process 0 therefore tells them of
 * the time that it spends writing. */
#ifndef HPF_LAG_H
#define HPF_LAG_H

#include <stdbool.h>

/* Collective. */
void hpf_lag_start(void);

/* Around a write that needs no message. The caller must not use MPI in between. Safe in a signal handler. */
bool hpf_lag_begin_write(void);
void hpf_lag_end_write(bool began);

/* Process 0 says that it has arrived. The others wait for that, for so many milliseconds besides its time
 * spent writing, and return whether it has. `is_alive` is called at short intervals. */
bool hpf_lag_await_zero(long milliseconds, void (*is_alive)(void));

#endif
