/* A signal from outside sets a flag; the time loop then stops and writes a checkpoint. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define N 300

static volatile sig_atomic_t stop;
static void on_request(int number) { stop = number; }

static double u[N], v[N];
#pragma hpf distribute u[block], v[block]

int main(void) {
    signal(SIGUSR1, on_request);
    int t;
    for (t = 0; t < 50 && !stop; t++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            v[i] = (u[i - 1] + u[i + 1]) / 2 + 1;
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            u[i] = v[i];
        if (t == 9 && system("kill -USR1 $PPID") != 0)
            return 1;
    }
    FILE *file = fopen("checkpoint.bin", "wb");
    fwrite(u, sizeof *u, N, file);
    fclose(file);
    printf("stopped after %d steps\n", t);
    return 0;
}
