/* What a launcher (mpirun, mpiexec or srun) has told this process through its environment. hpfrun shares this
 * with the runtime. */
#ifndef HPF_LAUNCHER_VARIABLES_H
#define HPF_LAUNCHER_VARIABLES_H

#include <stdbool.h>

enum { HPF_JOB_SIZE_UNKNOWN };

/* How many processes were started together, this one included. */
int hpf_launcher_job_size(void);

/* Whether srun started them, and not an MPI's launcher within a Slurm job. */
bool hpf_launcher_is_srun(void);

/* Whether this "NAME=value" ties a process to its launcher's job. The user's settings for MPI do not. */
bool hpf_launcher_owns(const char *variable);

/* Unsets those variables, so that this process, or one that it starts, is a job of its own. */
void hpf_launcher_leave(void);

#endif
