/* Signalling the tasks of a Slurm step. */
#include "process/launcher.h"
#include "process/stopping.h"
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char step[64];

void hpf_slurm_start(void) {
    const char *job = getenv("SLURM_JOB_ID"), *id = getenv("SLURM_STEP_ID");
    if (job && id && hpf_launcher_is_srun())
        snprintf(step, sizeof step, "%s.%s", job, id);
}

bool hpf_slurm_is_launcher(void) { return *step; }

void hpf_slurm_rescue(void) {
    char *const command[] = {"scancel", "--quiet", "--signal=URG", step, NULL};
    pid_t child;
    if (*step && posix_spawnp(&child, *command, NULL, NULL, command, environ) == 0)
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
}
