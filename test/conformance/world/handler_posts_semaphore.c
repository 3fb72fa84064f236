/* The program waits on a semaphore that its handler posts. */
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static sem_t ready;
static void on_signal(int number) {
    (void)number;
    sem_post(&ready);
}

int main(void) {
    sem_init(&ready, 0, 0);
    signal(SIGALRM, on_signal);
    ualarm(50000, 0);
    while (sem_wait(&ready) != 0)
        continue;
    puts("woken");
    return 0;
}
