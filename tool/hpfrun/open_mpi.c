/* Starting processes with Open MPI's mpirun. */
#include "command/command.h"
#include "launcher.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_options(hpf_words *command) {
    if (geteuid() == 0)
        hpf_words_add(command, "--allow-run-as-root");
    /* Machines get equal numbers of processes, with consecutive ranks. */
    HPF_WORDS_ADD(command, "--oversubscribe", "--bind-to", "none", "--map-by", "node", "--rank-by", "slot");
    for (char **entry = environ; *entry; entry++)
        if (hpf_text_starts_with(*entry, "HPF_") || hpf_text_starts_with(*entry, "OMP_"))
            HPF_WORDS_ADD(command, "-x", hpf_text_format("%.*s", (int)strcspn(*entry, "="), *entry));
}

static void tune(const hpf_place *place) {
    if (place->local_count == place->count) { /* on one machine, looking for networks only delays the start */
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_btl", "self,vader", 0);
    }
    if (place->crowded)
        setenv("OMPI_MCA_mpi_yield_when_idle", "1", 0);
}

const hpf_launcher hpf_open_mpi = {.name = "Open MPI's mpirun",
                                   .rank = "OMPI_COMM_WORLD_RANK",
                                   .count = "OMPI_COMM_WORLD_SIZE",
                                   .local_rank = "OMPI_COMM_WORLD_LOCAL_RANK",
                                   .local_count = "OMPI_COMM_WORLD_LOCAL_SIZE",
                                   .add_options = add_options,
                                   .tune = tune};
