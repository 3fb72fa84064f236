/* Starting processes with Open MPI's mpirun. */
#include "command/command.h"
#include "launcher.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first of the command's options that has one of these names, or NULL. */
static const char *const *find_option(const hpf_words *command, const char *const names[]) {
    for (const char *const *word = command->items; *word; word++) {
        const size_t dashes = strspn(*word, "-"), length = strcspn(*word + dashes, "=");
        for (const char *const *name = names; dashes > 0 && *name; name++)
            if (strlen(*name) == length && strncmp(*word + dashes, *name, length) == 0)
                return word;
    }
    return NULL;
}
#define FIND_OPTION(command, ...) find_option(command, (const char *const[]){__VA_ARGS__, NULL})

static bool has_modifier(const char *const *option, const char *modifier) {
    const char *value = !option ? NULL : strchr(*option, '=') ? *option : option[1];
    return value && strcasestr(value, modifier);
}

/* Open MPI 5 takes a second option of a kind for an error, or starts nothing. */
static void add_placement(hpf_words *command) {
    const char *const *map = FIND_OPTION(command, "map-by", "mapby");
    const bool names_cores =
        has_modifier(map, ":pe=") || has_modifier(map, "pe-list=") || has_modifier(map, "rankfile") ||
        FIND_OPTION(command, "rankfile", "rf", "cpus-per-proc", "cpus-per-rank", "cpu-set", "cpu-list");
    const bool maps =
        map || names_cores ||
        FIND_OPTION(command, "N", "npernode", "pernode", "npersocket", "ppr", "bynode", "byslot", "bycore");
    if (!has_modifier(map, "oversubscribe") && !FIND_OPTION(command, "oversubscribe", "nooversubscribe"))
        hpf_words_add(command, "--oversubscribe");
    if (!names_cores && !FIND_OPTION(command, "bind-to", "bindto", "bind-to-core", "bind-to-socket"))
        HPF_WORDS_ADD(command, "--bind-to", "none");
    /* Machines get equal numbers of processes, with consecutive ranks. */
    if (!maps)
        HPF_WORDS_ADD(command, "--map-by", "node");
    if (!maps && !FIND_OPTION(command, "rank-by", "rankby"))
        HPF_WORDS_ADD(command, "--rank-by", "slot");
}

static void add_options(hpf_words *command) {
    if (geteuid() == 0)
        hpf_words_add(command, "--allow-run-as-root");
    add_placement(command);
    for (char **entry = environ; *entry; entry++)
        if (hpf_text_starts_with(*entry, "HPF_") || hpf_text_starts_with(*entry, "OMP_"))
            HPF_WORDS_ADD(command, "-x", hpf_text_format("%.*s", (int)strcspn(*entry, "="), *entry));
}

static void tune(const hpf_place *place) {
    if (place->local_count == place->count) { /* on one machine, looking for networks only delays the start */
        setenv("OMPI_MCA_pml", "ob1", 0);
        setenv("OMPI_MCA_btl", "self,vader", 0);
        /* Up to here, copying a message twice is faster than agreeing on one copy, and the sender need not
         * wait. */
        setenv("OMPI_MCA_btl_vader_eager_limit", "32768", 0);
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
