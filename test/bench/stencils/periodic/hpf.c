/* Diffusion on a torus, with static arrays and a loop that copies back. */
#include "bench.h"

enum { N = 3600, STEPS = 40 };

static double u[N][N], v[N][N];
#pragma hpf distribute u[block][*], v[block][*]

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            u[i][j] = v[i][j] = bench_noise(i * N + j);

    double start = bench_now();
    for (int step = 0; step < STEPS; step++) {
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                v[i][j] = 0.25 * (u[(i + N - 1) % N][j] + u[(i + 1) % N][j] + u[i][(j + N - 1) % N] +
                                  u[i][(j + 1) % N]);
#pragma hpf independent
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                u[i][j] = v[i][j];
    }
    double seconds = bench_now() - start;

    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += bench_weight(i * N + j) * u[i][j];
    bench_report(sum, seconds);
    return 0;
}
