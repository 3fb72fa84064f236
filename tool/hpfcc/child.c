/* Running the rewriter and the real compiler, and being interrupted meanwhile. */
#include "child.h"

#include "command/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
static volatile sig_atomic_t received, child;

static void pass_on(int number) {
    const int saved = errno;
    received = number;
    if (child > 0)
        kill(child, number);
    errno = saved;
}

/* A signal that the caller has set to be ignored, as nohup does, stays so. */
static void set_handlers(void (*handler)(int)) {
    for (size_t k = 0; k < sizeof ending_signals / sizeof *ending_signals; k++) {
        struct sigaction old, action = {.sa_handler = handler};
        if (sigaction(ending_signals[k], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(ending_signals[k], &action, NULL);
    }
}

/* Dying of the signal itself tells make and the shell to stop too. */
static void die_of_signal(void) {
    set_handlers(SIG_DFL);
    if (received)
        raise(received);
}

void hpf_child_defer_signals(void) {
    atexit(die_of_signal);
    set_handlers(pass_on);
}

void hpf_child_check_signals(void) {
    if (received)
        exit(1);
}

static void redirect(int descriptor, const char *path, int flags) {
    const int file = open(path, flags, 0600);
    if (file < 0 || dup2(file, descriptor) < 0) {
        hpf_command_say("error", "cannot open '%s': %s", path, strerror(errno));
        _exit(1);
    }
    if (file != descriptor)
        close(file);
}

static _Noreturn void become(const hpf_words *command, hpf_child_setup setup) {
    die_of_signal();
    if (setup.input)
        redirect(STDIN_FILENO, setup.input, O_RDONLY);
    if (setup.errors)
        redirect(STDERR_FILENO, setup.errors, O_WRONLY | O_CREAT | O_TRUNC);
    if (setup.silent)
        redirect(STDERR_FILENO, "/dev/null", O_WRONLY);
    hpf_words_execute(command);
}

int hpf_child_run(const hpf_words *command, hpf_child_setup setup) {
    if (setup.verbose)
        fprintf(stderr, "hpfcc: running %s\n", hpf_words_join(command->items));
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
    const pid_t started = fork();
    if (started < 0)
        hpf_command_fail("cannot start '%s': %s", command->items[0], strerror(errno));
    if (started == 0)
        become(command, setup);
    child = started;
    if (received)
        kill(started, received);
    int status = 0;
    while (waitpid(started, &status, 0) < 0)
        if (errno != EINTR)
            hpf_command_fail("cannot wait for '%s': %s", command->items[0], strerror(errno));
    child = 0;
    hpf_child_check_signals();
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    if (WTERMSIG(status) != SIGPIPE)
        hpf_command_say("error", "'%s' ended with signal %d (%s)", command->items[0], WTERMSIG(status),
                        strsignal(WTERMSIG(status)));
    return 1;
}
