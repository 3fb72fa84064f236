/* Starting and ending MPI, and where this process stands among the others. */
#include "io/io.h"
#include "process/launcher.h"
#include "process/process.h"
#include "transport/mpi_shared.h"
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

MPI_Comm hpf_mpi_world;

/* `ending` carries nothing but hpf_transport_meet, which therefore cannot match another collective. */
static MPI_Comm node, ending;
static int rank, count = 1, node_count = 1, lowest_on_node;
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
    MPI_Query_thread(&provided);
    if (needed == MPI_THREAD_SERIALIZED && provided < needed)
        hpf_fail_alone(NULL, "hybrid mode needs MPI_THREAD_SERIALIZED, which this MPI does not provide");
}

static void create_communicators(void) {
    MPI_Comm_dup(MPI_COMM_WORLD, &hpf_mpi_world);
    MPI_Comm_set_errhandler(hpf_mpi_world, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(hpf_mpi_world, &rank);
    MPI_Comm_size(hpf_mpi_world, &count);
    MPI_Comm_dup(hpf_mpi_world, &ending);
    MPI_Comm_split_type(hpf_mpi_world, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &node_count);
    MPI_Allreduce(&rank, &lowest_on_node, 1, MPI_INT, MPI_MIN, node);
}

bool hpf_mpi_is_running(void) { return running; }

/* The program's commands must not inherit what is set for MPI, or by it. */
static void start_alone(void) {
    const hpf_environment before = hpf_environment_take();
    initialize();
    create_communicators();
    hpf_environment_share(before);
}

void hpf_mpi_start(void) {
    if (!running)
        HPF_KEEP_ERRNO(start_alone());
}

/* An MPI that cannot talk to the launcher may take each process for a whole job. */
static _Noreturn void refuse_separate_jobs(int size) {
    hpf_transport_finish();
    hpf_fail_alone(NULL, "%d processes were started, but MPI takes each for a job of its own; %s", size,
                   hpf_launcher_is_srun() ? "give srun the option '--mpi=" SLURM_PLUGIN
                                            "', or use hpfrun instead"
                                          : "use hpfrun, or the launcher of the MPI that HPF was built with");
}

/* A job of one process has nobody to talk to, and MPI would cost it a third of a second and 10 MiB. */
void hpf_transport_start(void) {
    const int size = hpf_launcher_job_size();
    if (size == 1)
        return;
    initialize();
    create_communicators();
    if (size > 1 && count == 1)
        refuse_separate_jobs(size);
}

static bool completes_within(MPI_Request *request, double seconds) {
    const double deadline = MPI_Wtime() + seconds;
    for (;;) {
        int done;
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
        if (done || MPI_Wtime() > deadline)
            return done;
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    }
}

bool hpf_transport_meet(double seconds) {
    static MPI_Request request;
    bool met = true;
    HPF_IF_RUNNING(MPI_Ibarrier(ending, &request); met = completes_within(&request, seconds));
    return met;
}

static void finalize(void) {
    hpf_mpi_finish_posts();
    MPI_Comm_free(&node);
    MPI_Comm_free(&ending);
    MPI_Comm_free(&hpf_mpi_world);
    running = false;
    if (ours_to_finalize)
        MPI_Finalize();
}

void hpf_transport_finish(void) {
    if (running)
        HPF_KEEP_ERRNO(finalize());
}

/* The caller has said what went wrong, and Open MPI's text about MPI_Abort would bury that. */
#ifdef OPEN_MPI
extern int (*opal_show_help)(const char *file, const char *topic, int wants_header, ...)
    __attribute__((weak));

static int show_nothing(const char *file, const char *topic, int wants_header, ...) {
    (void)file, (void)topic, (void)wants_header;
    return 0;
}

static void silence_help(void) {
    if (&opal_show_help)
        opal_show_help = show_nothing;
}
#else
static void silence_help(void) {}
#endif

void hpf_transport_abort(int status) {
    if (running) {
        silence_help();
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    _exit(status);
}

int hpf_process_rank(void) { return rank; }
int hpf_process_count(void) { return count; }
int hpf_node_process_count(void) { return node_count; }
bool hpf_node_has_process_zero(void) { return lowest_on_node == 0; }

void hpf_node_or(void *data, int size) {
    HPF_IF_RUNNING(MPI_Allreduce(MPI_IN_PLACE, data, size, MPI_BYTE, MPI_BOR, node));
}
