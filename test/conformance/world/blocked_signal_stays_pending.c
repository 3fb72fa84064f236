/* A blocked SIGTERM without a handler waits, and sigpending shows it. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    sigset_t set, pending;
    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    sigprocmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGTERM);
    usleep(300000);
    sigpending(&pending);
    printf("pending: %d\n", sigismember(&pending, SIGTERM));
    return 0;
}
