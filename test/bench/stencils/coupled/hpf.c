/* Maxwell's equations on a staggered grid: three flat fields in a struct, a source, and four loops a step. */
#include "bench.h"
#include <stdlib.h>

enum { N = 3000, STEPS = 40 };

struct fields {
    int rows, columns;
    double courant;
    double *ex, *ey, *hz;
#pragma hpf shape ex[rows][columns], ey[rows][columns], hz[rows][columns]
#pragma hpf distribute ex[block][*], ey[block][*], hz[block][*]
};

static void advance(struct fields *f, double source) {
    const int n = f->rows, m = f->columns;
#pragma hpf independent
    for (int j = 0; j < m; j++)
        f->ey[j] = source;
#pragma hpf independent
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m; j++)
            f->ey[i * m + j] -= f->courant * (f->hz[i * m + j] - f->hz[(i - 1) * m + j]);
#pragma hpf independent
    for (int i = 0; i < n; i++)
        for (int j = 1; j < m; j++)
            f->ex[i * m + j] -= f->courant * (f->hz[i * m + j] - f->hz[i * m + j - 1]);
#pragma hpf independent
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < m - 1; j++)
            f->hz[i * m + j] -= f->courant * (f->ex[i * m + j + 1] - f->ex[i * m + j] +
                                              f->ey[(i + 1) * m + j] - f->ey[i * m + j]);
}

int main(void) {
    struct fields f = {.rows = N, .columns = N, .courant = 0.5};
    f.ex = malloc(sizeof(double) * N * N);
    f.ey = malloc(sizeof(double) * N * N);
    f.hz = malloc(sizeof(double) * N * N);

#pragma hpf independent
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            f.ex[i * N + j] = f.ey[i * N + j] = f.hz[i * N + j] = bench_noise(i * N + j);

    double start = bench_now();
    for (int step = 0; step < STEPS; step++)
        advance(&f, 0.125 * step);
    double seconds = bench_now() - start;

    double sum = 0;
#pragma hpf independent reduction(sum)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += bench_weight(i * N + j) * f.hz[i * N + j];
    bench_report(sum, seconds);
    free(f.ex);
    free(f.ey);
    free(f.hz);
    return 0;
}
