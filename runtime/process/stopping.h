/* Making the launchers leave a program the time to handle a request to stop, or to save its output. */
#ifndef HPF_STOPPING_H
#define HPF_STOPPING_H

#include <signal.h>
#include <stdbool.h>

/* Once all processes have process 0's environment. */
void hpf_stopping_start(bool is_process_zero);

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

/* slurm.c. Reaching process 0 on another node. When one task fails, Slurm kills the rest without warning. */

void hpf_slurm_start(void);

/* The rest takes no lock and no memory from malloc, so a signal handler may call it. */

/* Whether srun started the job. */
bool hpf_slurm_is_launcher(void);
/* If so, this returns when every task has been sent SIGURG, the signal of hpf_signal_rescue. */
void hpf_slurm_rescue(void);

#endif
