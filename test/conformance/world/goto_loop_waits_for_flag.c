/* A time loop that is made with goto sees the handler's flag. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#define N 300
static double u[N];
#pragma hpf distribute u[block]

static void advance(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        u[i] += 1;
}
static volatile sig_atomic_t stop;
static void on_signal(int number) { stop = number; }

int main(void) {
    signal(SIGALRM, on_signal);
    ualarm(50000, 0);
again:
    advance();
    if (!stop)
        goto again;
    puts("stopped");
    return 0;
}
