/* Starting and ending MPI, and its communicators. */
#include "base/base.h"
#include "process/launcher.h"
#include "transport/mpi_shared.h"
#include <unistd.h>

static bool running, ours_to_finalize;

/* A process on its own needs neither Open MPI's daemon nor a search for networks, which take most of a second
 * and may print warnings. The user's own settings win. */
static void prepare_to_start_alone(void) {
    hpf_launcher_leave();
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self", 0);
}

/* The program may have threads of its own, which by the standard calls for MPI_THREAD_FUNNELED. Open MPI does
 * not mind them, and takes locks at any level above the lowest. */
#ifdef OPEN_MPI
#define LEVEL_FOR_ONE_CALLER MPI_THREAD_SINGLE
#else
#define LEVEL_FOR_ONE_CALLER MPI_THREAD_FUNNELED
#endif

#ifdef MPICH_VERSION
#define SLURM_PLUGIN "pmi2"
#else
#define SLURM_PLUGIN "pmix"
#endif

static void initialize(void) {
    const char *threads = getenv("OMP_NUM_THREADS");
    const int needed =
        HPF_THREADS && !(threads && strcmp(threads, "1") == 0) ? MPI_THREAD_SERIALIZED : LEVEL_FOR_ONE_CALLER;
    int initialized, provided;
    MPI_Initialized(&initialized);
    ours_to_finalize = !initialized;
    if (ours_to_finalize) {
        if (hpf_launcher_job_size() == 1)
            prepare_to_start_alone();
#ifdef MPICH_VERSION
        setenv("MPIR_CVAR_SUPPRESS_ABORT_MESSAGE", "1", 0); /* it would bury the runtime's own message */
#endif
        MPI_Init_thread(NULL, NULL, needed, &provided);
    }
    running = true;
    if (needed == MPI_THREAD_SERIALIZED && hpf_transport_thread_level() < needed)
        hpf_fail_alone(NULL, "hybrid mode needs MPI_THREAD_SERIALIZED, which this MPI does not provide");
}

static hpf_group group_of(MPI_Comm comm) {
    hpf_group group = {.handle = (uintptr_t)comm};
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(comm, &group.rank);
    MPI_Comm_size(comm, &group.size);
    return group;
}

hpf_group hpf_group_create(const hpf_group *parent, bool is_for_node) {
    HPF_KEEP_ERRNO;
    MPI_Comm comm;
    if (is_for_node)
        MPI_Comm_split_type(hpf_mpi_comm(parent), MPI_COMM_TYPE_SHARED, parent->rank, MPI_INFO_NULL, &comm);
    else
        MPI_Comm_dup(hpf_mpi_comm(parent), &comm);
    return group_of(comm);
}

void hpf_group_destroy(hpf_group *group) {
    HPF_KEEP_ERRNO;
    MPI_Comm_free(&(MPI_Comm){hpf_mpi_comm(group)});
    group->handle = 0;
}

/* The group is a copy, so the program's messages on MPI_COMM_WORLD never match ours. */
hpf_group hpf_transport_start(void) {
    HPF_KEEP_ERRNO;
    const int started = hpf_launcher_job_size();
    initialize();
    hpf_group all = hpf_group_create(&(hpf_group){.handle = (uintptr_t)MPI_COMM_WORLD}, false);
    if (started <= 1 || all.size > 1)
        return all;
    /* An MPI that cannot talk to the launcher may take each process for a whole job. */
    hpf_transport_finish(&all);
    hpf_fail_alone(NULL, "%d processes were started, but MPI takes each for a job of its own; %s", started,
                   hpf_launcher_is_srun() ? "give srun the option '--mpi=" SLURM_PLUGIN
                                            "', or use hpfrun instead"
                                          : "use hpfrun, or the launcher of the MPI that HPF was built with");
}

void hpf_transport_finish(hpf_group *all) {
    HPF_KEEP_ERRNO;
    hpf_mpi_finish_posts();
    hpf_group_destroy(all);
    running = false;
    if (ours_to_finalize)
        MPI_Finalize();
}

int hpf_transport_thread_level(void) {
    int level;
    MPI_Query_thread(&level);
    return level;
}

int hpf_transport_program_handle(bool is_alone) {
    return MPI_Comm_c2f(is_alone ? MPI_COMM_SELF : MPI_COMM_WORLD);
}

/* Present in Open MPI, whose text about MPI_Abort would bury what the caller has said. */
extern int (*opal_show_help)(const char *file, const char *topic, int wants_header, ...)
    __attribute__((weak));

static int show_nothing(const char *file, const char *topic, int wants_header, ...) {
    (void)file, (void)topic, (void)wants_header;
    return 0;
}

void hpf_transport_abort(int status) {
    if (running && &opal_show_help)
        opal_show_help = show_nothing;
    if (running)
        MPI_Abort(MPI_COMM_WORLD, status);
    _exit(status);
}
