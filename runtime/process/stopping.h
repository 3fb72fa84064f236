/* Making the launchers leave a program that handles a request to stop the time to do so. */
#ifndef HPF_STOPPING_H
#define HPF_STOPPING_H

#include <signal.h>
#include <stdbool.h>

/* Once all processes have process 0's environment. */
void hpf_stopping_start(void);

/* hpfrun sends the signals that the program handles or ignores straight to process 0, past mpirun. */
bool hpf_hpfrun_is_present(void);
void hpf_hpfrun_report(int number, bool is_wanted);

/* Open MPI's mpirun, or its daemon, sends SIGKILL a second after SIGTERM, and no process can ask it for more.
 * So it is held with SIGSTOP: until it is released, until this process is gone, or for so many milliseconds.
 * All but the first function are safe in a signal handler. */
void hpf_mpirun_prepare_hold(void);
bool hpf_mpirun_has_sent(const siginfo_t *info);
void hpf_mpirun_hold(long milliseconds);
/* These do nothing unless it is held. */
void hpf_mpirun_prolong_hold(long milliseconds);
void hpf_mpirun_release(void);

#endif
