/* Starting processes with MPICH's mpiexec, which is called Hydra.
 *
 * When a process dies of a signal, Hydra prints a notice on standard output, and exits with the signal's
 * number as if that were the program's status. So each process gets a parent that ends the job in its stead.
 */
#include "command/command.h"
#include "launcher.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Hydra passes on the whole environment, and takes any number of processes. */
static void add_options(hpf_words *command) { HPF_WORDS_ADD(command, "-bind-to", "none"); }

/* MPICH sends through the library UCX, which would take SIGHUP as a request to log. */
static void tune(const hpf_place *place) {
    setenv("UCX_DEBUG_SIGNO", "0", 0);
    if (place->local_count == place->count)
        setenv("UCX_TLS", "self,sm", 0);
}

/* Makes the request that MPI_Abort makes. Hydra then kills all processes, so their output gets a moment. */
static _Noreturn void abort_job(int status) {
    const char *channel = getenv("PMI_FD");
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    if (channel && dprintf((int)strtol(channel, NULL, 10), "cmd=abort exitcode=%d\n", status) > 0)
        sleep(5);
    _exit(status);
}

/* Hydra signals the whole process group, so only the signals of others are passed on. */
static _Noreturn void watch(pid_t program, int rank, const sigset_t *watched) {
    int status, from_hydra = 0;
    for (bool ended = false;;) {
        siginfo_t received;
        const int number =
            ended ? sigtimedwait(watched, &received, &(struct timespec){0}) : sigwaitinfo(watched, &received);
        if (number < 0 && ended)
            break;
        if (number == SIGCHLD)
            ended = ended || waitpid(program, &status, WNOHANG) == program;
        else if (number > 0 && received.si_pid == getppid())
            from_hydra = number;
        else if (number > 0 && !ended)
            kill(program, number);
    }
    if (WIFEXITED(status))
        _exit(WEXITSTATUS(status));
    if (WTERMSIG(status) != from_hydra)
        hpf_command_say("error", "the process of rank %d ended with signal %d (%s)", rank, WTERMSIG(status),
                        strsignal(WTERMSIG(status)));
    abort_job(128 + WTERMSIG(status));
}

static void supervise(int rank) {
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t watched, blocked;
    sigemptyset(&watched);
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        sigaddset(&watched, numbers[k]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &watched, &blocked);
    const pid_t self = getpid(), program = fork();
    if (program < 0)
        hpf_command_fail("cannot start the program: %s", strerror(errno));
    if (program > 0)
        watch(program, rank, &watched);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != self)
        _exit(1);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    /* Hydra gives the other processes an input that never ends. */
    if (rank > 0 && !freopen("/dev/null", "r", stdin))
        close(STDIN_FILENO);
}

const hpf_launcher hpf_hydra = {.name = "MPICH's mpiexec",
                                .rank = "PMI_RANK",
                                .count = "PMI_SIZE",
                                .local_rank = "MPI_LOCALRANKID",
                                .local_count = "MPI_LOCALNRANKS",
                                .loses_input = true,
                                .add_options = add_options,
                                .tune = tune,
                                .supervise = supervise};
