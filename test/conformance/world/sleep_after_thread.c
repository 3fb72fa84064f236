/* A signal ends a sleep and sets the flag, also after a thread has come and gone. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static volatile sig_atomic_t stop;
static void on_signal(int number) { stop = number; }

static void *work(void *argument) { return argument; }

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
    signal(SIGALRM, on_signal);
    ualarm(50000, 0);
    sleep(2);
    puts(stop ? "woken" : "slept on");
    return 0;
}
