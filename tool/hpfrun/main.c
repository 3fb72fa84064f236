/* hpfrun: starts a program on a number of processes and threads.
 *
 * For several processes it runs mpirun, which starts hpfrun again for each of them. Only there is it known
 * how many share a machine and which CPUs they may use, so that is where they are bound, and become the
 * program. */
#include "binding.h"
#include "command/command.h"
#include "command/mode.h"
#include "command/words.h"
#include "launch.h"
#include "launcher.h"
#include "process/launcher.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char help[] =
    "Usage: hpfrun [-n PROCESSES] [-t THREADS] [options] program [arguments]\n"
    "\n"
    "Starts a program built by hpfcc, and binds its processes and threads to cores.\n"
    "\n"
    "  -n PROCESSES   for -mode=mpi and -mode=hybrid (default: the tasks of the Slurm job, or 1)\n"
    "  -t THREADS     in each process, for -mode=openmp and -mode=hybrid\n"
    "                 (default: OMP_NUM_THREADS, or Slurm's CPUs for a task, or else each machine's\n"
    "                 cores divided among its processes)\n"
    "  --no-bind      leave the choice of cores to the system, as when other jobs are running\n"
    "  -v             show the command that is run\n"
    "  --version, --help\n"
    "\n"
    "Environment:\n"
    "  HPF_MPIRUN     MPI's launcher and options for it, as \"mpirun --hostfile nodes\"\n";

enum { MAX_COUNT = 1 << 24 };

static const hpf_launcher *const launcher = &HPF_LAUNCHER;

typedef struct {
    int processes, threads; /* 0 until chosen */
    bool unbound, verbose;
    bool launched;              /* this is one of mpirun's processes */
    const char *offer;          /* the first hpfrun's offer of its streams */
    bool takes_input;           /* the offer includes standard input */
    const char *const *program; /* and its arguments */
} job;

static int parse_count(const char *text, const char *what) {
    char *end;
    const long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > MAX_COUNT)
        hpf_command_fail("%s must be a whole number from 1 to %d, not '%s'", what, MAX_COUNT, text);
    return (int)count;
}

static job parse(int argc, char **argv) {
    static const struct option options[] = {
        {"np", required_argument, NULL, 'n'},   {"no-bind", no_argument, NULL, 'u'},
        {"launched", no_argument, NULL, 'l'},   {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},    {"take-output", required_argument, NULL, 'o'},
        {"take-input", no_argument, NULL, 'i'}, {0}};
    job job = {0};
    for (int option; (option = getopt_long_only(argc, argv, "+:n:t:vh", options, NULL)) != -1;)
        switch (option) {
        case 'n':
            job.processes = parse_count(optarg, "the number of processes");
            break;
        case 't':
            job.threads = parse_count(optarg, "the number of threads");
            break;
        case 'u':
            job.unbound = true;
            break;
        case 'l':
            job.launched = true;
            break;
        case 'o':
            job.offer = optarg;
            break;
        case 'i':
            job.takes_input = true;
            break;
        case 'v':
            job.verbose = true;
            break;
        case 'h':
            fputs(help, stdout);
            exit(0);
        case 'V':
            puts("hpfrun (HPF for C) " HPF_VERSION);
            exit(0);
        case ':':
            hpf_command_fail("'%s' needs a number", argv[optind - 1]);
        default:
            hpf_command_fail("unknown option '%s'; see 'hpfrun --help'", argv[optind - 1]);
        }
    if (optind >= argc)
        hpf_command_fail("no program to run; see 'hpfrun --help'");
    job.program = (const char *const *)argv + optind;
    return job;
}

static bool is_executable(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* Finds the program as a shell would, or exits with a shell's status. */
static const char *find_program(const char *name) {
    const bool is_path = strchr(name, '/') != NULL;
    if (is_path && is_executable(name))
        return name;
    char *folders = !is_path && getenv("PATH") ? hpf_text_format("%s", getenv("PATH")) : NULL;
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        const char *path = hpf_text_format("%s/%s", *folder ? folder : ".", name);
        if (is_executable(path))
            return path;
    }
    const bool exists = is_path && access(name, F_OK) == 0;
    hpf_command_say("error", "cannot run '%s': %s", name,
                    exists ? "not an executable file" : "no such program");
    if (!is_path && is_executable(name))
        hpf_command_say("note", "write './%s' for the one in this folder", name);
    exit(exists ? 126 : 127);
}

/* What the Slurm job around this process was given, or 0. */
static int slurm_count(const char *variable) {
    return getenv("SLURM_JOB_ID") && getenv(variable) ? parse_count(getenv(variable), variable) : 0;
}

static int slurm_tasks(void) {
    const int tasks = slurm_count("SLURM_NTASKS");
    return tasks ? tasks : slurm_count("SLURM_JOB_NUM_NODES");
}

/* Leaves the threads unchosen if they depend on the machine that a process comes to run on. */
static void choose_counts(job *job, const hpf_mode *mode, int usual_processes) {
    if (!job->processes)
        job->processes = usual_processes && (!mode || mode->processes) ? usual_processes : 1;
    if (job->threads)
        return;
    char *wanted = getenv("OMP_NUM_THREADS") ? hpf_text_format("%s", getenv("OMP_NUM_THREADS")) : NULL;
    if (wanted && *wanted)
        job->threads = parse_count(strsep(&wanted, ","), "OMP_NUM_THREADS");
    else if (mode && !mode->threads)
        job->threads = 1;
    else if (job->processes == usual_processes)
        job->threads = slurm_count("SLURM_CPUS_PER_TASK");
}

