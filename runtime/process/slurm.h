/* Reaching process 0 on another node. When one task fails, Slurm kills the rest without warning. */
#ifndef HPF_SLURM_H
#define HPF_SLURM_H

#include <stdbool.h>

void hpf_slurm_start(void);

/* The rest takes no lock and no memory from malloc, so a signal handler may call it. */

/* Whether srun started the job. */
bool hpf_slurm_is_launcher(void);
/* If so, this returns when every task has been sent SIGURG, the signal of hpf_signal_rescue. */
void hpf_slurm_rescue(void);

#endif
