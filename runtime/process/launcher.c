/* Reading the variables of Open MPI, MPICH and Slurm. */
#include "process/launcher.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int number_in(const char *variable) {
    const char *value = getenv(variable);
    return value ? (int)strtol(value, NULL, 10) : 0;
}

static bool starts_with(const char *text, const char *prefix) {
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

/* After `srun --pty bash`, only one task has a shell to run commands. */
static bool is_typed_into_task(void) {
    if (!getenv("SLURM_PTY_PORT") || number_in("SLURM_TASK_PID") == getpid())
        return false;
    const int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return terminal >= 0 && close(terminal) == 0;
}

/* A batch script inherits the variables of the step in which it was submitted. */
static bool is_in_batch_script(void) {
    char path[64], command[4096] = "";
    snprintf(path, sizeof path, "/proc/%d/cmdline", number_in("SLURM_TASK_PID"));
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const size_t size = fread(command, 1, sizeof command, file);
    fclose(file);
    return memmem(command, size, "/slurm_script", sizeof "/slurm_script") != NULL;
}

static bool has_variables_of_srun(void) {
    const char *job = getenv("PMIX_NAMESPACE");
    return getenv("SLURM_STEP_NUM_TASKS") && !getenv("OMPI_COMM_WORLD_SIZE") && !getenv("MPI_LOCALNRANKS") &&
           (!job || starts_with(job, "slurm."));
}

bool hpf_launcher_is_srun(void) {
    return has_variables_of_srun() && !is_typed_into_task() && !is_in_batch_script();
}

int hpf_launcher_job_size(void) {
    if (has_variables_of_srun())
        return hpf_launcher_is_srun() ? number_in("SLURM_STEP_NUM_TASKS") : 1;
    if (getenv("OMPI_COMM_WORLD_SIZE"))
        return number_in("OMPI_COMM_WORLD_SIZE");
    if (getenv("PMI_SIZE"))
        return number_in("PMI_SIZE");
    return getenv("PMIX_RANK") || getenv("PMI_RANK") || getenv("PMI_PORT") ? HPF_JOB_SIZE_UNKNOWN : 1;
}

bool hpf_launcher_owns(const char *variable) {
    static const char *const settings[] = {"PMIX_MCA_", "PRTE_MCA_",
                                           "PMIX_INSTALL_PREFIX=", "PMIX_PREFIX=", "PRTE_PREFIX="};
    static const char *const owned[] = {
        "PMI_", "PMIX_", "PRTE_",
        /* Open MPI */
        "OMPI_COMM_WORLD_", "OMPI_WORLD_", "OMPI_UNIVERSE_SIZE=", "OMPI_APP_CTX_", "OMPI_NUM_APP_CTX=",
        "OMPI_FIRST_RANKS=", "OMPI_FILE_LOCATION=", "OMPI_COMMAND=", "OMPI_ARGV=", "OMPI_MCA_ess",
        "OMPI_MCA_pmix=", "OMPI_MCA_num_procs=", "OMPI_MCA_initial_wdir=", "OMPI_MCA_orte_launch=",
        "OMPI_MCA_orte_num_nodes=", "OMPI_MCA_orte_node_regex=", "OMPI_MCA_orte_app_num=",
        "OMPI_MCA_orte_ess_",
        "OMPI_MCA_orte_hnp_uri=", "OMPI_MCA_orte_local_daemon_uri=", "OMPI_MCA_orte_jobfam_session_dir=",
        "OMPI_MCA_orte_precondition_transports=", "OMPI_MCA_orte_bound_at_launch=",
        /* The placement that its mpirun was asked for */
        "OMPI_MCA_rmaps_base_mapping_policy=", "OMPI_MCA_rmaps_base_ranking_policy=", "OMPI_MCA_rmaps_ppr_",
        "OMPI_MCA_hwloc_base_binding_policy=",
        /* MPICH */
        "MPI_LOCAL", "HYDI_",
        /* Slurm */
        "SLURM_STEP", "SLURM_PROCID=", "SLURM_LOCALID=", "SLURM_PMIX", "SLURM_CPU_BIND"};
    for (size_t k = 0; k < sizeof settings / sizeof *settings; k++)
        if (starts_with(variable, settings[k]))
            return false;
    for (size_t k = 0; k < sizeof owned / sizeof *owned; k++)
        if (starts_with(variable, owned[k]))
            return true;
    return false;
}

void hpf_launcher_leave(void) {
    /* A new step of the Slurm job would otherwise wait for the CPUs that the present one holds. */
    if (getenv("SLURM_JOB_ID"))
        setenv("SLURM_OVERLAP", "1", 0);
    size_t kept = 0;
    for (size_t k = 0; environ && environ[k]; k++)
        if (!hpf_launcher_owns(environ[k]))
            environ[kept++] = environ[k];
    if (environ)
        environ[kept] = NULL;
}
