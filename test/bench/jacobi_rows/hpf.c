/* jacobi2d with row pointers, and rows that are allocated one by one. */
#include "bench.h"
#include <stdlib.h>

enum { N = 4096, STEPS = 40 };

int main(void) {
    double **u = malloc(N * sizeof *u), **v = malloc(N * sizeof *v);
#pragma hpf shape u[N][N], v[N][N]
#pragma hpf distribute u[block][*], v[block][*]
    for (int i = 0; i < N; i++) {
        u[i] = malloc(N * sizeof **u);
        v[i] = malloc(N * sizeof **v);
    }

#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = v[i][j] = bench_noise(i * N + j);

    double start = bench_now();
    for (int step = 0; step < STEPS; step++) {
#pragma hpf independent
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                v[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
        double **t = u;
        u = v;
        v = t;
    }
    double seconds = bench_now() - start;

    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += bench_weight(i * N + j) * u[i][j];
    bench_report(sum, seconds);
    for (int i = 0; i < N; i++) {
        free(u[i]);
        free(v[i]);
    }
    free(u);
    free(v);
    return 0;
}
