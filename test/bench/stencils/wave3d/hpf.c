/* The wave equation in three dimensions: 13 points, three time levels, and a step in a function. */
#include "bench.h"
#include <stdlib.h>

enum { N = 280, STEPS = 30 };

static void advance(int n, float (*next)[n][n], float (*now)[n][n], float (*before)[n][n], float c) {
#pragma hpf independent
    for (int i = 2; i < n - 2; i++)
        for (int j = 2; j < n - 2; j++)
            for (int k = 2; k < n - 2; k++) {
                float near = now[i - 1][j][k] + now[i + 1][j][k] + now[i][j - 1][k] + now[i][j + 1][k] +
                             now[i][j][k - 1] + now[i][j][k + 1];
                float far = now[i - 2][j][k] + now[i + 2][j][k] + now[i][j - 2][k] + now[i][j + 2][k] +
                            now[i][j][k - 2] + now[i][j][k + 2];
                next[i][j][k] =
                    2 * now[i][j][k] - before[i][j][k] + c * (16 * near - far - 90 * now[i][j][k]);
            }
}

int main(void) {
    float(*a)[N][N] = malloc(N * sizeof *a), (*b)[N][N] = malloc(N * sizeof *b),
    (*c)[N][N] = malloc(N * sizeof *c);
#pragma hpf distribute a[block][*][*], b[block][*][*], c[block][*][*]

#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                a[i][j][k] = b[i][j][k] = c[i][j][k] = (float)bench_noise((i * N + j) * N + k);

    double start = bench_now();
    for (int step = 0; step < STEPS; step++) {
        advance(N, c, b, a, 0.0078125F);
        float(*t)[N][N] = a;
        a = b;
        b = c;
        c = t;
    }
    double seconds = bench_now() - start;

    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                sum += bench_weight((i * N + j) * N + k) * b[i][j][k];
    bench_report(sum, seconds);
    free(a);
    free(b);
    free(c);
    return 0;
}
