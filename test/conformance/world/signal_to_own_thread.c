/* pthread_kill of the calling thread runs the handler before it returns. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static volatile sig_atomic_t stop;
static void on_signal(int number) { stop = number; }

int main(void) {
    signal(SIGUSR1, on_signal);
    pthread_kill(pthread_self(), SIGUSR1);
    printf("%d\n", stop != 0);
    return 0;
}