static void check_counts(const job *job, const hpf_mode *mode) {
    const char *name = job->program[0];
    if (mode && !mode->processes && job->processes > 1)
        hpf_command_fail("'%s' was built with -mode=%s and cannot use %d processes; %sbuild it with -mode=%s",
                         name, mode->name, job->processes,
                         mode->threads ? "ask for threads with -t, or " : "",
                         mode->threads ? "hybrid" : "mpi");
    if (mode && !mode->threads && job->threads > 1)
        hpf_command_say("warning", "'%s' was built with -mode=%s, so its HPF loops use one thread a process",
                        name, mode->name);
}

/* Returns whether this is one of several hpfruns that srun or mpirun has started, each for one process. */
static bool plan(job *job) {
    /* The mode is unknown for a script, or for a tool such as valgrind that starts the real program. */
    const hpf_mode *mode = hpf_mode_in_file(find_program(job->program[0]), NULL);
    const int started = hpf_launcher_job_size();
    choose_counts(job, mode, started > 1 ? started : slurm_tasks());
    check_counts(job, mode);
    if (started > 1 && job->processes != (!mode || mode->processes ? started : 1))
        hpf_command_fail("-n is %d, but %s has started %d processes; leave out one of the two",
                         job->processes, hpf_launcher_is_srun() ? "srun" : "a launcher", started);
    return started > 1;
}

static void set_default(const char *variable, const char *value) { setenv(variable, value, 0); }

static int number_from_mpirun(const char *variable) {
    const char *value = getenv(variable);
    if (!value)
        hpf_command_fail("%s is not set; the launcher must be %s", variable, launcher->name);
    return (int)strtol(value, NULL, 10);
}

/* Binds this process and sets its environment, in which the user's own settings win. */
static void settle(job *job) {
    const hpf_machine machine = hpf_machine_read();
    hpf_place place = {.count = 1, .local_count = 1};
    if (job->launched)
        place = (hpf_place){.rank = number_from_mpirun(launcher->rank),
                            .count = number_from_mpirun(launcher->count),
                            .local_rank = number_from_mpirun(launcher->local_rank),
                            .local_count = number_from_mpirun(launcher->local_count)};
    /* Options in HPF_MPIRUN may have made the launcher bind it. The program then counts its cores itself. */
    const bool is_bound = job->launched && machine.is_narrowed;
    if (!job->threads && !is_bound)
        job->threads = machine.core_count > place.local_count ? machine.core_count / place.local_count : 1;
    place.crowded = (long)(is_bound ? 1 : place.local_count) * job->threads > machine.cpu_count;
    if (job->offer && place.rank == 0 && !hpf_launch_take_streams(job->offer, job->takes_input) &&
        job->takes_input)
        hpf_command_say("warning", "process 0 is on another machine and gets no standard input; "
                                   "set HPF_MPIRUN to leave that to the launcher");
    launcher->tune(&place);
    if (place.crowded) {
        /* One that spins while it waits would keep the one that it waits for off the CPU. */
        set_default("OMP_WAIT_POLICY", "passive");
    } else if (!job->unbound && !is_bound) {
        const bool whole_cores =
            hpf_machine_bind(&machine, place.local_rank, place.local_count, job->threads);
        if (job->threads > 1 && !getenv("OMP_PROC_BIND")) {
            set_default("OMP_PLACES", whole_cores ? "cores" : "threads");
            set_default("OMP_PROC_BIND", "spread");
        }
    }
    if (job->launched && launcher->supervise)
        launcher->supervise(place.rank);
}

static hpf_words mpirun_command(const job *job) {
    hpf_words command = hpf_words_from_environment("HPF_MPIRUN", HPF_MPIRUN);
    launcher->add_options(&command);
    HPF_WORDS_ADD(&command, "-n", hpf_text_format("%d", job->processes), hpf_command_path(), "--launched");
    if (job->threads)
        HPF_WORDS_ADD(&command, "-t", hpf_text_format("%d", job->threads));
    if (job->unbound)
        hpf_words_add(&command, "--no-bind");
    /* The user's own launcher may put process 0 on another machine, where only it can bring the input. */
    const hpf_offer offer = hpf_launch_offer_streams(launcher->loses_input && !getenv("HPF_MPIRUN"));
    if (offer.name)
        HPF_WORDS_ADD(&command, "--take-output", offer.name);
    if (offer.has_input)
        hpf_words_add(&command, "--take-input");
    return command;
}

int main(int argc, char **argv) {
    job job = parse(argc, argv);
    const bool is_task = !job.launched && plan(&job);
    const bool launches = !job.launched && !is_task && job.processes > 1;

    hpf_words command = {0};
    if (launches) {
        hpf_launcher_leave();
        command = mpirun_command(&job);
        /* As one quoted word, since mpirun would take an argument ":" or "--mca" for its own. */
        hpf_words_add(&command, hpf_words_join(job.program));
    } else {
        if (!is_task)
            settle(&job);
        hpf_words_add_all(&command, job.launched ? hpf_words_split(job.program[0]).items : job.program);
    }
    if (job.threads)
        setenv("OMP_NUM_THREADS", hpf_text_format("%d", job.threads), 1);
    if (job.verbose)
        fprintf(stderr, "hpfrun: running %s%s\n",
                job.threads ? hpf_text_format("OMP_NUM_THREADS=%d ", job.threads) : "",
                hpf_words_join(command.items));
    if (launches)
        hpf_launch_run(&command);
    hpf_words_execute(&command);
}
