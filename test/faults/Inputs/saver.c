/* saver SECONDS SIGNAL...: computes until one of the signals comes, and then takes so long to save its field.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 4000 };
static double u[N];
#pragma hpf distribute u[block]

static volatile sig_atomic_t request, times_asked;

static void on_request(int number) {
    request = number;
    times_asked++;
}

int main(int argc, char **argv) {
    for (int k = 2; k < argc; k++)
        signal(atoi(argv[k]), on_request);
    printf("flushed\n");
    fflush(stdout);
    while (!request) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            u[i] += i;
    }
    sleep(atoi(argv[1]));
    FILE *file = fopen("saved.bin", "wb"), *log = fopen("log", "w");
    fwrite(u, sizeof *u, N, file);
    fprintf(log, "signal %d, %d times\n", request, times_asked);
    printf("signal %d, %d times\n", request, times_asked);
    return fclose(file) || fclose(log);
}
