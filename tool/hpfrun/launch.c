/* mpirun relays the output of its processes, but drops what it cannot write and crashes on a closed pipe. It
 * also closes every descriptor before it starts them. So process 0 fetches the real ones through a socket.
 *
 * mpirun also turns every request to stop into SIGTERM, and sends SIGKILL a second later. So the program
 * reports on the same socket which signals it handles, and those go straight to process 0. */
#include "launch.h"

#include "command/command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static const int streams[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
static int offer = -1, channel = -1;
static pid_t takers[NSIG]; /* for each signal, process 0 if the program handles or ignores it */
static bool offers_input;

/* One byte with the three descriptors. */
typedef struct {
    struct msghdr header;
    struct iovec part;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof streams)];
} parcel;

static void prepare(parcel *p) {
    *p = (parcel){.header = {.msg_iov = &p->part,
                             .msg_iovlen = 1,
                             .msg_control = p->control,
                             .msg_controllen = sizeof p->control},
                  .part = {&p->byte, 1}};
}

/* The name is in Linux's abstract namespace, so there is no file to remove. */
static struct sockaddr_un address_of(const char *name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
    return address;
}

static bool is_same_user(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

static bool is_file_or_pipe(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && (S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode));
}

static void read_nothing(void) {
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
}

/* A terminal stays with mpirun, since its processes are not in the foreground. */
hpf_offer hpf_launch_offer_streams(bool with_input) {
    uint64_t token;
    if (fcntl(STDIN_FILENO, F_GETFD) < 0)
        read_nothing();
    with_input = with_input && is_file_or_pipe(STDIN_FILENO);
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0 || fcntl(STDERR_FILENO, F_GETFD) < 0 ||
        getrandom(&token, sizeof token, 0) != sizeof token)
        return (hpf_offer){0};
    const char *name = hpf_text_format("hpfrun-%016lx", (unsigned long)token);
    const struct sockaddr_un address = address_of(name);
    const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return (hpf_offer){0};
    if (bind(listener, (const struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 1) == 0) {
        offer = listener;
        offers_input = with_input;
        return (hpf_offer){name, with_input};
    }
    close(listener);
    return (hpf_offer){0};
}

static void hand_over_streams(void) {
    const int connection = accept4(offer, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return;
    if (is_same_user(connection)) {
        parcel p;
        prepare(&p);
        struct cmsghdr *rights = CMSG_FIRSTHDR(&p.header);
        *rights = (struct cmsghdr){CMSG_LEN(sizeof streams), SOL_SOCKET, SCM_RIGHTS};
        memcpy(CMSG_DATA(rights), streams, sizeof streams);
        sendmsg(connection, &p.header, MSG_NOSIGNAL);
        close(offer);
        offer = -1;
        channel = connection;
    } else {
        close(connection);
    }
}

/* runtime/process/stopping.c writes them. */
static void read_reports(void) {
    struct {
        int process, number, is_wanted;
    } report;
    ssize_t size;
    while ((size = recv(channel, &report, sizeof report, MSG_DONTWAIT)) == sizeof report)
        if (report.number > 0 && report.number < NSIG && report.process > 0)
            takers[report.number] = report.is_wanted ? report.process : 0;
    if (size >= 0 || errno != EAGAIN) {
        close(channel);
        channel = -1;
        memset(takers, 0, sizeof takers);
    }
}

bool hpf_launch_take_streams(const char *name, bool with_input) {
    const struct sockaddr_un address = address_of(name);
    const int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0)
        return false;
    parcel p;
    prepare(&p);
    const bool arrived = connect(connection, (const struct sockaddr *)&address, sizeof address) == 0 &&
                         is_same_user(connection) && recvmsg(connection, &p.header, 0) == 1;
    const struct cmsghdr *rights = arrived ? CMSG_FIRSTHDR(&p.header) : NULL;
    if (rights && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len == CMSG_LEN(sizeof streams)) {
        int taken[sizeof streams / sizeof *streams];
        memcpy(taken, CMSG_DATA(rights), sizeof taken);
        for (size_t k = 0; k < sizeof streams / sizeof *streams; k++) {
            /* mpirun's own pipe stays open: at its end, mpirun would stop passing on standard input. */
            if (!isatty(taken[k]) && (streams[k] != STDIN_FILENO || with_input) && dup(streams[k]) >= 0)
                dup2(taken[k], streams[k]);
            close(taken[k]);
        }
    }
    if (rights)
        setenv("HPFRUN_CHANNEL", hpf_text_format("%d", dup(connection)), 1);
    close(connection);
    return rights != NULL;
}

