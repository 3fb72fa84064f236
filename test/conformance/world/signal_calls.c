/* Signals that a program sends to itself, blocks, and waits for. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { N = 40 };
static int seen[N];
#pragma hpf distribute seen[block]

static volatile sig_atomic_t count;

static void tally(int number) { count += number; }

static void describe(int number, siginfo_t *info, void *context) {
    (void)context;
    printf("signal %d with value %d, from %s\n", number, info->si_value.sival_int,
           info->si_pid == getpid() ? "here" : "elsewhere");
}

/* Every process contributes the count that it has. */
static void show(const char *when) {
    const int now = count;
    long sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++) {
        seen[i] = now;
        sum += seen[i];
    }
    printf("%s: %ld\n", when, sum);
}

static void soon(void) { setitimer(ITIMER_REAL, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL); }

static void never(void) { setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL); }

static void ring(int number) {
    (void)number;
    count = 1;
}

static void *wait_for_ring(void *unused) {
    while (!count)
        usleep(1000);
    return unused;
}

static void wait_for_timers(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring}, NULL);
    soon();
    printf("pause: %d\n", pause() == -1 && errno == EINTR);
    printf("sleep: %d\n", sleep(1000) > 900);
    int ends[2];
    char byte;
    printf("read: %d\n", pipe(ends) == 0 && read(ends[0], &byte, 1) == -1 && errno == EINTR);
    count = 0;
    while (!count)
        ;
    for (count = 0; !count;)
        ;
    count = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, wait_for_ring, NULL);
    pthread_join(thread, NULL);
    never();
    show("timer");
    printf("alarm: %u, ", alarm(1000));
    printf("%d\n", alarm(0) > 900);
}

int main(void) {
    printf("default: %d\n", signal(SIGTERM, tally) == SIG_DFL);
    printf("installed: %d\n", signal(SIGTERM, tally) == tally);
    printf("impossible: %d\n", signal(SIGKILL, tally) == SIG_ERR && errno == EINVAL);
    raise(SIGTERM);
    raise(SIGTERM);
    show("raise");
    kill(getpid(), SIGTERM);
    show("kill");

    sigset_t set, old, pending;
    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    sigprocmask(SIG_BLOCK, &set, &old);
    raise(SIGTERM);
    sigpending(&pending);
    printf("pending: %d\n", sigismember(&pending, SIGTERM));
    show("blocked");
    printf("sigsuspend: %d\n", sigsuspend(&old));
    kill(getpid(), SIGTERM);
    show("blocked again");
    sigprocmask(SIG_SETMASK, &old, NULL);
    show("unblocked");

    struct sigaction action = {.sa_sigaction = describe, .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGUSR2, &action, NULL);
    sigqueue(getpid(), SIGUSR2, (union sigval){.sival_int = 42});
    sigaction(SIGUSR2, NULL, &action);
    printf("reset: %d\n", action.sa_handler == SIG_DFL);

    signal(SIGINT, SIG_IGN);
    raise(SIGINT);
    wait_for_timers();
    return 0;
}