/* A signal that the caller has set to be ignored, as nohup does, stays so. */
static sigset_t watched_signals(void) {
    static const int numbers[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
    sigset_t watched;
    sigemptyset(&watched);
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++) {
        struct sigaction present;
        if (sigaction(numbers[k], NULL, &present) == 0 && present.sa_handler != SIG_IGN)
            sigaddset(&watched, numbers[k]);
    }
    return watched;
}

static bool needs_terminal(void) {
    const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    return isatty(STDIN_FILENO) || (terminal >= 0 && tcgetpgrp(terminal) == getpgrp());
}

/* A terminal signals the launcher too. It would take that and ours for two requests, and leave at once. */
static _Noreturn void become_launcher(const hpf_words *command, sigset_t blocked, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        _exit(1);
    if (offers_input)
        read_nothing();
    /* It cannot block SIGTERM, which timeout and others send to the whole group. */
    if (!needs_terminal())
        setpgid(0, 0);
    sigaddset(&blocked, SIGTTOU);
    sigaddset(&blocked, SIGHUP);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGQUIT);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    hpf_words_execute(command);
}

/* Open MPI does not check all its allocations, and says nothing about the cause of its crash. */
static void mention_address_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        hpf_command_say("note", "'ulimit -v' is %lu KiB; MPI may crash when it runs out of addresses",
                        (unsigned long)(limit.rlim_cur >> 10));
}

/* Dying of the signal itself tells make and the shell to stop too. */
static _Noreturn void end_like(int status, int interruption, const sigset_t *blocked) {
    if (interruption) {
        hpf_command_say("note", "the job was ended by signal %d (%s)", interruption, strsignal(interruption));
        raise(interruption);
        sigprocmask(SIG_SETMASK, blocked, NULL);
        exit(128 + interruption);
    }
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    if (!WIFEXITED(status))
        hpf_command_say("error", "the launcher ended with signal %d (%s)", WTERMSIG(status),
                        strsignal(WTERMSIG(status)));
    if (code == 128 + SIGSEGV)
        mention_address_limit();
    exit(code);
}

void hpf_launch_run(const hpf_words *command) {
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
    const sigset_t watched = watched_signals();
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, &watched, &blocked);
    const int signals = signalfd(-1, &watched, SFD_CLOEXEC);
    const pid_t self = getpid(), launcher = signals < 0 ? -1 : fork();
    if (launcher < 0)
        hpf_command_fail("cannot start '%s': %s", command->items[0], strerror(errno));
    if (launcher == 0)
        become_launcher(command, blocked, self);

    int status, interruption = 0, passed_on = 0;
    while (waitpid(launcher, &status, WNOHANG) != launcher) {
        struct pollfd events[] = {{signals, POLLIN, 0}, {offer, POLLIN, 0}, {channel, POLLIN, 0}};
        struct signalfd_siginfo received;
        poll(events, sizeof events / sizeof *events, -1);
        if (events[1].revents)
            hand_over_streams();
        if (channel >= 0)
            read_reports();
        if (!events[0].revents || read(signals, &received, sizeof received) != sizeof received)
            continue;
        const int number = (int)received.ssi_signo;
        if (number != SIGCHLD && takers[number] && kill(takers[number], number) == 0) {
            passed_on = number;
        } else if (number == SIGUSR1 || number == SIGUSR2) {
            kill(launcher, number);
        } else if (number != SIGCHLD) {
            interruption = number;
            kill(launcher, SIGTERM);
        }
    }
    if (!interruption && passed_on && WIFEXITED(status) && WEXITSTATUS(status) == 128 + passed_on)
        interruption = passed_on;
    end_like(status, interruption, &blocked);
}
